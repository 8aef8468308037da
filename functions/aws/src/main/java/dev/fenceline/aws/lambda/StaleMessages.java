package dev.fenceline.aws.lambda;

import static java.util.Objects.requireNonNull;

import dev.fenceline.aws.sdk.Calls;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.sdk.Stack;
import dev.fenceline.service.delivery.Sender;
import dev.fenceline.service.port.ServiceClock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;

/**
 * Lists as failed the deliveries whose messages no sender has finished in a week. SQS drops a message after two, and a
 * new delivery has no other record. For one thread at a time.
 */
final class StaleMessages {
    static final Duration MAX_AGE = Duration.ofDays(7);

    /** A look counts as a receive, of which a message has only so many. */
    static final Duration LOOK_INTERVAL = Duration.ofHours(1);

    private static final int MAX_MESSAGES_PER_CALL = 10;

    /** A FIFO queue lets a message be deleted only while it is hidden. */
    private static final int HIDDEN_SECONDS = 15;

    private final Stack stack;
    private final Sender sender;
    private final ServiceClock clock;
    private long nextLookMillis;

    StaleMessages(Stack stack, Sender sender, ServiceClock clock) {
        this.stack = stack;
        this.sender = sender;
        this.clock = clock;
    }

    /** Returns how many it took out. If it runs out of time, the next sweep goes on. */
    long sweep(Duration budget) {
        long startMillis = clock.nowMillis();
        long total = 0;
        while (startMillis >= nextLookMillis && clock.nowMillis() - startMillis < budget.toMillis()) {
            long taken = abandonSome(Resource.DELIVERY_QUEUE) + abandonSome(Resource.DEAD_LETTER_QUEUE);
            total += taken;
            nextLookMillis = taken == 0 ? startMillis + LOOK_INTERVAL.toMillis() : nextLookMillis;
        }
        return total;
    }

    private long abandonSome(Resource queue) {
        Map<String, List<Message>> byGroup = receive(queue).stream()
                .collect(Collectors.groupingBy(
                        message -> attribute(message, MessageSystemAttributeName.MESSAGE_GROUP_ID)));
        return Calls.inParallel(List.copyOf(byGroup.values()), group -> abandonOrGiveBack(queue, group)).stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    private List<Message> receive(Resource queue) {
        return Calls.orUnavailable(() -> sqs().receiveMessage(request -> request.queueUrl(stack.name(queue))
                        .maxNumberOfMessages(MAX_MESSAGES_PER_CALL)
                        .visibilityTimeout(HIDDEN_SECONDS)
                        .messageSystemAttributeNames(
                                MessageSystemAttributeName.SENT_TIMESTAMP, MessageSystemAttributeName.MESSAGE_GROUP_ID))
                .messages());
    }

    private long abandonOrGiveBack(Resource queue, List<Message> group) {
        long sentBeforeMillis = clock.nowMillis() - MAX_AGE.toMillis();
        long abandoned = 0;
        for (Message message : group) {
            long sentMillis = Long.parseLong(attribute(message, MessageSystemAttributeName.SENT_TIMESTAMP));
            if (sentMillis < sentBeforeMillis && sender.abandon(message.body())) {
                sqs().deleteMessage(
                                request -> request.queueUrl(stack.name(queue)).receiptHandle(message.receiptHandle()));
                abandoned++;
            } else {
                sqs().changeMessageVisibility(request -> request.queueUrl(stack.name(queue))
                        .receiptHandle(message.receiptHandle())
                        .visibilityTimeout(0));
            }
        }
        return abandoned;
    }

    private SqsClient sqs() {
        return stack.clients().sqs();
    }

    private static String attribute(Message message, MessageSystemAttributeName name) {
        return requireNonNull(message.attributes().get(name));
    }
}
