package dev.fenceline.aws.lambda;

import static dev.fenceline.service.testing.Samples.NOWHERE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.store.S3BlobStore;
import dev.fenceline.aws.testing.CallLog;
import dev.fenceline.aws.testing.Events;
import dev.fenceline.aws.testing.Faults;
import dev.fenceline.aws.testing.InProcessFunction;
import dev.fenceline.aws.testing.Invoker;
import dev.fenceline.aws.testing.Pipeline;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.Backend;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.stores.ParkedKind;
import dev.fenceline.service.testing.Samples;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.eventbridge.model.DescribeEventBusRequest;
import software.amazon.awssdk.services.kinesis.model.PutRecordsRequest;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageRequest;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageResponse;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequest;

/** The flows with outages, repeats and races, through handlers in this JVM whose calls can be seen and refused. */
abstract class FaultyFlow extends TimedFlow {
    final CallLog calls = new CallLog();
    final Faults faults = new Faults();

    @Override
    Pipeline startPipeline() {
        return new Pipeline(
                stack,
                function -> new InProcessFunction(stack, function, calls.recorder(function.name()), faults),
                name -> stack.emulator().clients(calls.recorder(name)));
    }

    @Test
    void aReplayedBatchPublishesNothingNew() {
        saveFence("yard", 0, "");
        visit("bus", 0, NOWHERE, 0);
        JsonNode pings = Events.batch(pipeline.pings.take());
        pipeline.function("Evaluate").invoke(pings);
        pipeline.function("Evaluate").invoke(pings);
        List<JsonNode> outboxes = pipeline.outboxes.take();
        pipeline.function("Dispatch").invoke(Events.batch(outboxes));
        pipeline.drain();
        pipeline.function("Dispatch").invoke(Events.batch(outboxes));

        assertThat(outboxes).hasSize(1);
        assertThat(awaitWebhooks(3)).containsExactly("enter bus yard", "exit bus yard", "enter bus yard");
        assertThat(items("/events")).hasSize(3);
        assertThat(call("GET", "/assets/bus", "").get("late_pings").asInt()).isZero();
    }

    @Test
    void ofTwoRacingEvaluatorsOnlyOnePublishes() {
        saveFence("yard", 0, "");
        visit("bus", NOWHERE);
        pipeline.drain();
        visit("bus", 0);
        JsonNode pings = Events.batch(pipeline.pings.take());
        var overtaken = new AtomicBoolean();

        try (Invoker rival = new InProcessFunction(stack, stack.deployment().function("Evaluate"))) {
            // The rival runs between this one's read and its write.
            faults.before(PutItemRequest.class, write -> {
                if (!overtaken.getAndSet(true)) {
                    rival.invoke(pings);
                }
            });
            assertThat(pipeline.function("Evaluate").invoke(pings).get("batchItemFailures"))
                    .isEmpty();
        }

        assertThat(overtaken).isTrue();
        List<JsonNode> outboxes = pipeline.outboxes.take();
        assertThat(outboxes).hasSize(1);
        pipeline.function("Dispatch").invoke(Events.batch(outboxes));
        assertThat(awaitWebhooks(1)).containsExactly("enter bus yard");
    }

    @Test
    void dispatchDeletesWhatItWroteWhileAnErasureOvertookIt() {
        saveFence("yard", 0, "");
        visit("bus", 0);
        pipeline.pings.deliver(pipeline.function("Evaluate")::invoke);
        JsonNode enter = Events.batch(pipeline.outboxes.take());
        call("DELETE", "/assets/bus?erase=true", "");
        // The rows go at the tick which dispatch sends for the removal.
        pipeline.pings.deliver(pipeline.function("Evaluate")::invoke);
        pipeline.outboxes.deliver(pipeline.function("Dispatch")::invoke);
        JsonNode erasure = Events.batch(pipeline.pings.take());

        try (Invoker evaluator = new InProcessFunction(stack, stack.deployment().function("Evaluate"))) {
            var overtaken = new AtomicBoolean();
            faults.before(PutItemRequest.class, put -> {
                synchronized (overtaken) {
                    if (put.tableName().equals(stack.name(Resource.EVENTS_TABLE)) && !overtaken.getAndSet(true)) {
                        evaluator.invoke(erasure);
                    }
                }
            });
            pipeline.function("Dispatch").invoke(enter);
        }

        assertThat(items("/deliveries")).isEmpty();
        assertThat(items("/events")).isEmpty();
        pipeline.drain();
        assertThat(received()).isEmpty();
    }

