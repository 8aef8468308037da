package dev.fenceline.aws.lambda;

import static java.util.Objects.requireNonNull;

import dev.fenceline.aws.sdk.Calls;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.sdk.Stack;
import dev.fenceline.service.delivery.Sender;
import dev.fenceline.service.port.ServiceClock;
import java.time.Duration;
import java.util.ArrayList;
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

    /** SQS may hand out any group first, so a look goes past some that are not stale. It hides them only briefly. */
    private static final int MAX_FRUITLESS_CALLS = 10;

    /** As long as a sweep. A FIFO queue lets a message be deleted only while it is hidden. */
    private static final int HIDDEN_SECONDS = 60;

    private final Stack stack;
    private final Sender sender;
    private final ServiceClock clock;
    private long nextLookMillis;

    StaleMessages(Stack stack, Sender sender, ServiceClock clock) {
        this.stack = stack;
        this.sender = sender;
        this.clock = clock;
    }

    /** Returns how many it took out. While it finds any, each sweep looks again. */
    long sweep(Duration budget) {
        long startMillis = clock.nowMillis();
        if (startMillis < nextLookMillis) {
            return 0;
        }
        long endMillis = startMillis + budget.toMillis();
        long taken = sum(Calls.inParallel(
                List.of(Resource.DELIVERY_QUEUE, Resource.DEAD_LETTER_QUEUE), queue -> look(queue, endMillis)));
        nextLookMillis = taken == 0 ? startMillis + LOOK_INTERVAL.toMillis() : 0;
        return taken;
    }

    private long look(Resource queue, long endMillis) {
        List<Message> passedOver = new ArrayList<>();
        long taken = 0;
        for (int fruitless = 0; fruitless < MAX_FRUITLESS_CALLS && clock.nowMillis() < endMillis; ) {
            List<Message> received = receive(queue);
            if (received.isEmpty()) {
                break;
            }
            Map<Boolean, List<Message>> byStale = received.stream().collect(Collectors.partitioningBy(this::isStale));
            passedOver.addAll(requireNonNull(byStale.get(false)));
            long more = abandon(queue, requireNonNull(byStale.get(true)));
            fruitless = more == 0 ? fruitless + 1 : 0;
            taken += more;
        }
        // Where any is stale, no sender is waiting for the others, and they come back by themselves.
        if (taken == 0) {
            Calls.inParallel(
                    passedOver,
                    message -> sqs().changeMessageVisibility(request -> request.queueUrl(stack.name(queue))
                            .receiptHandle(message.receiptHandle())
                            .visibilityTimeout(0)));
        }
        return taken;
    }

    private List<Message> receive(Resource queue) {
        return sqs().receiveMessage(request -> request.queueUrl(stack.name(queue))
                        .maxNumberOfMessages(MAX_MESSAGES_PER_CALL)
                        .visibilityTimeout(HIDDEN_SECONDS)
                        .messageSystemAttributeNames(
                                MessageSystemAttributeName.SENT_TIMESTAMP, MessageSystemAttributeName.MESSAGE_GROUP_ID))
                .messages();
    }

    private boolean isStale(Message message) {
        long sentMillis = Long.parseLong(attribute(message, MessageSystemAttributeName.SENT_TIMESTAMP));
        return clock.nowMillis() - sentMillis > MAX_AGE.toMillis();
    }

    /** The groups side by side, and each in order. Returns how many it took out. */
    private long abandon(Resource queue, List<Message> stale) {
        Map<String, List<Message>> byGroup = stale.stream()
                .collect(Collectors.groupingBy(
                        message -> attribute(message, MessageSystemAttributeName.MESSAGE_GROUP_ID)));
        return sum(Calls.inParallel(List.copyOf(byGroup.values()), group -> {
            long taken = 0;
            for (Message message : group) {
                if (sender.abandonStale(message.body())) {
                    sqs().deleteMessage(request ->
                            request.queueUrl(stack.name(queue)).receiptHandle(message.receiptHandle()));
                    taken++;
                }
            }
            return taken;
        }));
    }

    private static long sum(List<Long> counts) {
        return counts.stream().mapToLong(Long::longValue).sum();
    }

    private SqsClient sqs() {
        return stack.clients().sqs();
    }

    private static String attribute(Message message, MessageSystemAttributeName name) {
        return requireNonNull(message.attributes().get(name));
    }
}
