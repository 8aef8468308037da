package dev.fenceline.aws.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestHandler;
import com.amazonaws.services.lambda.runtime.events.SQSBatchResponse;
import com.amazonaws.services.lambda.runtime.events.SQSEvent;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.service.delivery.HttpWebhookClient;
import dev.fenceline.service.delivery.SendResult;
import dev.fenceline.service.delivery.Sender;
import java.util.List;

/**
 * Sends the webhooks of the delivery queue, and marks those of the dead-letter queue as failed. It reports failed
 * messages rather than throw, because Lambda answers errors by polling less, for every subscriber.
 */
public final class SendHandler implements RequestHandler<SQSEvent, SQSBatchResponse> {
    private static final long ABANDON_RETRY_MILLIS = 30_000;

    private final Wiring wiring;
    private final Sender sender;
    private final SlowLanes slowLanes;

    public SendHandler() {
        this(Wiring.inLambda());
    }

    public SendHandler(Wiring wiring) {
        this.wiring = wiring;
        this.slowLanes = new SlowLanes(wiring.backend().clock());
        this.sender =
                wiring.service().sender(new HttpWebhookClient(wiring.backend().settings()));
    }

    @Override
    public SQSBatchResponse handleRequest(SQSEvent event, Context context) {
        boolean dead = event.getRecords().stream().anyMatch(this::isDeadLetter);
        var batch = new FifoBatch(
                wiring.stack(),
                dead ? Resource.DEAD_LETTER_QUEUE : Resource.DELIVERY_QUEUE,
                wiring.backend().telemetry(),
                context::getRemainingTimeInMillis);
        List<String> kept = wiring.invoke(
                () -> batch.run(event.getRecords(), dead ? this::abandon : slowLanes.forOneBatch(sender::sendAfter)));
        return new SQSBatchResponse(
                kept.stream().map(SQSBatchResponse.BatchItemFailure::new).toList());
    }

    /** A queue's ARN and its URL both end in its name. */
    private boolean isDeadLetter(SQSEvent.SQSMessage message) {
        String arn = message.getEventSourceArn();
        return wiring.stack().name(Resource.DEAD_LETTER_QUEUE).endsWith("/" + arn.substring(arn.lastIndexOf(':') + 1));
    }

    private SendResult abandon(SQSEvent.SQSMessage message) {
        return sender.abandon(message.getBody()) ? SendResult.DELETE : SendResult.retryAfter(ABANDON_RETRY_MILLIS);
    }
}