    @Test
    void aRepeatedDispatchThatOvertakesAnErasureTakesTheDeliveryWithItsEvent() {
        saveFence("yard", 0, "");
        visit("bus", 0);
        pipeline.pings.deliver(pipeline.function("Evaluate")::invoke);
        JsonNode enter = Events.batch(pipeline.outboxes.take());
        pipeline.function("Dispatch").invoke(enter);
        pipeline.drain();
        call("DELETE", "/assets/bus?erase=true", "");
        pipeline.pings.deliver(pipeline.function("Evaluate")::invoke);
        pipeline.outboxes.deliver(pipeline.function("Dispatch")::invoke);
        JsonNode erasure = Events.batch(pipeline.pings.take());
        faults.refuse(DeleteItemRequest.class, request -> true);
        pipeline.function("Evaluate").invoke(erasure);
        faults.clear();
        assertThat(items("/deliveries")).isNotEmpty();

        pipeline.function("Dispatch").invoke(enter);

        assertThat(items("/deliveries")).isEmpty();
        assertThat(items("/events")).isEmpty();
        pipeline.function("Evaluate").invoke(erasure);
    }

    @Test
    void aThrottledOwnersOutboxesAreHeldAndFollowInOrder() {
        saveFence("yard", 0, "");
        faults.throttle(PutItemRequest.class, put -> put.tableName().equals(stack.name(Resource.EVENTS_TABLE)));
        for (int plot : List.of(0, NOWHERE)) {
            visit("bus", plot);
            pipeline.pings.deliver(pipeline.function("Evaluate")::invoke);
            assertThat(pipeline.function("Dispatch")
                            .invoke(Events.batch(pipeline.outboxes.take()))
                            .get("batchItemFailures"))
                    .isEmpty();
        }
        faults.clear();
        pipeline.drain();
        assertThat(received()).isEmpty();

        pipeline.function("Dispatch").invoke(Events.batch(List.of()));

        assertThat(awaitWebhooks(2)).containsExactly("enter bus yard", "exit bus yard");
    }

    @Test
    void aThrottledCheckOfTheBusCostsNoAttempt() {
        saveFence("yard", 0, "");
        stack.clock().skip(Duration.ofMinutes(1));
        faults.throttle(DescribeEventBusRequest.class, request -> true);
        visit("bus", 0);
        awaitWebhooks(1);
        String onTheBus = "/deliveries?subscription_id=eventbridge&status=";
        assertThat(items(onTheBus + "pending")).as("only its message holds it").isEmpty();

        faults.clear();
        runUntil(() -> !items(onTheBus + "delivered").isEmpty());

        assertThat(items(onTheBus + "delivered").findValuesAsText("status_code"))
                .containsExactly("200");
    }

    @Test
    void aCorrectionWaitsWhileAFailedBatchMayHoldItsAssetsOutbox() {
        saveFence("yard", 0, "");
        call("PATCH", "/assets/bus", "{'max_speed_kph':0}");
        long insideMillis = pingTimeMillis + Duration.ofMinutes(20).toMillis();
        visit("bus", NOWHERE, 0, NOWHERE);
        pipeline.pings.deliver(pipeline.function("Evaluate")::invoke);
        JsonNode failed = Events.batch(pipeline.outboxes.take());
        BlobStore failedBatches = new S3BlobStore(stack.access(), Resource.FAILED_BATCH_BUCKET);
        failedBatches.put(S3BlobStore.FAILED_BATCH_PREFIX + owner, Json.bytes(failed));

        call("POST", "/locations", Samples.updates(Samples.ping("bus", 0, insideMillis - 60_000)));
        sweepAfterAMinute();
        sweepAfterAMinute();
        assertThat(received()).isEmpty();

        pipeline.function("Dispatch").invoke(failed);
        failedBatches.delete(S3BlobStore.FAILED_BATCH_PREFIX + owner);
        sweepAfterAMinute();

        assertThat(awaitWebhooks(3)).containsExactly("enter bus yard", "exit bus yard", "correction bus yard");
        assertThat(items("/visits").findValuesAsText("duration_seconds")).containsExactly("660");
    }

