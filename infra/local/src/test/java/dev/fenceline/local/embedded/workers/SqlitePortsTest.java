package dev.fenceline.local.embedded.workers;

import dev.fenceline.local.embedded.ScratchStore;
import dev.fenceline.local.embedded.sending.HeldSends;
import dev.fenceline.local.embedded.sqlite.SqliteLog;
import dev.fenceline.service.contract.AssetStoreContract;
import dev.fenceline.service.contract.BlobStoreContract;
import dev.fenceline.service.contract.DeliveryQueueContract;
import dev.fenceline.service.contract.RecordStreamContract;
import dev.fenceline.service.contract.RowStoreContract;
import dev.fenceline.service.delivery.SendResult;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.port.RowStore;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;

/** The contracts of the five ports, on SQLite and through the consumers that the workers use. */
class SqlitePortsTest extends ScratchStore {
    private final List<byte[]> consumed = new ArrayList<>();
    private LogConsumer consumer;

    private List<byte[]> consumeFrom(SqliteLog log) {
        if (consumer == null) {
            consumer = new LogConsumer(log, 1024, this::take, clock, telemetry);
        }
        consumed.clear();
        consumer.run();
        return List.copyOf(consumed);
    }

    private int take(List<Backlog.Entry> entries, int units) {
        entries.forEach(entry -> consumed.add(entry.data()));
        return entries.size();
    }

    @Nested
    class Rows extends RowStoreContract {
        @Override
        protected RowStore rows() {
            return store.backend().rows();
        }
    }

    @Nested
    class Blobs extends BlobStoreContract {
        @Override
        protected BlobStore blobs() {
            return store.backend().blobs();
        }
    }

    @Nested
    class Assets extends AssetStoreContract {
        @Override
        protected AssetStore assets() {
            return store.backend().assets();
        }

        @Override
        protected List<byte[]> consumeOutboxes() {
            return consumeFrom(store.outboxes());
        }
    }

    @Nested
    class Records extends RecordStreamContract {
        @Override
        protected RecordStream stream() {
            return store.backend().stream();
        }

        @Override
        protected List<byte[]> consume() {
            return consumeFrom(store.stream());
        }
    }

    @Nested
    class Messages extends DeliveryQueueContract {
        private final Queue<HeldSends.Send> started = new ArrayDeque<>();
        private final Map<String, HeldSends.Send> taken = new HashMap<>();
        private HeldSends sends;

        @BeforeEach
        void startScheduler() {
            sends = new HeldSends(store);
        }

        @Override
        protected DeliveryQueue queue() {
            return store.queue();
        }

        @Override
        protected Optional<String> take() {
            clock.advance(Duration.ofMillis(10));
            started.addAll(sends.schedule());
            Optional<HeldSends.Send> next = Optional.ofNullable(started.poll());
            next.ifPresent(send -> taken.put(send.body(), send));
            return next.map(HeldSends.Send::body);
        }

        @Override
        protected void finish(String body) {
            taken.remove(body).end(SendResult.Action.DELETE, 0);
        }

        @Override
        protected void retry(String body) {
            taken.remove(body).end(SendResult.Action.RETRY, 0);
        }
    }
}
