package dev.fenceline.local.embedded.sqlite;

import static dev.fenceline.local.embedded.Remote.T;
import static dev.fenceline.service.testing.Samples.ping;
import static dev.fenceline.service.testing.Samples.updates;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.local.embedded.ScratchStore;
import dev.fenceline.local.embedded.workers.Workers;
import dev.fenceline.service.Service;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.delivery.Event;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.testing.ApiClient;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every release must open what version 1 stored, and carry on from it. Each asset in the fixture is named for where it stands. */
class FormatVersionOneTest extends ScratchStore {
    private static final String FIXTURE_KEY =
            "fl_f0ac9f0ac55a9f67f41b7064_74afeef1f9811063f927af46b9050cbbb40aae0556439bdb7c22a2e4fa520daf";

    private final List<String> sent = new CopyOnWriteArrayList<>();
    private Service service;
    private ApiClient api;

    @BeforeEach
    void openFixture() throws IOException, SQLException {
        store.close();
        file = file.resolveSibling("version-1.db");
        try (InputStream fixture = getClass().getResourceAsStream("version-1.sql");
                var sql = new Sql(file)) {
            sql.script(new String(fixture.readAllBytes(), UTF_8));
        }
        store = openAgain();
        service = new Service(store.backend(), null);
        api = new ApiClient(service.wholeApi(), FIXTURE_KEY);
    }

    @Test
    void showsWhatWasStored() {
        assertThat(api.column("/fences", "id")).containsExactly("hub", "road", "yard");
        assertThat(api.get("/fences/yard").at("/properties/name").asText()).isEqualTo("North yard");
        assertThat(api.column("/fences/yard/assets", "asset_id")).contains("inside", "in-queue");
        assertThat(api.column("/events", "asset_id")).containsExactlyInAnyOrder("inside", "failed", "in-queue");
        assertThat(api.column("/subscriptions", "callback_url")).containsExactly("https://subscriber.example/hook");
        assertThat(api.column("/keys", "scope")).containsExactly("admin");
        assertThat(api.column("/deliveries", "status")).containsExactlyInAnyOrder("delivered", "failed", "pending");
    }

    @Test
    void finishesWhatWasUnderWayAndGoesOn() {
        try (var workers = new Workers(store, service, (url, headers, body) -> {
            Event event = StoredJson.read(body, Event.class);
            sent.add(event.assetId() + " " + event.action() + " " + event.fenceId());
            return WebhookClient.Answer.status(200);
        })) {
            workers.start();
            api.ok(
                    "POST",
                    "/deliveries/"
                            + api.column("/deliveries?status=failed", "id").get(0) + "/replay",
                    "");
            api.ok("POST", "/locations", updates(ping("inside", 0, T + 1_000), ping("inside", -1, T + 2_000)));
            api.ok("POST", "/locations", updates(ping("pending", 1, T + 31_000), ping("new", 2, T)));

            asTimePasses(() -> assertThat(sent).hasSizeGreaterThanOrEqualTo(7));
        }

        assertThat(sent)
                .containsExactlyInAnyOrder(
                        "in-stream geofence_enter yard",
                        "in-outbox geofence_enter yard",
                        "in-queue geofence_enter yard",
                        "failed geofence_enter road",
                        "inside geofence_exit yard",
                        "pending geofence_enter hub",
                        "new geofence_enter road");
        assertThat(telemetry.warnings()).isEmpty();
    }
}
