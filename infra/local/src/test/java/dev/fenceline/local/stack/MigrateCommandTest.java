package dev.fenceline.local.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.local.cli.Main;
import dev.fenceline.local.embedded.CommandProcess;
import dev.fenceline.local.embedded.EmbeddedServer;
import dev.fenceline.local.embedded.FolderCopy;
import dev.fenceline.local.embedded.Remote;
import dev.fenceline.service.Service;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.Samples;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What {@code migrate} refuses, and the key that it takes from the environment. */
class MigrateCommandTest extends MigrationFixture {
    @Test
    void whatWouldMixOrChangeDataIsRefused() throws IOException {
        deploy();
        migrateByCommand().assertFailed(2, "not a Fenceline data folder");
        Settings longer = settings().withTrackRetention(Duration.ofDays(365));
        try (EmbeddedServer server = EmbeddedServer.start(folder, longer, Remote.ADMIN_KEY)) {
            subscribed(server);
            migrateByCommand().assertFailed(2, "still serving");
        }
        migrateByCommand().assertFailed(2, "TrackDays is 30 in the stack, and was 365", "--allow-other-settings");

        var keys = new Service(stack.backend(), null).keys();
        String stranger = keys.create("other", Scope.ADMIN, null).stored().id();
        migrateByCommand("--allow-other-settings").assertFailed(2, "holds other data (keys)");
        keys.revoke("other", stranger);

        try (var copy = FolderCopy.of(folder, scratch)) {
            assertThatThrownBy(() -> serve().close()).hasMessageContaining("or migrating it");
            // While one migration is at its first page, another runs to the end.
            Migration overtaken = migration(standing -> migration(other -> {}).run(copy, true));
            assertThatThrownBy(() -> overtaken.run(copy, true)).hasMessageContaining("Another migration");
        }
        assertThat(items("/fences")).hasSize(1);

        serve().close();
        migrateByCommand().assertFailed(2, "holds other data", "before that changed");
        assertThat(scratch).isEmptyDirectory();
    }

    @Test
    void servesOwnAdminKeyWorksOnceItIsGivenAndUntilItIsRevoked() throws IOException, InterruptedException {
        deploy();
        try (EmbeddedServer server = serve()) {
            new Remote(server.url(), Remote.ADMIN_KEY).ok("POST", "/fences", Samples.fence("yard", 0, ""));
        }
        migrate(folder, standing -> {});
        key = Remote.ADMIN_KEY;
        assertThat(migrateByCommand().err()).contains("If serve had FENCELINE_ADMIN_KEY");
        assertThat(pipeline.call(key, "GET", "/fences", "").status()).isEqualTo(401);

        Map<String, String> environment = new HashMap<>(stack.emulator().variables());
        environment.put("FENCELINE_ADMIN_KEY", key);
        List<String> command = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "migrate",
                "--data=" + folder,
                "--stack=" + stack.name());
        try (var process = new CommandProcess(scratch, environment, command)) {
            assertThat(process.awaitExit()).as(process.err()).isZero();
            assertThat(process.out() + process.err()).doesNotContain(key);
        }

        assertThat(items("/fences")).hasSize(1);
        assertThat(pipeline.call(key + "x", "GET", "/fences", "").status()).isEqualTo(401);
        assertThat(items("/keys").findValuesAsText("id")).containsExactly("operator");
        call("DELETE", "/keys/operator", "");
        assertThat(pipeline.call(key, "GET", "/fences", "").status()).isEqualTo(401);
    }
}
