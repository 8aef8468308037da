package dev.fenceline.service.testing;

import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static dev.fenceline.service.testing.Samples.updates;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What must follow from the fixtures of format version 2, which release 0.2.0 wrote from one story for each store. Each
 * asset is named for where it stands. Times are minutes from the upgrade.
 *
 * <p>The fence {@code yard} was never edited, {@code moved} was moved at -150, {@code gone} was deleted at 0, {@code order}
 * deletes itself at 2, and {@code cold} selects by tag. Nine fences named {@code pit} share one plot.
 */
public final class VersionTwoStory {
    public static final long UPGRADE_MILLIS = 1_700_000_000_000L;
    private static final long MINUTE_MILLIS = 60_000;
    private static final long FOUR_DAYS_AGO = -4 * 1440;

    private final ApiClient api;
    private final Consumer<Duration> pass;
    private Set<String> seenEventIds = Set.of();

    /** @param pass moves the clock, sweeps, and runs the pipeline until it rests */
    public VersionTwoStory(ApiClient api, Consumer<Duration> pass) {
        this.api = api;
        this.pass = pass;
    }

    /** Call before the pipeline has run. */
    public void check() {
        showsWhatWasStored();
        finishesWhatWasUnderWayAndPublishesNothingElse();
        latePingsLeaveAloneWhatTheyDoNotChange();
        aConsumerHasTheVisitsThatAreKnownToBeItsOwn();
        aFenceThatWasDeletedIsLeftAtTheNextPing();
        aVisitThatChangesGainsItsLastPing();
        aBackdatedEditReplacesTheVisitsOfAnUnknownShape();
        anAssetIsLiveIfItsLatestPingWas();
    }

    private void showsWhatWasStored() {
        assertThat(api.column("/fences", "id"))
                .hasSize(13)
                .contains("yard", "moved", "order", "cold")
                .doesNotContain("gone");
        assertThat(api.column("/fences/moved/revisions", "revision")).containsExactly("1");
        assertThat(api.get("/assets/reefer").at("/event_data/trailer").asInt()).isEqualTo(7);
        assertThat(api.column("/assets?tag=cold", "name")).containsExactly("Reefer 1");
        assertThat(api.column("/fences/cold/assets", "asset_id")).containsExactly("reefer");
        assertThat(api.items("/assets/half-done/track?limit=1000")).hasSize(2_201);
        assertThat(visits("silent")).containsExactly("yard -170..-140");
        assertThat(api.column("/assets/silent/trips", "kind")).contains("trip");
        assertThat(api.column("/assets/silent/distances", "fence_id")).containsExactly("null", "yard");
        assertThat(Stream.of("waiting", "half-done")
                        .map(id -> api.get("/assets/" + id).get("settled").asBoolean()))
                .containsOnly(false);
        assertThat(newEvents()).contains("erased exit yard moved", "in-queue enter yard first_seen");
    }

