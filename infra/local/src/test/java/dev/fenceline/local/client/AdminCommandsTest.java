package dev.fenceline.local.client;

import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static dev.fenceline.service.testing.Samples.updates;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.local.cli.Run;
import dev.fenceline.local.embedded.EmbeddedServer;
import dev.fenceline.local.embedded.sqlite.SqliteStore;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.stores.ParkedKind;
import dev.fenceline.service.stores.Parking;
import dev.fenceline.service.testing.TestService;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdminCommandsTest extends ClientFixture {
    @Test
    void eventsAreFilteredOrderedAndLimited() {
        causeThreeEvents();

        assertThat(run("events").lines()).hasSize(3);
        assertThat(run("events", "--asset", "a&b +1", "--fence", "yard").lines())
                .hasSize(2);
        assertThat(run("events", "--since", "2020-09-13T14:27:00+02:00", "--type", "enter")
                        .lines())
                .singleElement()
                .asString()
                .contains("\"asset_id\":\"bus\"");
        assertThat(run("events", "--newest", "--limit", 1, "--until", 1_600_000_100, "--format", "csv")
                        .lines())
                .hasSize(2)
                .last()
                .asString()
                .startsWith("2020-09-13T12:27:40Z,a&b +1,exit,yard,yard,moved,60,50.005,10.025,");
        run("events", "--since", "yesterday").assertFailed(2, "since must be");
    }

    @Test
    void failedDeliveriesAreListedAndReplayed() {
        String subscription = api.ok("POST", "/subscriptions", "{'callback_url':'https://hooks.invalid/'}")
                .get("id")
                .asText();
        test.subscriber = url -> WebhookClient.Answer.status(500);
        causeThreeEvents();
        assertThat(run("deliveries", "--status", "failed").lines()).hasSize(3);

        test.subscriber = url -> WebhookClient.Answer.status(200);
        assertThat(run("deliveries", "replay", api.column("/deliveries", "id").get(0))
                        .err())
                .contains("1 delivery");
        assertThat(run("deliveries", "replay", "--subscription", subscription).err())
                .contains("2 deliveries");
        test.drain();

        assertThat(run("deliveries", "list", "--status", "delivered", "--subscription", subscription)
                        .lines())
                .hasSize(3);
        run("deliveries", "replay").assertFailed(2, "either");
    }

    @Test
    void keysAreCreatedListedAndRevokedThroughTheApi() {
        List<String> printed =
                run("keys", "create", "--scope", "ingest", "--asset", "van").lines();
        String created = printed.get(0);
        String id = api.column("/keys", "id").get(0);

        assertThat(printed).hasSize(1);
        test.client(created).ok("POST", "/locations", updates("{'lat':1,'lng':2}"));
        assertThat(run("keys", "list").lines())
                .isEqualTo(run("keys").lines())
                .singleElement()
                .asString()
                .contains(id, "van")
                .doesNotContain(created);
        run("keys", "revoke", created).assertFailed(2, "its id");
        assertThat(run("keys", "revoke", id).lines()).isEmpty();
        assertThat(api.items("/keys")).isEmpty();
    }

    @Test
    void creatingAKeyIsNeverRepeatedAndNeedsAScope() {
        front = request -> trouble(Problem.Kind.UNAVAILABLE);

        run("keys", "create", "--scope", "read").assertFailed(1, "503");
        run("keys", "create").assertFailed(2, "--scope");
        run("keys", "create", "--owner", "acme", "--scope", "read").assertFailed(2, "--data or --stack");
        assertThat(writes).hasSize(1);
    }

    @Test
    void anOwnersFirstKeyIsWrittenStraightToTheDataFolder() throws IOException {
        Path data = folder.resolve("data");
        Run.of("redrive", "--data", data).assertFailed(2, "not a Fenceline data folder");

        List<String> printed =
                Run.of("keys", "create", "--owner", "acme", "--data", data).lines();

        assertThat(printed).hasSize(1);
        try (var served = EmbeddedServer.start(data, Settings.DEFAULTS, TestService.ADMIN_KEY)) {
            assertThat(Run.of("keys", "--url", served.url(), "--key", printed.get(0))
                            .lines())
                    .singleElement()
                    .asString()
                    .contains("\"scope\":\"admin\"");
        }
        assertThat(Run.of("redrive", "--data", data)).isEqualTo(new Run(0, "", "Put back 0 records.\n"));
    }

    @Test
    void redriveFailsWhileARecordStaysParked() {
        try (var store = new SqliteStore(
                folder.resolve("fenceline.db"), test.memory.telemetry, test.memory.clock, Settings.DEFAULTS)) {
            var parking = new Parking(store.backend().blobs(), store.backend().telemetry());
            byte[] readable = AssetRecord.tick(new AssetKey("acme", "van"), 1).toBytes();
            parking.park(ParkedKind.STREAM_RECORD, 1, new byte[] {99}, null);
            parking.park(ParkedKind.STREAM_RECORD, 2, readable, null);
        }

        Run run = Run.of("redrive", "--data", folder);

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("Still parked: parked/records/", "Put back 1 record.");
    }

    @Test
    void aWrongAddressOrKeyIsExplainedWithoutShowingTheKey() {
        key = "not-the-key";
        Run refused = run("events");
        refused.assertFailed(1, "401", "unknown or revoked");
        assertThat(refused.err()).doesNotContain(key);

        front = request -> ApiResponse.of(200, "text/html", "<p>Hello".getBytes(UTF_8));
        run("fences", "export").assertFailed(1, "did not answer as Fenceline does");
        front = request -> ApiResponse.empty(307).withHeader("Location", "/elsewhere");
        run("keys", "revoke", "x").assertFailed(1, "307");
        assertThat(writes).hasSize(1);

        Run.of("events", "--url", "", "--key", key).assertFailed(2, "Set FENCELINE_URL");
        Run.of("events", "--url", "no-scheme", "--key", key).assertFailed(2, "http://");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "replay",
                "fences",
                "fences import",
                "fences export",
                "pings",
                "pings send",
                "events",
                "deliveries",
                "deliveries list",
                "deliveries replay",
                "keys",
                "keys list",
                "keys create",
                "keys revoke",
                "redrive"
            })
    void helpHasExamples(String command) {
        Run help = Run.of((Object[]) (command + " --help").split(" "));

        assertThat(help.lines()).contains("Examples:").anyMatch(line -> line.startsWith("  fenceline " + command));
    }

    private void causeThreeEvents() {
        long start = 1_600_000_000_000L;
        api.ok("POST", "/fences", fence("yard", 0, ""));
        api.ok(
                "POST",
                "/locations",
                updates(ping("a&b +1", 0, start), ping("a&b +1", 1, start + 60_000), ping("bus", 0, start + 120_000)));
        test.drain();
    }

    @Test
    void aNamedCustomerKeyIsMadeAndTheAuditLogSaysSo() {
        api.ok("PATCH", "/assets/van", "{}");
        run(
                "keys",
                "create",
                "--scope",
                "read",
                "--consumer",
                "acme",
                "--name",
                "Acme portal",
                "--expires-at",
                "2999-01-01");

        assertThat(run("keys").out())
                .contains("\"consumer\":\"acme\"", "\"name\":\"Acme portal\"", "2999-01-01T00:00:00Z");
        assertThat(run("audit", "--limit", "1").lines())
                .singleElement()
                .asString()
                .contains("key.created");
    }
}
