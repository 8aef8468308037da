package dev.fenceline.local.stack;

import static dev.fenceline.local.embedded.Remote.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.local.cli.Run;
import dev.fenceline.local.embedded.EmbeddedServer;
import dev.fenceline.local.embedded.Remote;
import dev.fenceline.local.embedded.sqlite.SqliteStore;
import dev.fenceline.local.embedded.workers.Workers;
import dev.fenceline.service.Service;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A stack goes on from where {@code serve} stopped. */
class MigrationTest extends MigrationFixture {
    private static final List<String> LISTS = List.of(
            "/fences",
            "/fences/yard/revisions",
            "/fences/yard/assets",
            "/assets",
            "/assets?tag=night",
            "/assets/bus/track?limit=1000",
            "/visits",
            "/events",
            "/keys",
            "/subscriptions",
            "/deliveries",
            "/audit");

    @Test
    void theStackShowsWhatServeDidAndGoesOnFromThere() throws IOException {
        deploy();
        leaveWhatDoctorLeaves();
        Map<String, JsonNode> lists = new LinkedHashMap<>();
        String deviceKey;
        try (EmbeddedServer server = serve()) {
            Remote api = subscribed(server);
            deviceKey = api.ok("POST", "/keys", "{'scope':'ingest'}").get("key").asText();
            api.ok("POST", "/fences", Samples.fence("yard", 0, "'name':'North yard'"));
            api.ok("PATCH", "/assets/bus", "{'name':'Night bus','tags':['night']}");
            api.ok("POST", "/locations", track("bus", 0, 300));
            eventually().untilAsserted(() -> {
                assertThat(api.get("/deliveries").findValuesAsText("status"))
                        .containsExactly("delivered", "delivered", "delivered");
                assertThat(api.get("/fences/yard/revisions").findValuesAsText("settled"))
                        .containsOnly("true");
            });
            LISTS.forEach(list -> lists.put(list, api.get(list).get("items")));
        }
        Map<String, String> filesBefore = filesOf(folder);

        Run run = migrateByCommand();

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.err()).contains("Copied assets: 1", "now holds").doesNotContain("earlier release");
        assertThat(filesOf(folder)).isEqualTo(filesBefore);
        assertThat(scratch).isEmptyDirectory();
        lists.forEach((list, items) -> {
            assertThat(items).as(list).isNotEmpty();
            assertThat(items(list)).as(list).isEqualTo(items);
        });
        letMinutesPass(3);
        assertThat(received()).containsExactly("enter bus", "exit bus", "enter bus");

        pipeline.call(deviceKey, "POST", "/locations", Samples.updates(ping("bus", NEXT_DOOR, 300)))
                .ok();
        pipeline.drain();
        assertThat(received()).containsExactly("enter bus", "exit bus", "enter bus", "exit bus");
        assertThat(items("/events").findValuesAsText("event_type")).containsExactly("enter", "exit", "enter", "exit");

