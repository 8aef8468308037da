package dev.fenceline.service.keys;

import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static dev.fenceline.service.testing.Samples.updates;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.Backend;
import dev.fenceline.service.Service;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.Interposed;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.TestService;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The fixture holds what release 0.2.0 stored. Plots 0 to 4 have the fences {@code handed}, {@code renamed}, {@code quiet},
 * {@code steady} and {@code gone}, which listed {@code acme}, and an asset such as {@code in-handed} came to each 40 minutes
 * before the upgrade. 20 minutes later, {@code renamed} got a new name, and all others but {@code steady} went to {@code
 * rival}. {@code gone} was then deleted. {@code quiet} and {@code steady} publish only exits. {@code left} had come and gone
 * before the edits, and {@code after-handover} came after them. {@code chain} has 40 shops from plot 10 on. {@code paused} went to {@code rival} as it was made inactive.
 */
class EarlierReleaseCustomersTest {
    private static final long MINUTE_MILLIS = 60_000;

    private final TestService test = new TestService();
    private final ApiClient api = test.admin;
    private long upgradeMillis;

    @BeforeEach
    void storeFixture() throws IOException {
        JsonNode fixture;
        try (InputStream json = getClass().getResourceAsStream("customers-version-2.json")) {
            fixture = Json.MAPPER.readTree(json);
        }
        for (JsonNode row : fixture.get("rows")) {
            var key = new RowKey(
                    Table.valueOf(row.get(0).asText()),
                    row.get(1).asText(),
                    row.get(2).asText());
            test.memory.rows.write(RowWrite.put(new Row(
                    key,
                    row.get(3).asLong(),
                    row.get(4).binaryValue(),
                    row.get(5).asLong())));
        }
        for (JsonNode blob : fixture.get("blobs")) {
            test.memory.blobs.put(blob.get(0).asText(), blob.get(1).binaryValue());
        }
        for (JsonNode asset : fixture.get("assets")) {
            var key = new AssetKey(Authenticator.DEFAULT_OWNER, asset.get(0).asText());
            // The store takes only one version after another.
            for (long version = 1; version <= asset.get(1).asLong(); version++) {
                var item = new AssetStore.Item(
                        key,
                        version,
                        asset.get(2).binaryValue(),
                        asset.get(3).asLong(),
                        asset.get(4).asLong());
                test.memory.assets.write(List.of(new AssetStore.Write(item, null)));
            }
        }
        upgradeMillis = fixture.get("now").asLong();
        test.memory.clock.sleep(upgradeMillis - test.memory.clock.nowMillis());
        // The assets remember their places in the stream, and would take earlier ones for repeats.
        IntStream.range(0, 20).forEach(n -> send("elsewhere-" + n, Samples.NOWHERE, 0));
    }

    @ParameterizedTest
    @CsvSource({
        "in-handed, acme",
        "in-renamed, acme",
        "in-gone, acme",
        "in-steady, acme",
        "after-handover, rival",
        "in-quiet,"
    })
    void anExitGoesToThoseWhoAreKnownToHaveHadTheArrival(String asset, String consumer) {
        for (String each : List.of("acme", "rival")) {
            api.ok(
                    "POST",
                    "/subscriptions",
                    "{'callback_url':'https://hooks.invalid/" + each + "','consumer':'" + each + "'}");
        }

        send(asset, -1, 0);

        List<String> told = consumer == null ? List.of() : List.of(consumer);
        assertThat(test.webhooks.stream().map(hook -> hook.url().replaceAll(".*/", "")))
                .isEqualTo(told);
        assertThat(consumersOf("/events?event_type=exit&asset_id=" + asset)).containsExactly(told);
    }

    @Test
    void soDoesOneOfAServiceThatKeepsNoTracks() {
        var untracked = new Service(test.memory.backend(Settings.DEFAULTS.withTrackRetention(Duration.ZERO)), null);
        for (int minute = 0; minute < 3; minute++) {
            api.ok("POST", "/locations", updates(ping("in-handed", minute < 2 ? 0 : -1, at(minute))));
        }

        untracked.evaluator().evaluate(test.memory.stream.from(test.evaluatedRecords()));
        test.dispatcher.dispatch(test.takeOutboxes());

        assertThat(consumersOf("/events?event_type=exit&asset_id=in-handed")).containsExactly(List.of("acme"));
    }

    @Test
    void theFormerCustomerLearnsNothingOfTheNextAndTheVisitMatchesNeither() {
        api.ok("PATCH", "/fences/handed", "{'dwell_seconds':3000}");
        test.pass(Duration.ofMinutes(11), Duration.ofMinutes(1));
        send("in-handed", 0, 11);
        test.pass(Duration.ofMinutes(1), Duration.ofMinutes(1));
        send("in-handed", -1, 12);

        List<JsonNode> events = customer("acme").items("/events?asset_id=in-handed");
        assertThat(events)
                .extracting(event -> event.get("event_type").asText())
                .containsExactly("enter", "dwell", "exit");
        assertThat(events).allSatisfy(event -> {
            assertThat(event.get("fence_name").asText()).isEqualTo("Acme dock");
            assertThat(event.at("/data/fence/order").asText()).isEqualTo("acme-7");
        });
        assertThat(customer("rival").column("/events", "asset_id")).containsExactly("after-handover");
        assertThat(customer("rival").column("/visits", "asset_id")).containsExactly("after-handover");
        assertThat(customer("acme").column("/visits", "asset_id")).containsExactly("in-steady");
    }

