package dev.fenceline.local.stack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.local.embedded.Remote;
import dev.fenceline.local.embedded.sqlite.SqliteStore;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** {@code migrate} takes the folders that earlier releases left. */
class EarlierReleaseMigrationTest extends MigrationFixture {
    @Test
    void aFolderOfTheFirstReleaseIsTakenWithItsWork() throws IOException, SQLException {
        key = "fl_f0ac9f0ac55a9f67f41b7064_74afeef1f9811063f927af46b9050cbbb40aae0556439bdb7c22a2e4fa520daf";

        migrateFixture("version-1.sql");
        pipeline.drain();

        assertThat(items("/fences").findValuesAsText("id")).containsExactly("hub", "road", "yard");
        assertThat(received()).containsExactlyInAnyOrder("enter in-queue", "enter in-outbox", "enter in-stream");
    }

    @Test
    void aFolderOfTheSecondReleaseIsTakenWithItsWork() throws IOException, SQLException {
        key = "fl_90cc551c8187ef894422a250_7e85f74fbff33f788f1c93065f1b43e06964164d47b9d92d4cff34cd40fcd223";

        migrateFixture("version-2.sql");
        letMinutesPass(6);

        assertThat(received())
                .filteredOn(webhook -> !webhook.endsWith("half-done"))
                .containsExactlyInAnyOrder(
                        "enter in-queue", "enter in-outbox", "enter in-stream", "correction waiting", "exit in-order");
        assertThat(items("/visits?asset_id=half-done")).hasSize(18);
        assertThat(items("/events?asset_id=erased")).isEmpty();
        assertThat(items("/assets").findValuesAsText("settled")).containsOnly("true");
    }

    /** Ends by giving its subscription this test's receiver, before anything is sent. */
    private void migrateFixture(String name) throws IOException, SQLException {
        deploy();
        stack.clock().skip(Duration.ofMillis(Remote.T - stack.clock().nowMillis()));
        try (InputStream fixture = SqliteStore.class.getResourceAsStream(name);
                var connection = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("fenceline.db"));
                var statement = connection.createStatement()) {
            statement.executeUpdate(new String(fixture.readAllBytes(), UTF_8));
        }
        Files.setLastModifiedTime(folder.resolve("fenceline.db"), FileTime.fromMillis(Remote.T));
        Map<String, String> filesBefore = filesOf(folder);

        assertThat(migrate(folder, standing -> {}).areSettingsKnown()).isFalse();

        assertThat(filesOf(folder)).isEqualTo(filesBefore);
        call(
                "PATCH",
                "/subscriptions/" + items("/subscriptions").at("/0/id").asText(),
                "{'callback_url':'" + subscriber.url() + "'}");
    }
}