    @Test
    void theSweepCollectsTheSegmentOfAnEditThatCrashed() {
        saveFence("yard", 0, "");
        String segments = "fences/" + Ids.derive(owner) + "/";
        List<String> published = stack.backend().blobs().list(segments);
        faults.refuse(PutItemRequest.class, put -> put.item().get("sk").s().equals("head"));
        pipeline.call(key, "POST", "/fences", Samples.fence("depot", 1, ""));
        faults.clear();
        assertThat(stack.backend().blobs().list(segments)).hasSizeGreaterThan(published.size());

        stack.clock().skip(Duration.ofHours(1));
        sweepAfterAMinute();
        sweepAfterAMinute();

        assertThat(stack.backend().blobs().list(segments)).isEqualTo(published);
    }

    @Test
    void anOutageAtEachStageOnlyDelays() {
        saveFence("yard", 0, "");
        faults.refuse(PutRecordsRequest.class, request -> true);
        assertThat(pipeline.call(key, "POST", "/locations", Samples.updates(Samples.ping("bus", 0, 1_700_000_000_000L)))
                        .status())
                .isEqualTo(503);

        faults.refuse(PutItemRequest.class, request -> true);
        visit("bus", 0, NOWHERE);
        pipeline.step();
        faults.refuse(SendMessageBatchRequest.class, request -> true);
        pipeline.step();
        assertThat(received()).isEmpty();
        faults.clear();

        assertThat(awaitWebhooks(2)).containsExactly("enter bus yard", "exit bus yard");
    }

    @Test
    void anOutageThatOutlastsAMappingLeavesItsRecordsInTheFailedBatchBucket() {
        saveFence("yard", 0, "");
        visit("bus", 0);
        pipeline.pings.deliver(pipeline.function("Evaluate")::invoke);
        visit("van", 0);
        faults.refuse(PutItemRequest.class, request -> true);
        pipeline.step();

        stack.clock().skip(Duration.ofHours(23));
        pipeline.drain();

        BlobStore failedBatches = new S3BlobStore(stack.access(), Resource.FAILED_BATCH_BUCKET);
        List<String> names = failedBatches.list(S3BlobStore.FAILED_BATCH_PREFIX);
        assertThat(names)
                .map(name -> new String(failedBatches.get(name).orElseThrow(), UTF_8))
                .anyMatch(document -> document.contains("aws:kinesis"))
                .anyMatch(document -> document.contains("aws:dynamodb"));
        assertThat(received()).isEmpty();
        names.forEach(failedBatches::delete);
    }

    @Test
    void pingsParkedForAMissingCatalogueComeBackByRedrive() {
        saveFence("yard", 0, "");
        Backend backend = stack.backend();
        String segment = calls.calls().stream()
                .filter(call -> call.operation().equals("PutObject"))
                .reduce((earlier, later) -> later)
                .flatMap(call -> call.request().getValueForField("Key", String.class))
                .orElseThrow();
        byte[] content = backend.blobs().get(segment).orElseThrow();
        backend.blobs().delete(segment);
        visit("bus", 0, NOWHERE);
        pipeline.drain();
        assertThat(received()).isEmpty();

        backend.blobs().put(segment, content);
        assertThat(direct.redrive().run().redriven()).isEqualTo(2);

        assertThat(awaitWebhooks(2)).containsExactly("enter bus yard", "exit bus yard");
    }

    @Test
    void aBrokenOutboxOrMessageIsParked() {
        Backend backend = stack.backend();
        backend.queue().enqueue(List.of(new DeliveryQueue.Message(owner, owner, owner, "not a ticket")));
        stack.emulator()
                .clients()
                .dynamo()
                .putItem(request -> request.tableName(stack.name(Resource.ASSETS_TABLE))
                        .item(Map.of(
                                "pk",
                                AttributeValue.fromS(RowKey.partitionOf(owner, "bus")),
                                "hasOutbox",
                                AttributeValue.fromS("y"),
                                "outbox",
                                AttributeValue.fromB(SdkBytes.fromUtf8String("junk")))));

        pipeline.drain();

        List<String> parked = backend.blobs().list("parked/");
        assertThat(parked)
                .map(name -> new String(backend.blobs().get(name).orElseThrow(), UTF_8))
                .containsExactly("not a ticket", "junk");
        assertThat(parked.get(1)).startsWith(ParkedKind.OUTBOX.prefix());
        parked.forEach(backend.blobs()::delete);
    }

