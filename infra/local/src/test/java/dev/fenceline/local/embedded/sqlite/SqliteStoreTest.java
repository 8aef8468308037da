package dev.fenceline.local.embedded.sqlite;

import static dev.fenceline.local.embedded.Remote.eventually;
import static dev.fenceline.service.port.AssetStore.NEVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.local.embedded.ScratchStore;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.sqlite.ProgressHandler;

class SqliteStoreTest extends ScratchStore {
    @Test
    void aFailedWriteLeavesNothingAndSinksNoOtherInItsGroup() throws SQLException {
        try (var writer = new GroupCommit(
                new Sql(file),
                new WriteAheadLog(file, new DatabaseFile(file), new ReentrantLock()),
                new DiskSync(() -> {}))) {
            var gate = new CompletableFuture<Integer>();
            CompletableFuture<Integer> first = writer.submit(sql -> gate.join());
            CompletableFuture<Integer> before = writer.submit(sql -> insertBlob(sql, "before"));
            CompletableFuture<Integer> twice = writer.submit(sql -> insertBlob(sql, "bad") + insertBlob(sql, "bad"));
            CompletableFuture<Integer> after = writer.submit(sql -> insertBlob(sql, "after"));
            gate.complete(0);

            assertThat(first.join() + before.join() + after.join()).isEqualTo(2);
            assertThatThrownBy(twice::join).hasCauseInstanceOf(SQLException.class);
        }

        assertThat(store.backend().blobs().list("")).containsExactly("after", "before");
    }

    @Test
    void aFailureAfterTheCommitIsFatalAndRepeatsNoWrite() throws InterruptedException {
        var failure = new OutOfMemoryError("in the test");
        var reported = new CompletableFuture<Throwable>();
        store.stream().onAppend(() -> {
            throw failure;
        });
        var appender = new Thread(this::append);
        appender.setUncaughtExceptionHandler((thread, cause) -> reported.complete(cause));

        appender.start();
        appender.join();

        assertThat(store.stream().after(0)).hasSize(1);
        assertThat(reported).isCompletedWithValue(failure);
    }

    @Test
    void streamIdsRiseAfterTheLogWasEmptiedAndReopened() {
        append();
        long firstId = store.stream().lastAppendedId();
        store.stream().drop(store.stream().after(0));
        store.close();
        store = openAgain();

        append();

        assertThat(store.stream().after(0))
                .singleElement()
                .satisfies(chunk -> assertThat(chunk.id()).isGreaterThan(firstId));
    }

    @Test
    void aDamagedChunkKeepsItsSoundEntriesAndHoldsUpNoOther() {
        store.database()
                .write(sql ->
                        sql.update("INSERT INTO stream (owner, entries) VALUES ('owner', x'00000001077fffffff0809')"));
        append();

        assertThat(store.stream().after(0))
                .flatExtracting(store.stream()::entries)
                .containsExactly(new byte[] {7}, new byte[] {8, 9}, new byte[] {1});
    }

    @Test
    void evictsWhatIsDueAndNothingElse() {
        long nowMillis = clock.nowMillis();
        store.backend()
                .rows()
                .writeAll(IntStream.range(0, 1_200)
                        .mapToObj(n -> row("old" + n, nowMillis))
                        .toList());
        store.backend().rows().writeAll(List.of(row("kept", Row.KEEP), row("later", nowMillis + 1)));
        store.backend()
                .assets()
                .write(List.of(asset("old", nowMillis), asset("kept", NEVER), asset("later", nowMillis + 1)));

        int rounds = 0;
        while (store.eviction().step()) {
            rounds++;
        }

        assertThat(rounds).isGreaterThan(Table.values().length - 1);
        assertThat(store.backend().rows().range(RowRange.after(Table.EVENTS, "p", null), 10))
                .extracting(row -> row.key().sort())
                .containsExactly("kept", "later");
        assertThat(store.backend().assets().listIds("owner", "", 10)).containsExactly("kept", "later");
    }

    @Test
    void lookingForAssetsThatAreDueReadsNoneThatIsNot() {
        long laterMillis = clock.nowMillis() + 1;
        int count = 2_000;
        store.backend()
                .assets()
                .write(IntStream.range(0, count)
                        .mapToObj(n -> asset("a" + n, laterMillis))
                        .toList());
        store.database().write(sql -> sql.update("UPDATE assets SET wake_at = evict_at"));
        var steps = new AtomicInteger();
        Sql.Work<Sql> countSteps = sql -> {
            ProgressHandler.setHandler(sql.connection(), 1, new ProgressHandler() {
                @Override
                protected int progress() {
                    steps.incrementAndGet();
                    return 0;
                }
            });
            return sql;
        };
        store.database().write(countSteps);
        IntStream.range(0, Database.READERS).forEach(reader -> store.database().read(countSteps));

        store.backend().assets().forEachDue(clock.nowMillis(), page -> true);

        assertThat(steps).hasValueBetween(1, count / 2);
    }

    @Test
    void aLargeValueGoesWithItsRow() {
        RowStore rows = store.backend().rows();
        byte[] large = new byte[RowTables.MAX_INLINE_BYTES + 1];
        for (String sort : List.of("deleted", "evicted", "kept", "shrunk")) {
            var key = new RowKey(Table.EVENTS, "p", sort);
            rows.write(RowWrite.create(new Row(key, 1, large, Row.KEEP)));
            rows.write(RowWrite.create(new Row(key, 1, large, Row.KEEP)));
            rows.write(RowWrite.advance(new Row(key, 2, large, sort.equals("evicted") ? 0 : Row.KEEP)));
        }

        rows.writeAll(List.of(RowWrite.delete(new RowKey(Table.EVENTS, "p", "deleted")), row("shrunk", Row.KEEP)));
        eventually().until(() -> !store.eviction().step());

        assertThat(rows.range(RowRange.after(Table.EVENTS, "p", null), 10))
                .extracting(row -> row.value().length)
                .containsExactly(large.length, 1);
        assertThat(store.database().<Long>read(sql -> sql.number("SELECT count(*) FROM large_values")))
                .isOne();
    }

    @Test
    void aNewerFormatIsRefusedAndLeftUntouched() throws IOException {
        store.database().write(sql -> sql.update("PRAGMA user_version = " + (Schema.VERSION + 1)));
        store.close();
        byte[] before = Files.readAllBytes(file);

        assertThatThrownBy(this::openAgain).isInstanceOf(Problem.class).hasMessageContaining("newer Fenceline");

        assertThat(file).hasBinaryContent(before);
    }

    private static int insertBlob(Sql sql, String name) throws SQLException {
        return sql.update("INSERT INTO blob_chunks VALUES (?, 0, x'00')", name);
    }

    private void append() {
        store.backend().stream().append(List.of(new RecordStream.Entry(new AssetKey("owner", "a"), new byte[] {1})));
    }

    private static RowWrite row(String sort, long evictAtMillis) {
        return RowWrite.put(new Row(new RowKey(Table.EVENTS, "p", sort), 1, new byte[1], evictAtMillis));
    }

    private static AssetStore.Write asset(String id, long evictAtMillis) {
        return new AssetStore.Write(
                new AssetStore.Item(new AssetKey("owner", id), 1, new byte[1], NEVER, evictAtMillis), null);
    }
}
