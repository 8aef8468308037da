package dev.fenceline.aws.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestHandler;
import com.amazonaws.services.lambda.runtime.events.DynamodbEvent;
import com.amazonaws.services.lambda.runtime.events.StreamsEventResponse;
import com.amazonaws.services.lambda.runtime.events.StreamsEventResponse.BatchItemFailure;
import com.amazonaws.services.lambda.runtime.events.models.dynamodb.AttributeValue;
import com.amazonaws.services.lambda.runtime.events.models.dynamodb.StreamRecord;
import dev.fenceline.aws.sdk.Calls;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.store.AssetItemFormat;
import dev.fenceline.aws.store.S3BlobStore;
import dev.fenceline.service.pipeline.dispatch.Dispatcher;
import dev.fenceline.service.port.StoreUnavailableException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.utils.BinaryUtils;

/** Dispatches the outboxes in a batch of the asset table's stream. Each minute it gets an empty batch, and dispatches those that are held. */
public final class DispatchHandler implements RequestHandler<DynamodbEvent, StreamsEventResponse> {
    /** A fault costs the repeat of at most this many, so a throttled table still sees progress. */
    private static final int RECORDS_PER_STEP = 100;

    /** Ends before the next minute's turn. */
    private static final Duration TIME_FOR_HELD = Duration.ofSeconds(50);

    private final Wiring wiring;
    private final Dispatcher dispatcher;

    public DispatchHandler() {
        this(Wiring.inLambda());
    }

    public DispatchHandler(Wiring wiring) {
        this.wiring = wiring;
        var failedBatches = new S3BlobStore(wiring.stack(), Resource.FAILED_BATCH_BUCKET);
        this.dispatcher = wiring.service()
                .dispatcher(() ->
                        !failedBatches.list(S3BlobStore.FAILED_BATCH_PREFIX).isEmpty());
    }

    @Override
    public StreamsEventResponse handleRequest(DynamodbEvent event, Context context) {
        List<StreamRecord> changes =
                event.getRecords().stream().map(record -> record.getDynamodb()).toList();
        return new StreamsEventResponse(wiring.invoke(() -> dispatch(changes)));
    }

    private List<BatchItemFailure> dispatch(List<StreamRecord> changes) {
        if (changes.isEmpty()) {
            dispatcher.releaseHeld(TIME_FOR_HELD);
        }
        for (List<StreamRecord> step : Calls.chunks(changes, RECORDS_PER_STEP)) {
            try {
                dispatcher.dispatch(step.stream()
                        .flatMap(change -> outboxOf(change).stream())
                        .toList());
            } catch (StoreUnavailableException e) {
                wiring.backend().telemetry().warn("Outboxes will be dispatched again.", e);
                return List.of(new BatchItemFailure(step.get(0).getSequenceNumber()));
            }
        }
        return List.of();
    }

    /** Repeats the template's filter: an eviction has no new image, and most writes have no outbox. */
    private static Optional<byte[]> outboxOf(StreamRecord change) {
        return Optional.ofNullable(change.getNewImage())
                .map(image -> image.get(AssetItemFormat.OUTBOX))
                .map(AttributeValue::getB)
                .map(BinaryUtils::copyBytesFrom)
                .map(AssetItemFormat::unpackOutbox);
    }
}