    @Test
    void whatNoSenderTakesForAWeekIsListedAsFailedAndCanBeReplayed() {
        saveFence("yard", 0, "");
        visit("bus", 0, NOWHERE);
        pipeline.pings.deliver(pipeline.function("Evaluate")::invoke);
        pipeline.outboxes.deliver(pipeline.function("Dispatch")::invoke);
        stack.emulator()
                .clients()
                .sqs()
                .sendMessage(request -> request.queueUrl(stack.name(Resource.DEAD_LETTER_QUEUE))
                        .messageGroupId(owner)
                        .messageDeduplicationId(owner)
                        .messageBody("not a ticket"));

        sweepWithMessagesAged(StaleMessages.MAX_AGE.minusHours(1));
        assertThat(items("/deliveries")).isEmpty();
        sweepWithMessagesAged(StaleMessages.MAX_AGE.plusHours(1));

        assertThat(items("/deliveries?status=failed"))
                .as("to the subscriber and to the bus")
                .hasSize(4);
        BlobStore blobs = stack.backend().blobs();
        assertThat(blobs.list("parked/")).hasSize(1).allSatisfy(blobs::delete);
        pipeline.drain();
        assertThat(received()).isEmpty();
        call("POST", "/subscriptions/" + subscription.get("id").asText() + "/replay", "");
        assertThat(awaitWebhooks(2)).containsExactly("enter bus yard", "exit bus yard");
    }

    private void sweepWithMessagesAged(Duration age) {
        stack.clock().skip(StaleMessages.LOOK_INTERVAL);
        String sentAt = Long.toString(stack.clock().nowMillis() - age.toMillis());
        faults.answer(ReceiveMessageRequest.class, (request, response) -> {
            var received = (ReceiveMessageResponse) response;
            return received.toBuilder()
                    .messages(received.messages().stream()
                            .map(message -> {
                                var attributes = new HashMap<>(message.attributesAsStrings());
                                attributes.put("SentTimestamp", sentAt);
                                return message.toBuilder()
                                        .attributesWithStrings(attributes)
                                        .build();
                            })
                            .toList())
                    .build();
        });
        pipeline.sweep();
        faults.clear();
    }

    @Test
    void whatTheQueueItselfDeadLettersIsMarkedFailed() {
        saveFence("yard", 0, "");
        visit("bus", 0);
        pipeline.pings.deliver(pipeline.function("Evaluate")::invoke);
        pipeline.outboxes.deliver(pipeline.function("Dispatch")::invoke);
        // As the redrive policy would.
        pipeline.deliveries.deliver(event -> {
            stack.emulator()
                    .clients()
                    .sqs()
                    .sendMessage(request -> request.queueUrl(stack.name(Resource.DEAD_LETTER_QUEUE))
                            .messageGroupId(owner)
                            .messageDeduplicationId(owner)
                            .messageBody(event.at("/Records/0/body").asText()));
            return event;
        });

        pipeline.deadLetters.deliver(event -> {
            faults.refuse(QueryRequest.class, request -> true);
            assertThat(pipeline.function("Send").invoke(event).get("batchItemFailures"))
                    .as("kept while the store is away")
                    .hasSize(1);
            faults.clear();
            return pipeline.function("Send").invoke(event);
        });

        JsonNode failed = items("/deliveries?status=failed");
        assertThat(failed.findValuesAsText("error")).containsExactly("The queue gave up on it.");
        assertThat(received()).isEmpty();

        // The replay is queued, but cut short before it reopens the delivery: the sender does that.
        faults.refuse(
                PutItemRequest.class, request -> request.tableName().equals(stack.name(Resource.DELIVERIES_TABLE)));
        pipeline.call(key, "POST", "/deliveries/" + failed.at("/0/id").asText() + "/replay", "");
        faults.clear();
        assertThat(awaitWebhooks(1)).containsExactly("enter bus yard");
    }
}