    @Test
    void aLatePingInsideNeitherCutsTheVisitNorHandsItsEndOver() {
        send("in-handed", -1, 0);
        send("in-handed", 0, -2);
        test.settle();

        assertThat(consumersOf("/events?asset_id=in-handed")).containsExactly(List.of("acme"), List.of("acme"));
        assertThat(api.column("/visits?asset_id=in-handed", "duration_seconds")).containsExactly("2400");
    }

    @Test
    void aBackdatedEditWithdrawsVisitsFromThoseWhoHadThemAndGivesNoNewOnesToAnybody() {
        api.ok(
                "PUT",
                "/fences/handed?effective_from=" + Instant.ofEpochMilli(at(-45)),
                fence("handed", -1, "'consumers':['rival']"));
        test.pass(Duration.ofMinutes(2), Duration.ofSeconds(11));

        assertThat(customer("acme").column("/events?asset_id=in-handed", "event_type"))
                .containsExactly("enter", "exit", "correction");
        assertThat(customer("acme").column("/events?asset_id=left", "event_type"))
                .containsExactly("enter", "correction", "exit");
        assertThat(api.column("/visits?fence_id=handed", "asset_id")).containsExactly("left");
        assertThat(customer("rival").column("/events", "asset_id")).containsOnly("after-handover");
        assertThat(customer("rival").items("/visits")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"newcomer", "in-handed"})
    void oldPingsThatAreLoadedAfterTheUpgradeGoByTheFenceAsItIs(String asset) {
        api.call("DELETE", "/assets/" + asset + "?erase=true", "");
        api.ok("POST", "/locations", updates(ping(asset, 0, at(-500)), ping(asset, -1, at(-490))));
        test.settle();

        assertThat(customer("rival").column("/events?asset_id=" + asset, "event_type"))
                .containsExactly("enter", "exit");
        assertThat(customer("rival").items("/visits?asset_id=" + asset)).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/events", "/visits"})
    void aCursorThatHasPassedThousandsOfOthersRowsShowsNothingOfThem(String list) {
        api.ok("PATCH", "/fences/steady", "{'consumers':['rival'],'trigger_on':'both'}");
        for (int bus = 0; bus < 6; bus++) {
            String asset = "bus-" + bus;
            api.ok(
                    "POST",
                    "/locations",
                    updates(IntStream.range(0, 2_000)
                            .mapToObj(n -> ping(asset, n % 2 == 0 ? 3 : -1, at(-20_000 + 5 * n)))
                            .toArray(String[]::new)));
        }
        test.drain();
        ApiClient acme = customer("acme");

        JsonNode page = acme.get(list);
        String cursor = page.get("next").asText();

        assertThat(page.get("items")).isEmpty();
        assertThat(new String(Base64.getUrlDecoder().decode(cursor), ISO_8859_1))
                .doesNotContainPattern("\\d{13}");
        assertThat(customer("acme").call("GET", list + "?cursor=" + cursor, "").status())
                .isEqualTo(200);
        assertThat(acme.column(list + "?limit=1", "id"))
                .isNotEmpty()
                .isEqualTo(api.column(list + "?consumer=acme", "id"));
        String ownersCursor = api.get(list + "?limit=1").get("next").asText();
        assertThat(acme.call("GET", list + "?cursor=" + ownersCursor, "").status())
                .isEqualTo(400);
        assertThat(customer("rival").call("GET", list + "?cursor=" + cursor, "").status())
                .isEqualTo(400);
    }

    @Test
    void aConsumerWithManyFencesReadsNoMoreRangesThanTheOwnersListBesideItsOwn() {
        test.memory.clock.advance(Duration.ofMinutes(1));
        send("shopper", 12, 1);
        int ownRanges = rangesRead("/visits?consumer=newcomer");

        assertThat(api.column("/visits?consumer=chain&limit=1", "fence_id"))
                .containsExactly("shop-0", "shop-1", "shop-2");
        assertThat(rangesRead("/visits?consumer=chain")).isLessThanOrEqualTo(ownRanges + rangesRead("/visits"));
        // A month on, only open visits and those of over ten days can reach back to the upgrade.
        assertThat(rangesRead("/visits?consumer=acme&since=" + Instant.ofEpochMilli(at(30 * 1440))))
                .isEqualTo(ownRanges + 2 * List.of("renamed", "steady").size());
    }

    @Test
    void anInactiveFenceListsTheConsumersThatItWasLastSavedWith() {
        assertThat(customer("rival").column("/fences", "id")).containsExactly("handed", "paused", "quiet");
        assertThat(customer("acme").column("/fences", "id")).containsExactly("renamed", "steady");
        assertThat(customer("acme").call("GET", "/fences/paused", "").status()).isEqualTo(404);
    }

    private int rangesRead(String target) {
        List<RowRange> read = new ArrayList<>();
        Backend watched = Interposed.beforeRangeReads(test.backend, read::add);
        new ApiClient(new Service(watched, TestService.ADMIN_KEY).wholeApi(), api.key()).get(target);
        return (int)
                read.stream().filter(range -> range.table() == Table.VISITS).count();
    }

    private List<List<String>> consumersOf(String events) {
        return api.items(events).stream()
                .map(event -> event.get("consumers")
                        .valueStream()
                        .map(JsonNode::asText)
                        .toList())
                .toList();
    }

    private ApiClient customer(String consumer) {
        return test.client(api.ok("POST", "/keys", "{'scope':'read','consumer':'" + consumer + "'}")
                .get("key")
                .asText());
    }

    private void send(String asset, int plot, int minute) {
        api.ok("POST", "/locations", updates(ping(asset, plot, at(minute))));
        test.drain();
    }

    private long at(int minute) {
        return upgradeMillis + minute * MINUTE_MILLIS;
    }
}