        JsonNode visits = items("/visits");
        assertThat(migrateByCommand().err()).contains("already holds");
        assertThat(items("/visits")).isEqualTo(visits);
    }

    @Test
    void whatACrashLeftUndoneIsDoneOnceThoughEveryPageIsCutShort(@TempDir Path crashed) throws IOException {
        parameters.put("RetrySeconds", "120");
        deploy();
        subscriber.answer(event -> 500);
        try (EmbeddedServer server = serve()) {
            Remote api = subscribed(server);
            api.ok("POST", "/locations", track("bus", 0, 150));
            eventually()
                    .until(() -> api.get("/deliveries")
                            .findValuesAsText("status_code")
                            .contains("500"));
        }
        try (var store = new SqliteStore(folder.resolve("fenceline.db"), telemetry, ServiceClock.SYSTEM, settings())) {
            var service = new Service(store.backend(), null);
            var api = new ApiClient(service.wholeApi(), key);
            api.ok("POST", "/locations", track("bus", 150, 250));
            api.ok("POST", "/locations", Samples.updates(ping("van", 0, 0)));
            Workers.evaluateAllWaiting(store, service.evaluator());
            api.ok("POST", "/locations", Samples.updates(ping("van", NEXT_DOOR, 9)));
            // A late ping, which splits the bus's first visit.
            api.ok("POST", "/locations", Samples.updates(Samples.ping("bus", NEXT_DOOR, Remote.T + 505_000)));
            for (String name : filesOf(folder).keySet()) {
                Files.copy(folder.resolve(name), crashed.resolve(name));
            }
        }
        Map<String, String> filesBefore = filesOf(crashed);
        assertThat(filesBefore.get("fenceline.db-wal")).contains("van");
        subscriber.answer(event -> 204);

        Set<Migration.Standing> cutAt = new HashSet<>();
        for (boolean isDone = false; !isDone; ) {
            try {
                migrate(crashed, standing -> {
                    if (cutAt.add(standing)) {
                        throw new CancellationException();
                    }
                });
                isDone = true;
            } catch (CancellationException e) {
                // The stack is live all the while.
                letMinutesPass(1);
            }
        }
        letMinutesPass(5);

        assertThat(cutAt).map(Migration.Standing::step).contains("assets", "batches of waiting events", "rows of keys");
        assertThat(received())
                .filteredOn(webhook -> webhook.endsWith("bus"))
                .containsExactly("enter bus", "exit bus", "enter bus", "correction bus", "correction bus");
        assertThat(received()).filteredOn(webhook -> webhook.endsWith("van")).containsExactly("enter van", "exit van");
        assertThat(items("/events")).hasSize(7);
        assertThat(items("/visits?asset_id=bus")).hasSize(3);
        assertThat(items("/assets").findValuesAsText("settled")).containsExactly("true", "true");
        assertThat(items("/deliveries").findValuesAsText("status")).containsOnly("delivered");
        assertThat(filesOf(crashed)).isEqualTo(filesBefore);
        assertThat(telemetry.warnings()).isEmpty();
    }

    @Test
    void aReaderOfTheFeedGoesOnWithItsCursor() throws IOException {
        deploy();
        JsonNode page;
        try (EmbeddedServer server = serve()) {
            Remote api = subscribed(server);
            api.ok("POST", "/locations", track("bus", 0, 150));
            eventually().until(() -> api.get("/events/feed").get("items").size() == 2);
            page = api.get("/events/feed?limit=1");
        }
        try (var store = new SqliteStore(folder.resolve("fenceline.db"), telemetry, ServiceClock.SYSTEM, settings())) {
            new ApiClient(new Service(store.backend(), null).wholeApi(), key)
                    .ok("POST", "/locations", track("bus", 150, 250));
        }

        migrate(folder, standing -> {});
        call("POST", "/locations", track("bus", 250, 350));
        letMinutesPass(1);

        List<JsonNode> read = new ArrayList<>(page.get("items").valueStream().toList());
        do {
            page = call("GET", "/events/feed?cursor=" + page.get("next").asText(), "");
            page.get("items").forEach(read::add);
        } while (!page.get("caught_up").asBoolean());
        assertThat(read).hasSize(4).containsExactlyElementsOf(items("/events"));
    }

    @Test
    void theTimeOfTheMoveIsNoSilence() throws IOException {
        parameters.put("OfflineAfterSeconds", "600");
        deploy();
        leaveWhatDoctorLeaves();
        try (EmbeddedServer server = serve()) {
            subscribed(server).ok("POST", "/locations", Samples.updates(ping("bus", 0, 0), ping("van", 0, 0)));
            eventually().until(() -> received().size() == 2);
        }
        stack.clock().skip(Duration.ofHours(1));

        migrate(folder, standing -> stack.clock().skip(Duration.ofMinutes(10)));
        letMinutesPass(5);
        assertThat(received()).hasSize(2);
        call("POST", "/locations", Samples.updates(ping("bus", 0, 1)));
        letMinutesPass(7);

        assertThat(received()).hasSize(3).endsWith("offline van");
    }

    /** It also leaves the functions warm. */
    private void leaveWhatDoctorLeaves() {
        var keys = new Service(stack.backend(), null).keys();
        var issued = keys.create(DeployedStack.PROBE_OWNER, Scope.ADMIN, null);
        key = issued.key();
        call("POST", "/fences", Samples.fence("probe", 0, ""));
        call("POST", "/locations", Samples.updates(ping("probe", 0, 0)));
        pipeline.drain();
        call("DELETE", "/fences/probe", "");
        call("DELETE", "/assets/probe?erase=true", "");
        keys.revoke(DeployedStack.PROBE_OWNER, issued.stored().id());
        pipeline.drain();
    }
}
