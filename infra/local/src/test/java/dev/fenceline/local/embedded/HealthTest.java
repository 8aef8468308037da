package dev.fenceline.local.embedded;

import static dev.fenceline.local.embedded.Remote.ADMIN_KEY;
import static dev.fenceline.local.embedded.Remote.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.local.embedded.workers.Workers;
import dev.fenceline.service.Service;
import dev.fenceline.service.api.http.ApiRequest;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.testing.ApiClient;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HealthTest extends ScratchStore {
    private static final ApiRequest ASK = new ApiRequest("GET", "/health", "", Map.of(), new byte[0]);

    @Test
    void namesAWorkerThatKeepsFailingUntilItRecovers() throws SQLException {
        var service = new Service(store.backend(), ADMIN_KEY);
        try (var workers = new Workers(store, service, (url, headers, body) -> WebhookClient.Answer.status(200));
                Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
                Statement statement = connection.createStatement()) {
            var health = new Health(store.runAheadOfDisk(service.wholeApi()::handle), workers::stuck);
            statement.executeUpdate("ALTER TABLE assets RENAME TO missing");
            new ApiClient(service.wholeApi(), ADMIN_KEY)
                    .ok("POST", "/locations", "{'updates':[{'device_id':'van','lat':50,'lng':10}]}");
            assertThat(health.answer(ASK).join().status()).isEqualTo(200);
            workers.start();

            eventually().untilAsserted(() -> {
                clock.sleep(10_000);
                ApiResponse answer = health.answer(ASK).join();
                assertThat(answer.status()).isEqualTo(503);
                assertThat(new String(answer.body(), UTF_8)).contains("worker_stuck", "evaluate");
            });
            statement.executeUpdate("ALTER TABLE missing RENAME TO assets");

            eventually().until(() -> {
                clock.sleep(1_000);
                return health.answer(ASK).join().status() == 200;
            });
        }
    }
}
