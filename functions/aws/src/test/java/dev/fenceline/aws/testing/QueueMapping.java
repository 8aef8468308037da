package dev.fenceline.aws.testing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.sdk.Clients;
import java.util.List;
import java.util.function.Function;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;

/** A queue's mapping. A batch whose function crashes stays in the queue. */
public final class QueueMapping extends Mapping {
    private final SqsClient sqs;
    private final String url;
    private final String arn;

    QueueMapping(EmulatedStack stack, Clients clients, JsonNode properties) {
        super(properties);
        sqs = clients.sqs();
        JsonNode queue = properties.get("EventSourceArn");
        url = stack.output(queue.at("/Fn::GetAtt/0").asText());
        arn = stack.resolve(queue);
    }

    /** Gives the function one batch, and deletes what it does not report as failed. */
    @Override
    public boolean deliver(Function<JsonNode, JsonNode> function) {
        List<Message> messages = sqs.receiveMessage(request -> request.queueUrl(url)
                        .maxNumberOfMessages(batchSize())
                        .messageSystemAttributeNames(MessageSystemAttributeName.ALL))
                .messages();
        if (messages.isEmpty()) {
            return false;
        }
        List<String> failed = failuresIn(function.apply(Events.batch(messages.stream()
                .map(message -> Events.queueRecord(arn, message))
                .toList())));
        List<DeleteMessageBatchRequestEntry> done = messages.stream()
                .filter(message -> !failed.contains(message.messageId()))
                .map(message -> DeleteMessageBatchRequestEntry.builder()
                        .id(message.messageId())
                        .receiptHandle(message.receiptHandle())
                        .build())
                .toList();
        if (!done.isEmpty()) {
            sqs.deleteMessageBatch(request -> request.queueUrl(url).entries(done));
        }
        return true;
    }
}
