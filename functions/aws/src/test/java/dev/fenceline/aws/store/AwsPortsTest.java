package dev.fenceline.aws.store;

import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.testing.EmulatedStack;
import dev.fenceline.aws.testing.StreamMapping;
import dev.fenceline.service.Backend;
import dev.fenceline.service.contract.AssetStoreContract;
import dev.fenceline.service.contract.BlobStoreContract;
import dev.fenceline.service.contract.DeliveryQueueContract;
import dev.fenceline.service.contract.RecordStreamContract;
import dev.fenceline.service.contract.RowStoreContract;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.port.RowStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Nested;
import software.amazon.awssdk.services.sqs.SqsClient;

/** The contracts of the five ports, on the template's resources. */
class AwsPortsTest {
    private static final EmulatedStack STACK = new EmulatedStack();
    private static final Backend BACKEND = STACK.backend();

    @Nested
    class Rows extends RowStoreContract {
        @Override
        protected RowStore rows() {
            return BACKEND.rows();
        }
    }

    @Nested
    class Blobs extends BlobStoreContract {
        @Override
        protected BlobStore blobs() {
            return BACKEND.blobs();
        }
    }

    @Nested
    class Assets extends AssetStoreContract {
        private final StreamMapping outboxes =
                StreamMapping.ofOutboxes(STACK, STACK.emulator().clients());

        @Override
        protected AssetStore assets() {
            return BACKEND.assets();
        }

        @Override
        protected List<byte[]> consumeOutboxes() {
            return outboxes.takeBytes("/dynamodb/NewImage/outbox/B").stream()
                    .map(AssetItemFormat::unpackOutbox)
                    .toList();
        }
    }

    @Nested
    class Records extends RecordStreamContract {
        private final StreamMapping pings =
                StreamMapping.ofPings(STACK, STACK.emulator().clients());

        @Override
        protected RecordStream stream() {
            return BACKEND.stream();
        }

        @Override
        protected List<byte[]> consume() {
            return pings.takeBytes("/kinesis/data");
        }
    }

    @Nested
    class Queue extends DeliveryQueueContract {
        private final SqsClient sqs = STACK.emulator().clients().sqs();
        private final String url = STACK.name(Resource.DELIVERY_QUEUE);
        private final Map<String, String> receiptsByBody = new HashMap<>();

        @Override
        protected DeliveryQueue queue() {
            return BACKEND.queue();
        }

        @Override
        protected Optional<String> take() {
            return sqs.receiveMessage(request -> request.queueUrl(url)).messages().stream()
                    .findFirst()
                    .map(message -> {
                        receiptsByBody.put(message.body(), message.receiptHandle());
                        return message.body();
                    });
        }

        @Override
        protected void finish(String body) {
            sqs.deleteMessage(request -> request.queueUrl(url).receiptHandle(receiptsByBody.get(body)));
        }

        @Override
        protected void retry(String body) {
            sqs.changeMessageVisibility(request -> request.queueUrl(url)
                    .receiptHandle(receiptsByBody.get(body))
                    .visibilityTimeout(0));
        }
    }
}
