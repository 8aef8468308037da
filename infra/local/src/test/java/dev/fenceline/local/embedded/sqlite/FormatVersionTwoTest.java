package dev.fenceline.local.embedded.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.local.embedded.ScratchStore;
import dev.fenceline.local.embedded.workers.Workers;
import dev.fenceline.service.Service;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.VersionTwoStory;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Every release must open the database that version 2 left, and carry on from it. */
class FormatVersionTwoTest extends ScratchStore {
    private static final String FIXTURE_KEY =
            "fl_90cc551c8187ef894422a250_7e85f74fbff33f788f1c93065f1b43e06964164d47b9d92d4cff34cd40fcd223";

    @Test
    void carriesOnFromVersionTwo() throws IOException, SQLException {
        store.close();
        file = file.resolveSibling("version-2.db");
        try (InputStream fixture = getClass().getResourceAsStream("version-2.sql");
                var sql = new Sql(file)) {
            sql.script(new String(fixture.readAllBytes(), UTF_8));
        }
        store = openAgain();
        var service = new Service(store.backend(), null);

        new VersionTwoStory(new ApiClient(service.wholeApi(), FIXTURE_KEY), time -> pass(service, time)).check();

        assertThat(telemetry.warnings()).isEmpty();
    }

    /** Workers trim the logs as they stop, so what is left then is work that they did not reach. */
    private void pass(Service service, Duration time) {
        // With no sign of life, the time would count as an outage.
        for (long left = time.toMillis(); left > 0; left -= Uptime.BEAT_MILLIS) {
            store.uptime().beat();
            clock.sleep(Uptime.BEAT_MILLIS);
        }
        service.sweeper().sweep(Duration.ofMinutes(1));
        asTimePasses(() -> {
            try (var workers = new Workers(store, service, (url, headers, body) -> WebhookClient.Answer.status(200))) {
                workers.start();
                Thread.sleep(50);
            }
            assertThat(store.stream().after(0)).isEmpty();
            assertThat(store.outboxes().after(0)).isEmpty();
            assertThat(store.queuedMessages()).isZero();
        });
    }
}
