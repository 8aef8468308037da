package dev.fenceline.aws.store;

import dev.fenceline.aws.sdk.Calls;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.sdk.Stack;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.StoreUnavailableException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchResponse;

/** The delivery queue on SQS FIFO. */
final class SqsDeliveryQueue implements DeliveryQueue {
    private static final int MAX_MESSAGES_PER_CALL = 10;

    private final Stack stack;

    SqsDeliveryQueue(Stack stack) {
        this.stack = stack;
    }

    /** A batch can fail in part, so a group's next message is sent only once the one before it is in the queue. */
    @Override
    public void enqueue(List<Message> messages) {
        for (List<Message> round : rounds(messages)) {
            Calls.inParallel(Calls.chunks(round, MAX_MESSAGES_PER_CALL), this::send);
        }
    }

    /** The first message of every group, then the second, and so on. */
    private static List<List<Message>> rounds(List<Message> messages) {
        List<List<Message>> rounds = new ArrayList<>();
        Map<String, Integer> countsByGroup = new HashMap<>();
        for (Message message : messages) {
            int count = countsByGroup.merge(message.group(), 1, Integer::sum);
            if (count > rounds.size()) {
                rounds.add(new ArrayList<>());
            }
            rounds.get(count - 1).add(message);
        }
        return rounds;
    }

    private SendMessageBatchResponse send(List<Message> messages) {
        List<SendMessageBatchRequestEntry> entries = IntStream.range(0, messages.size())
                .mapToObj(i -> SendMessageBatchRequestEntry.builder()
                        .id(Integer.toString(i))
                        .messageGroupId(messages.get(i).group())
                        .messageDeduplicationId(messages.get(i).deduplicationId())
                        .messageBody(messages.get(i).body())
                        .build())
                .toList();
        SendMessageBatchResponse response = stack.clients()
                .sqs()
                .sendMessageBatch(request ->
                        request.queueUrl(stack.name(Resource.DELIVERY_QUEUE)).entries(entries));
        if (!response.failed().isEmpty()) {
            throw new StoreUnavailableException(
                    "SQS turned away a message: " + response.failed().get(0).code());
        }
        return response;
    }
}
