package dev.fenceline.aws.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestHandler;
import com.amazonaws.services.lambda.runtime.events.KinesisEvent;
import com.amazonaws.services.lambda.runtime.events.StreamsEventResponse;
import com.amazonaws.services.lambda.runtime.events.StreamsEventResponse.BatchItemFailure;
import dev.fenceline.service.pipeline.evaluate.Evaluator;
import dev.fenceline.service.port.StreamPosition;
import java.math.BigInteger;
import java.util.List;
import software.amazon.awssdk.utils.BinaryUtils;

/** Judges a batch of Kinesis records. Lambda gives it everything from the one reported as failed again. */
public final class EvaluateHandler implements RequestHandler<KinesisEvent, StreamsEventResponse> {
    private final Wiring wiring;
    private final Evaluator evaluator;

    public EvaluateHandler() {
        this(Wiring.inLambda());
    }

    public EvaluateHandler(Wiring wiring) {
        this.wiring = wiring;
        this.evaluator = wiring.service().evaluator();
    }

    @Override
    public StreamsEventResponse handleRequest(KinesisEvent event, Context context) {
        List<KinesisEvent.KinesisEventRecord> records = event.getRecords();
        // The task that keeps the snapshot needs no store.
        if (records.isEmpty()) {
            return new StreamsEventResponse(List.of());
        }
        int done = wiring.invoke(() ->
                evaluator.evaluate(records.stream().map(EvaluateHandler::decode).toList()));
        return new StreamsEventResponse(records.stream()
                .skip(done)
                .limit(1)
                .map(record -> new BatchItemFailure(record.getKinesis().getSequenceNumber()))
                .toList());
    }

    /** An event's id is its shard's, a colon, and its sequence number. */
    private static Evaluator.Received decode(KinesisEvent.KinesisEventRecord record) {
        String shard = record.getEventID().substring(0, record.getEventID().indexOf(':'));
        return new Evaluator.Received(
                new StreamPosition(shard, new BigInteger(record.getKinesis().getSequenceNumber())),
                BinaryUtils.copyBytesFrom(record.getKinesis().getData()));
    }
}
