package dev.fenceline.local.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(20)
class FolderLockTest {
    @TempDir
    Path folder;

    @TempDir
    Path scratch;

    @BeforeEach
    void serveOnce() throws IOException {
        serve().close();
    }

    @Test
    void noCommandChangesAFolderThatIsBeingMigrated() throws IOException {
        String digest;
        try (var copy = FolderCopy.of(folder, scratch)) {
            digest = copy.digest();

            assertThatThrownBy(this::makeKey).hasMessageContaining("is being migrated");
            assertThatThrownBy(this::redrive).hasMessageContaining("is being migrated");
        }

        try (var resumed = FolderCopy.of(folder, scratch)) {
            assertThat(resumed.digest()).isEqualTo(digest);
        }
    }

    @Test
    void noMigrationStartsWhileACommandHasTheFolderOpen() {
        try (DataFolder data = DataFolder.openExisting(folder)) {
            data.redrive();

            assertThatThrownBy(() -> FolderCopy.of(folder, scratch).close()).hasMessageContaining("Stop it first");
        }
    }

    @Test
    void commandsAndAServerDoNotKeepEachOtherOut() throws IOException {
        try (DataFolder data = DataFolder.openExisting(folder)) {
            data.redrive();
            makeKey();
            serve().close();
        }
    }

    private EmbeddedServer serve() throws IOException {
        return EmbeddedServer.start(folder, Settings.DEFAULTS, Remote.ADMIN_KEY);
    }

    private void makeKey() {
        try (DataFolder data = DataFolder.open(folder)) {
            data.keys().create("acme", Scope.ADMIN, null);
        }
    }

    private void redrive() {
        try (DataFolder data = DataFolder.openExisting(folder)) {
            data.redrive();
        }
    }
}
