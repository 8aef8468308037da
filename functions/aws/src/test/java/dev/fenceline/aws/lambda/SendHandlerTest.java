package dev.fenceline.aws.lambda;

import static dev.fenceline.service.testing.Samples.NOWHERE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.testing.EmulatedStack;
import dev.fenceline.aws.testing.Faults;
import dev.fenceline.aws.testing.InProcessFunction;
import dev.fenceline.aws.testing.Pipeline;
import dev.fenceline.service.Service;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.sqs.model.ChangeMessageVisibilityBatchRequest;
import software.amazon.awssdk.services.sqs.model.ChangeMessageVisibilityBatchResponse;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequest;
import software.amazon.awssdk.services.sqs.model.SendMessageRequest;

/** One batch, in which assets "a" and "b" each have an enter and an exit. */
class SendHandlerTest extends FlowFixture {
    private final Faults faults = new Faults();

    /** The first retry waits in the queue, and the second outside it. */
    @Override
    Pipeline startPipeline() {
        stack = new EmulatedStack(emulator(), Map.of("AllowPrivateWebhooks", "true", "RetrySeconds", "1,600"));
        direct = new Service(stack.backend(), null);
        return new Pipeline(stack, function -> new InProcessFunction(stack, function, faults));
    }

    @BeforeEach
    void queueFourWebhooks() {
        saveFence("yard", 0, "");
        visit("a", 0, NOWHERE);
        visit("b", 0, NOWHERE);
        pipeline.pings.deliver(pipeline.function("Evaluate")::invoke);
        pipeline.outboxes.deliver(pipeline.function("Dispatch")::invoke);
    }

    @AfterEach
    void clearFaults() {
        faults.clear();
    }

    @Test
    void aRetryHoldsBackItsOwnGroupForItsOwnDelay() {
        var refusedOnce = new AtomicBoolean();
        subscriber.answer(event -> isOf("a", event) && !refusedOnce.getAndSet(true) ? 500 : 204);
        List<Integer> hiddenSeconds = new CopyOnWriteArrayList<>();
        faults.before(
                ChangeMessageVisibilityBatchRequest.class,
                request -> request.entries().forEach(entry -> hiddenSeconds.add(entry.visibilityTimeout())));

        assertThat(keptOfOneBatch(60_000)).isEqualTo(2);

        assertThat(received()).containsExactly("enter b yard", "exit b yard");
        assertThat(hiddenSeconds).hasSize(2).allMatch(seconds -> seconds == 1 || seconds == 2);
        assertThat(awaitWebhooks(4)).endsWith("enter a yard", "exit a yard");
    }

    @Test
    void entriesThatSqsTurnsAwayAreOfferedAgain() {
        var refusedOnce = new AtomicBoolean();
        subscriber.answer(event -> isOf("a", event) && !refusedOnce.getAndSet(true) ? 500 : 204);
        List<List<String>> offered = new CopyOnWriteArrayList<>();
        faults.answer(ChangeMessageVisibilityBatchRequest.class, (request, response) -> {
            offered.add(request.entries().stream().map(entry -> entry.id()).toList());
            return offered.size() > 1
                    ? response
                    : ChangeMessageVisibilityBatchResponse.builder()
                            .failed(entry -> entry.id(offered.get(0).get(0)).code("InternalError"))
                            .build();
        });

        assertThat(keptOfOneBatch(60_000)).isEqualTo(2);

        assertThat(offered).hasSize(2);
        assertThat(offered.get(1)).containsExactly(offered.get(0).get(0));
        assertThat(awaitWebhooks(4)).hasSize(4);
    }

    @Test
    void aBacklogLeavesTheQueueAndTheSweepResumesItInOrder() {
        subscriber.answer(event -> isOf("a", event) ? 503 : 204);
        runUntil(() ->
                items("/deliveries?status=pending").findValues("status_code").size() == 2);

        assertThat(messagesInTheQueue()).isZero();
        subscriber.answer(event -> 204);
        call("POST", "/subscriptions/" + subscription.get("id").asText() + "/replay", "");
        pipeline.sweep();
        assertThat(awaitWebhooks(4)).endsWith("enter a yard", "exit a yard");
    }

