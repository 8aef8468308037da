package dev.fenceline.local.embedded.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.local.embedded.ScratchStore;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class OverwritesTest extends ScratchStore {
    private static final String SECRET = "WHERE-I-SLEEP";
    private static final AssetKey VAN = new AssetKey("owner", "van");

    private final Random random = new Random(1);

    @Test
    void noCopyOfADeletedRowIsLeftThoughSqliteMovedItAbout() throws IOException {
        List<RowWrite> kept = rows(20_000, "public");
        List<RowWrite> erased = rows(20_000, SECRET);
        for (int from = 0; from < kept.size(); from += 2_000) {
            store.backend().rows().writeAll(kept.subList(from, from + 2_000));
            store.backend().rows().writeAll(erased.subList(from, from + 2_000));
        }
        store.backend()
                .rows()
                .writeAll(erased.stream().map(put -> RowWrite.delete(put.key())).toList());
        store.database().whileFileIsStill(sql -> {});
        assertThat(secretIsOnDisk()).as("SQLite alone leaves some").isTrue();

        store.backend().rows().overwriteDeleted();
        CompletableFuture<Void> meanwhile = CompletableFuture.runAsync(
                () -> kept.subList(0, 200).forEach(store.backend().rows()::write));
        store.overwrites().carryOut(() -> {});
        meanwhile.join();
        store.backend().rows().writeAll(kept);

        assertThat(secretIsOnDisk()).isFalse();
        restart();
        assertThat(store.database()
                        .<List<String>>read(sql -> sql.list("PRAGMA integrity_check", row -> row.getString(1))))
                .containsExactly("ok");
        assertThat(store.backend()
                        .rows()
                        .getAll(kept.stream().map(RowWrite::key).toList()))
                .hasSameSizeAs(kept);
    }

    @Test
    void logsMessagesAndOldStatesGoTooOnceTheLogsHaveBeenTrimmed() throws IOException {
        byte[] secret = SECRET.repeat(1_000).getBytes(UTF_8);
        store.backend().stream().append(List.of(new RecordStream.Entry(VAN, secret)));
        store.assets().write(List.of(new AssetStore.Write(item(1, secret), secret)));
        store.queue().enqueue(List.of(new DeliveryQueue.Message("lane", "group", "id", SECRET)));
        store.database().write(sql -> sql.update("DELETE FROM messages"));
        store.backend().rows().overwriteDeleted();
        store.assets().write(List.of(new AssetStore.Write(item(2, new byte[1]), null)));

        store.overwrites().carryOut(() -> {});
        assertThat(secretIsOnDisk()).isTrue();
        store.assets().save();
        store.stream().drop(store.stream().after(0));
        store.outboxes().drop(store.outboxes().after(0));
        restart();
        assertThat(store.overwrites().pending()).isOne();
        store.overwrites().carryOut(() -> {});

        assertThat(secretIsOnDisk()).isFalse();
        assertThat(store.overwrites().pending()).isZero();
    }

    /** Each reading of the file empties the write-ahead log first, which is how the test counts them. */
    @Test
    void aStuckRowOfALogCostsOneReadingOfTheFileAndHoldsUpNoOtherBytes() throws IOException {
        store.backend().stream().append(List.of(new RecordStream.Entry(VAN, new byte[1])));
        RowWrite put = rows(1, SECRET).get(0);
        store.backend().rows().write(put);
        store.backend().rows().write(RowWrite.delete(put.key()));
        store.backend().rows().overwriteDeleted();

        List<Integer> roundsThatRead = new ArrayList<>();
        for (int round = 0; round < 20; round++) {
            store.backend().rows().writeAll(rows(1, "public"));
            store.overwrites().carryOut(() -> {});
            if (store.database().writeAheadLogBytes() == 0) {
                roundsThatRead.add(round);
            }
        }

        assertThat(roundsThatRead).containsExactly(Overwrites.ROUNDS_OF_PATIENCE);
        assertThat(secretIsOnDisk()).isFalse();
        assertThat(store.overwrites().pending()).isOne();
        store.stream().drop(store.stream().after(0));
        store.overwrites().carryOut(() -> {});
        assertThat(store.overwrites().pending()).isZero();
    }

    @Test
    void aBackupUnderWayOnlyPutsItOff() throws IOException, SQLException {
        RowWrite put = rows(1, SECRET).get(0);
        store.backend().rows().write(put);
        try (var backup = new Sql(file)) {
            backup.reading(sql -> {
                sql.number("SELECT count(*) FROM events_rows");
                store.backend().rows().write(RowWrite.delete(put.key()));
                store.backend().rows().overwriteDeleted();
                store.overwrites().carryOut(() -> {});
                return assertThat(store.overwrites().pending()).isOne();
            });
        }

        store.overwrites().carryOut(() -> {});

        assertThat(secretIsOnDisk()).isFalse();
    }

    private boolean secretIsOnDisk() throws IOException {
        return bytesOnDisk().contains(SECRET);
    }

    private List<RowWrite> rows(int count, String text) {
        List<RowWrite> rows = new ArrayList<>();
        for (int n = 0; n < count; n++) {
            byte[] value = (text + "x".repeat(random.nextInt(n % 100 == 0 ? 9_000 : 150))).getBytes(UTF_8);
            var key = new RowKey(Table.EVENTS, "p" + random.nextInt(100), n + text);
            rows.add(RowWrite.put(new Row(key, 1, value, Row.KEEP)));
        }
        return rows;
    }

    private static AssetStore.Item item(long version, byte[] state) {
        return new AssetStore.Item(VAN, version, state, AssetStore.NEVER, AssetStore.NEVER);
    }
}