    private void finishesWhatWasUnderWayAndPublishesNothingElse() {
        settle();
        pass.accept(Duration.ofMinutes(3));
        settle();

        List<String> events = newEvents();
        assertThat(events.stream().filter(event -> !event.startsWith("half-done")))
                .containsExactlyInAnyOrder(
                        "in-outbox enter yard first_seen",
                        "in-stream enter yard first_seen",
                        "waiting correction yard late_pings",
                        "in-order exit order fence_removed");
        assertThat(visits("waiting")).containsExactly("yard -165..-160");
        assertThat(visits("half-done"))
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, 9)
                        .mapToObj(number -> number == 0 ? "pit" : "pit-" + number)
                        .flatMap(id -> Stream.of(
                                id + " " + FOUR_DAYS_AGO + ".." + (FOUR_DAYS_AGO + 11),
                                id + " " + (FOUR_DAYS_AGO + 12) + ".."))
                        .toList());
        assertThat(api.items("/events?asset_id=erased")).isEmpty();
        assertThat(visits("erased")).isEmpty();
        assertThat(api.column("/deliveries", "event_id"))
                .containsExactlyInAnyOrderElementsOf(api.items("/events?limit=1000").stream()
                        .filter(event -> !event.get("consumers").isEmpty())
                        .map(event -> event.get("id").asText())
                        .toList());
        assertThat(api.column("/deliveries", "status")).containsOnly("delivered");
        assertThat(api.get("/assets/in-stream").get("name").asText()).isEqualTo("Named late");
        assertThat(visits("reefer")).containsExactly("cold -170..");
        SubscribersCopy.assertAgrees(api);
    }

    private void latePingsLeaveAloneWhatTheyDoNotChange() {
        // By the fence as it stands, the first would end a visit and the second begin one.
        send("before-edit", 1, -166);
        send("before-edit", 4, -155);
        send("silent", -1, -139.5);
        send("silent", -1, -139.9);
        send("reefer", 10, -100);
        send("reefer", 10, -120);
        settle();

        assertThat(newEvents()).isEmpty();
        assertThat(visits("before-edit")).containsExactly("moved -170..-160");
        assertThat(api.items("/visits?asset_id=silent").get(0).hasNonNull("last_ping_at"))
                .isFalse();
    }

    private void aConsumerHasTheVisitsThatAreKnownToBeItsOwn() {
        List<String> inYard = api.column("/visits?fence_id=yard", "id");
        assertThat(api.column("/visits?consumer=billing&limit=1", "id"))
                .containsAll(inYard)
                .doesNotHaveDuplicates()
                .doesNotContainAnyElementsOf(api.column("/visits?asset_id=before-edit", "id"));

        api.ok("PATCH", "/fences/yard", "{'consumers':['billing','newcomer']}");

        assertThat(api.column("/visits?consumer=billing&fence_id=yard", "id")).isEqualTo(inYard);
        assertThat(api.items("/visits?consumer=newcomer")).isEmpty();
    }

    private void aFenceThatWasDeletedIsLeftAtTheNextPing() {
        send("in-gone", 6, 1);
        settle();

        assertThat(newEvents()).containsExactly("in-gone exit gone fence_removed");
        assertThat(api.column("/events?asset_id=in-gone", "fence_name")).containsExactly("Old site", "Old site");
    }

    private void aVisitThatChangesGainsItsLastPing() {
        send("silent", -1, -145);
        settle();

        assertThat(newEvents()).containsExactly("silent correction yard late_pings");
        assertThat(minute(api.items("/visits?asset_id=silent").get(0).get("last_ping_at")))
                .isEqualTo("-170");
    }

    private void aBackdatedEditReplacesTheVisitsOfAnUnknownShape() {
        api.ok("PUT", "/fences/moved?effective_from=" + Instant.ofEpochMilli(millis(-200)), fence("moved", 4, ""));
        pass.accept(Duration.ofMinutes(1));
        settle();

        assertThat(visits("before-edit")).containsExactly("moved -155..-140");
        assertThat(api.items("/visits?consumer=billing&asset_id=before-edit")).isEmpty();
        assertThat(newEvents()).containsOnly("before-edit correction moved fence_changed");
        SubscribersCopy.assertAgrees(api);
    }

    private void anAssetIsLiveIfItsLatestPingWas() {
        api.ok("POST", "/fences", fence("layby", -1, "'assets':['waiting','old-times']"));
        settle();

        assertThat(visits("old-times")).containsExactly("layby " + FOUR_DAYS_AGO + "..");
        assertThat(Instant.parse(api.items("/visits?fence_id=layby&asset_id=waiting")
                        .get(0)
                        .get("arrival")
                        .asText()))
                .isAfter(Instant.ofEpochMilli(UPGRADE_MILLIS));
    }

    private void settle() {
        pass.accept(Duration.ZERO);
        pass.accept(Duration.ofSeconds(11));
        assertThat(api.column("/assets", "settled")).containsOnly("true");
    }

    private void send(String asset, int plot, double minutes) {
        api.ok("POST", "/locations", updates(ping(asset, plot, millis(minutes))));
    }

    /** Those since the last call, each as "asset type fence reason". */
    private List<String> newEvents() {
        List<JsonNode> all = api.items("/events?limit=1000");
        Set<String> seen = seenEventIds;
        seenEventIds =
                Set.copyOf(all.stream().map(event -> event.get("id").asText()).toList());
        return all.stream()
                .filter(event -> !seen.contains(event.get("id").asText()))
                .map(event -> String.join(
                        " ",
                        Stream.of("asset_id", "event_type", "fence_id", "reason")
                                .map(name -> event.get(name).asText())
                                .toList()))
                .toList();
    }

    private List<String> visits(String asset) {
        return api.items("/visits?asset_id=" + asset).stream()
                .map(visit -> visit.get("fence_id").asText() + " " + minute(visit.get("arrival")) + ".."
                        + minute(visit.get("departure")))
                .toList();
    }

    private static long millis(double minutes) {
        return UPGRADE_MILLIS + Math.round(minutes * MINUTE_MILLIS);
    }

    private static String minute(JsonNode time) {
        return time.isNull()
                ? ""
                : Long.toString(Math.round(
                        (double) (Instant.parse(time.asText()).toEpochMilli() - UPGRADE_MILLIS) / MINUTE_MILLIS));
    }
}
