package dev.fenceline.aws.lambda;

import com.amazonaws.services.lambda.runtime.events.SQSEvent.SQSMessage;
import dev.fenceline.aws.sdk.Calls;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.sdk.Stack;
import dev.fenceline.service.delivery.SendResult;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.stores.Backoff;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;
import software.amazon.awssdk.services.sqs.model.ChangeMessageVisibilityBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;

/** Works through one batch of a FIFO queue, its groups side by side and each in order, and carries out the results. */
final class FifoBatch {
    /** A subscriber's ten seconds, and as much again for the store and the queue. */
    static final Duration TIME_PER_MESSAGE = Duration.ofSeconds(20);

    /** How long a finished group waits for Lambda to delete its messages, which it does only when the batch ends. */
    private static final long PATIENCE_MILLIS = 200;

    private static final long DEAD_LETTER_RETRY_MILLIS = 5_000;

    private final Stack stack;
    private final Resource queue;
    private final Telemetry telemetry;
    private final IntSupplier remainingMillis;

    FifoBatch(Stack stack, Resource queue, Telemetry telemetry, IntSupplier remainingMillis) {
        this.stack = stack;
        this.queue = queue;
        this.telemetry = telemetry;
        this.remainingMillis = remainingMillis;
    }

    /** Returns the ids of the messages that must stay in the queue. */
    List<String> run(List<SQSMessage> messages, Function<SQSMessage, SendResult> judge) {
        List<List<SQSMessage>> groups = List.copyOf(messages.stream()
                .collect(Collectors.groupingBy(FifoBatch::groupOf, LinkedHashMap::new, Collectors.toList()))
                .values());
        var running = new CountDownLatch(groups.size());
        List<List<SQSMessage>> kept = Calls.inParallel(groups, group -> {
            int done = finishInOrder(group, judge);
            running.countDown();
            if (done > 0 && !endsSoon(running)) {
                delete(group.subList(0, done));
            }
            return group.subList(done, group.size());
        });
        return kept.stream().flatMap(List::stream).map(SQSMessage::getMessageId).toList();
    }

    /** Returns how many messages, from the first, are done with. */
    private int finishInOrder(List<SQSMessage> group, Function<SQSMessage, SendResult> judge) {
        for (int done = 0; done < group.size(); done++) {
            SQSMessage message = group.get(done);
            SendResult result = remainingMillis.getAsInt() < TIME_PER_MESSAGE.toMillis()
                    ? SendResult.retryAfter(0)
                    : judge.apply(message);
            if (result.action() == SendResult.Action.DEAD_LETTER && !deadLetter(message)) {
                result = SendResult.retryAfter(DEAD_LETTER_RETRY_MILLIS);
            }
            if (result.action() == SendResult.Action.RETRY) {
                hide(group.subList(done, group.size()), result.delayMillis());
                return done;
            }
        }
        return group.size();
    }

    private boolean deadLetter(SQSMessage message) {
        return succeeds(
                "A message could not be moved to the dead-letter queue.",
                () -> sqs().sendMessage(request -> request.queueUrl(stack.name(Resource.DEAD_LETTER_QUEUE))
                        .messageGroupId(groupOf(message))
                        .messageDeduplicationId(message.getMessageId())
                        .messageBody(message.getBody())));
    }

    /** Those behind the first come back with it. Left alone, they would block the group for the queue's long default. */
    private void hide(List<SQSMessage> messages, long delayMillis) {
        int seconds = Math.toIntExact((delayMillis + 999) / 1000);
        forEach(messages, "A retry will wait for the queue's default visibility timeout.", left -> {
            List<ChangeMessageVisibilityBatchRequestEntry> entries = left.stream()
                    .map(message -> ChangeMessageVisibilityBatchRequestEntry.builder()
                            .id(message.getMessageId())
                            .receiptHandle(message.getReceiptHandle())
                            .visibilityTimeout(seconds)
                            .build())
                    .toList();
            return sqs().changeMessageVisibilityBatch(
                            request -> request.queueUrl(stack.name(queue)).entries(entries))
                    .failed();
        });
    }

    /** Frees a group's next messages while another subscriber hangs. Lambda's own deletion, later, is harmless. */
    private void delete(List<SQSMessage> messages) {
        forEach(messages, "Finished messages will be deleted only when their batch ends.", left -> {
            List<DeleteMessageBatchRequestEntry> entries = left.stream()
                    .map(message -> DeleteMessageBatchRequestEntry.builder()
                            .id(message.getMessageId())
                            .receiptHandle(message.getReceiptHandle())
                            .build())
                    .toList();
            return sqs().deleteMessageBatch(
                            request -> request.queueUrl(stack.name(queue)).entries(entries))
                    .failed();
        });
    }

    /** A batch call can fail in part and still succeed, so it is made again for the entries that failed. */
    private void forEach(
            List<SQSMessage> messages,
            String otherwise,
            Function<List<SQSMessage>, List<BatchResultErrorEntry>> batchCall) {
        UnaryOperator<List<SQSMessage>> attempt = left -> {
            List<String> failedIds = batchCall.apply(left).stream()
                    .map(BatchResultErrorEntry::id)
                    .toList();
            return left.stream()
                    .filter(message -> failedIds.contains(message.getMessageId()))
                    .toList();
        };
        succeeds(otherwise, () -> {
            List<SQSMessage> left = Backoff.drain(ServiceClock.SYSTEM, messages, attempt);
            if (!left.isEmpty()) {
                throw new StoreUnavailableException("SQS kept turning away " + left.size() + " entries.");
            }
            return left;
        });
    }

    private boolean succeeds(String otherwise, Supplier<?> call) {
        try {
            Calls.orUnavailable(call);
            return true;
        } catch (StoreUnavailableException e) {
            telemetry.warn(otherwise, e);
            return false;
        }
    }

    private SqsClient sqs() {
        return stack.clients().sqs();
    }

    private static boolean endsSoon(CountDownLatch running) {
        try {
            return running.await(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true;
        }
    }

    private static String groupOf(SQSMessage message) {
        return message.getAttributes().getOrDefault("MessageGroupId", "");
    }
}