    @Test
    void aHangingGroupKeepsNoOtherInTheQueue() {
        var othersDeleted = new CompletableFuture<Integer>();
        faults.before(
                DeleteMessageBatchRequest.class,
                request -> othersDeleted.complete(request.entries().size()));
        subscriber.answer(event -> {
            if (isOf("a", event)) {
                othersDeleted.copy().completeOnTimeout(0, 1, TimeUnit.MINUTES).join();
            }
            return 204;
        });

        assertThat(keptOfOneBatch(60_000)).isZero();

        assertThat(othersDeleted).isCompletedWithValue(2);
        assertThat(received()).containsExactly("enter b yard", "exit b yard", "enter a yard", "exit a yard");
    }

    @Test
    void withTooLittleTimeLeftNothingIsDialledAndAllComesBack() {
        assertThat(keptOfOneBatch(FifoBatch.TIME_PER_MESSAGE.toMillis() - 1)).isEqualTo(4);

        assertThat(received()).isEmpty();
        assertThat(awaitWebhooks(4)).hasSize(4);
    }

    @Test
    void aFailedDeliveryStaysQueuedUntilItIsInTheDeadLetterQueue() {
        call("PATCH", "/subscriptions/" + subscription.get("id").asText(), "{'active':false}");
        faults.refuse(SendMessageRequest.class, request -> true);
        assertThat(keptOfOneBatch(60_000)).isEqualTo(4);

        List<String> deadLetters = new CopyOnWriteArrayList<>();
        faults.before(SendMessageRequest.class, request -> deadLetters.add(request.messageBody()));
        runUntil(() -> deadLetters.size() == 4);
        assertThat(items("/deliveries?status=failed")).hasSize(4);
    }

    @Test
    void aChatGetsTheBatchsGroupsInOneRequestAndTheNextASecondLater() {
        List<Long> timesMillis = new CopyOnWriteArrayList<>();
        subscriber.answer(message -> {
            timesMillis.add(System.currentTimeMillis());
            return 200;
        });
        call("PATCH", "/subscriptions/" + subscription.get("id").asText(), "{'format':'slack'}");

        runUntil(() -> subscriber.accepted().size() == 1);
        visit("c", 0);
        runUntil(() -> subscriber.accepted().size() == 2 && messagesInTheQueue() == 0);

        assertThat(subscriber
                        .accepted()
                        .get(0)
                        .event()
                        .get("text")
                        .asText()
                        .lines()
                        .map(line -> line.substring(0, 6)))
                .containsExactlyInAnyOrder("a ente", "a left", "b ente", "b left")
                .containsSubsequence("a ente", "a left")
                .containsSubsequence("b ente", "b left");
        assertThat(timesMillis.get(1) - timesMillis.get(0)).isGreaterThanOrEqualTo(1_000);
        assertThat(items("/deliveries?status=delivered")).hasSize(5);
    }

    private int keptOfOneBatch(long remainingMillis) {
        List<JsonNode> responses = new CopyOnWriteArrayList<>();
        pipeline.deliveries.deliver(event -> {
            assertThat(event.get("Records")).hasSize(4);
            responses.add(((InProcessFunction) pipeline.function("Send")).invoke(event, remainingMillis));
            return responses.get(0);
        });
        return responses.get(0).get("batchItemFailures").size();
    }

    private int messagesInTheQueue() {
        return stack
                .access()
                .clients()
                .sqs()
                .getQueueAttributes(request -> request.queueUrl(stack.name(Resource.DELIVERY_QUEUE))
                        .attributeNamesWithStrings(
                                "ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"))
                .attributes()
                .values()
                .stream()
                .mapToInt(Integer::parseInt)
                .sum();
    }

    private static boolean isOf(String asset, JsonNode event) {
        return event.get("asset_id").asText().equals(asset);
    }
}
