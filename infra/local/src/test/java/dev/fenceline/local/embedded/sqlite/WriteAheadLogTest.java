package dev.fenceline.local.embedded.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.local.embedded.ScratchStore;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WriteAheadLogTest extends ScratchStore {
    private static final int WRITE_BYTES = 2 << 20;

    @Test
    void staysBoundedThoughSomebodyIsAlwaysReading() {
        var stop = new AtomicBoolean();
        Runnable read = () -> {
            while (!stop.get()) {
                store.database().read(sql -> {
                    long count = sql.number("SELECT count(*) FROM blob_chunks");
                    LockSupport.parkNanos(50_000_000);
                    return count;
                });
            }
        };
        List<CompletableFuture<Void>> readers = IntStream.range(0, 2 * Database.READERS)
                .mapToObj(n -> CompletableFuture.runAsync(read, task -> new Thread(task).start()))
                .toList();

        long largestBytes = largestWhileWriting(2 * WriteAheadLog.MAX_BYTES);
        stop.set(true);
        readers.forEach(CompletableFuture::join);

        assertThat(largestBytes).isLessThan(WriteAheadLog.MAX_BYTES + 2 * WRITE_BYTES);
    }

    @Test
    void writesGoOnDuringABackupAndTheLogShrinksAfterIt() throws SQLException {
        try (var backup = new Sql(file)) {
            backup.reading(sql -> {
                sql.number("SELECT count(*) FROM blob_chunks");
                return assertThat(largestWhileWriting(WriteAheadLog.MAX_BYTES + 2 * WRITE_BYTES))
                        .isGreaterThan(WriteAheadLog.MAX_BYTES);
            });
        }

        largestWhileWriting(WriteAheadLog.USUAL_BYTES / 2);

        assertThat(store.writeAheadLogBytes()).isLessThanOrEqualTo(WriteAheadLog.USUAL_BYTES);
    }

    private long largestWhileWriting(long bytes) {
        long largestBytes = 0;
        for (long written = 0; written < bytes; written += WRITE_BYTES) {
            store.backend().blobs().put("blob" + written, new byte[WRITE_BYTES]);
            largestBytes = Math.max(largestBytes, store.writeAheadLogBytes());
        }
        return largestBytes;
    }
}
