package dev.fenceline.local.embedded.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.engine.Downtime;
import dev.fenceline.local.embedded.ScratchStore;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.Table;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The upgrade of earlier formats' tables. {@link FormatVersionOneTest} has the service carry on from one. */
class UpgradeTest extends ScratchStore {
    private static final String SCHEMA = "SELECT name || ' ' || coalesce(sql, '') FROM sqlite_schema";

    private List<String> newSchema;

    @BeforeEach
    void writeVersionOne() throws IOException, SQLException {
        newSchema = store.database().read(sql -> sql.list(SCHEMA, row -> row.getString(1)));
        store.close();
        writeFixture("version-1");
    }

    @Test
    void keepsEveryRowAndGivesTheTablesOfANewFile() throws SQLException {
        Map<RowKey, String> before;
        try (var sql = new Sql(file)) {
            before = sql
                    .list(
                            "SELECT kind, part, sort, version, evict_at, value FROM documents",
                            row -> Map.entry(
                                    new RowKey(Table.valueOf(row.getString(1)), row.getString(2), row.getString(3)),
                                    row.getLong(4) + " " + row.getLong(5) + new String(row.getBytes(6), UTF_8)))
                    .stream()
                    .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        }

        store = openAgain();

        assertThat(before.values()).anyMatch(value -> value.length() > RowTables.MAX_INLINE_BYTES + 30);
        before.forEach((key, value) -> assertThat(store.backend().rows().get(key))
                .map(row -> row.version() + " " + row.evictAtMillis() + new String(row.value(), UTF_8))
                .contains(value));
        assertThat(store.database().<List<String>>read(sql -> sql.list(SCHEMA, row -> row.getString(1))))
                .containsExactlyInAnyOrderElementsOf(newSchema);
    }

    @Test
    void aFileOfVersionTwoGetsTheTablesOfANewFile() throws IOException, SQLException {
        writeFixture("version-2");

        store = openAgain();

        assertThat(store.database().<List<String>>read(sql -> sql.list(SCHEMA, row -> row.getString(1))))
                .containsExactlyInAnyOrderElementsOf(newSchema);
    }

    @Test
    void placesInTheStreamGoOnRisingThoughItWasEmpty() throws SQLException {
        asEarlierRelease("DELETE FROM stream");
        store = openAgain();

        store.backend().stream().append(List.of(new RecordStream.Entry(new AssetKey("acme", "a"), new byte[1])));

        assertThat(store.stream().after(0)).extracting(SqliteLog.Chunk::id).containsExactly(5L);
    }

    @Test
    void whatVersionOneHadDeletedIsOverwritten() throws IOException, SQLException {
        asEarlierRelease("""
                INSERT INTO stream (entries) VALUES (CAST(replace(hex(zeroblob(200000)), '00', 'secret') AS BLOB));
                INSERT INTO blob_chunks VALUES ('parked', 0, CAST('a small secret' AS BLOB));
                DELETE FROM stream WHERE id > 4;
                DELETE FROM blob_chunks WHERE name = 'parked'""".replace("secret", "s3cr3t"));
        assertThat(bytesOnDisk().contains("a small s3cr3t")).isTrue();

        store = openAgain();

        assertThat(bytesOnDisk().indexOf("s3cr3t")).isNegative();
    }

    @Test
    void theTimeSinceVersionOneLastWroteIsAnOutage() throws IOException {
        Files.setLastModifiedTime(file, FileTime.fromMillis(clock.nowMillis() - 60_000));

        store = openAgain();

        assertThat(store.backend().downtime().get().outages())
                .containsExactly(new Downtime.Outage(clock.nowMillis() - 60_000, clock.nowMillis()));
    }

    @Test
    void aFileThatTheEarlierReleaseStillServesIsLeftAlone() throws SQLException {
        try (var earlier = new Sql(file)) {
            long rows = earlier.number("SELECT count(*) FROM documents");

            assertThatThrownBy(this::openAgain).hasMessageContaining("Stop the earlier Fenceline first");

            assertThat(earlier.number("SELECT count(*) FROM documents")).isEqualTo(rows);
        }
    }

    @Test
    void anUpgradeThatFailsAtItsEndChangesNothing() throws SQLException {
        asEarlierRelease("ALTER TABLE messages RENAME body TO damaged");

        assertThatThrownBy(this::openAgain).hasMessageContaining("cannot be opened");

        asEarlierRelease("ALTER TABLE messages RENAME damaged TO body");
        store = openAgain();
        assertThat(store.queuedMessages()).isOne();
        assertThat(store.outboxes().after(0)).hasSize(1);
    }

    private void writeFixture(String version) throws IOException, SQLException {
        file = file.resolveSibling(version + ".db");
        try (InputStream fixture = getClass().getResourceAsStream(version + ".sql")) {
            asEarlierRelease(new String(fixture.readAllBytes(), UTF_8) + "PRAGMA journal_mode = WAL");
        }
    }

    private void asEarlierRelease(String statements) throws SQLException {
        try (var sql = new Sql(file)) {
            sql.script("PRAGMA secure_delete = OFF; " + statements);
        }
    }
}
