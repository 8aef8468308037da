package dev.fenceline.service.contract;

import dev.fenceline.service.delivery.SendResult;
import dev.fenceline.service.pipeline.evaluate.Evaluator;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.testing.MemoryBackend;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Nested;

/** The fakes that the other tests run on keep the same promises as the real adapters. */
class MemoryBackendTest {
    private final MemoryBackend memory = new MemoryBackend();

    @Nested
    class Rows extends RowStoreContract {
        @Override
        protected RowStore rows() {
            return memory.rows;
        }
    }

    @Nested
    class Blobs extends BlobStoreContract {
        @Override
        protected BlobStore blobs() {
            return memory.blobs;
        }
    }

    @Nested
    class Assets extends AssetStoreContract {
        private int offset;

        @Override
        protected AssetStore assets() {
            return memory.assets;
        }

        @Override
        protected List<byte[]> consumeOutboxes() {
            List<byte[]> outboxes = memory.assets.outboxesFrom(offset);
            offset += outboxes.size();
            return outboxes;
        }
    }

    @Nested
    class Records extends RecordStreamContract {
        private int offset;

        @Override
        protected RecordStream stream() {
            return memory.stream;
        }

        @Override
        protected List<byte[]> consume() {
            List<Evaluator.Received> records = memory.stream.from(offset);
            offset += records.size();
            return records.stream().map(Evaluator.Received::data).toList();
        }
    }

    @Nested
    class Messages extends DeliveryQueueContract {
        private final Map<String, DeliveryQueue.Message> inFlight = new HashMap<>();

        @Override
        protected DeliveryQueue queue() {
            return memory.queue;
        }

        @Override
        protected Optional<String> take() {
            return memory.queue.ready().stream()
                    .filter(message -> inFlight.putIfAbsent(message.body(), message) == null)
                    .map(DeliveryQueue.Message::body)
                    .findFirst();
        }

        @Override
        protected void finish(String body) {
            memory.queue.settle(inFlight.remove(body), SendResult.DELETE);
        }

        @Override
        protected void retry(String body) {
            memory.queue.settle(inFlight.remove(body), SendResult.retryAfter(0));
        }
    }
}
