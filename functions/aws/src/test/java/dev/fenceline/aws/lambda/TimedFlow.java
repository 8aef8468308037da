package dev.fenceline.aws.lambda;

import static dev.fenceline.service.testing.Samples.NOWHERE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.store.AssetItemFormat;
import dev.fenceline.aws.testing.Events;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.testing.Samples;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/** The flows that wait for the clock, which only handlers in this JVM can skip. */
abstract class TimedFlow extends WholeFlow {
    /** Too near the first plot for any move to be a jump. */
    static final int NEXT_DOOR = 1;

    /** The second retry is too far off to wait in the queue. */
    @Override
    Map<String, String> parameters() {
        String bus = Ids.random("bus-");
        emulator().clients().eventBridge().createEventBus(request -> request.name(bus));
        return Map.of("AllowPrivateWebhooks", "true", "RetrySeconds", "1,90", "EventBusName", bus);
    }

    @Override
    void hurryRetries() {
        sweepAfterAMinute();
    }

    @Test
    void aBacklogCorrectsTheVisits() {
        saveFence("yard", 0, "");
        // More than an item holds, so that the correction reads sealed track.
        List<String> track = IntStream.range(0, 400)
                .mapToObj(
                        n -> Samples.ping("bus", n >= 200 && n < 210 ? 0 : NEXT_DOOR, 1_700_000_000_000L + n * 10_007L))
                .toList();
        send(track.subList(0, 195));
        send(track.subList(215, 400));
        pipeline.drain();

        send(track.subList(195, 215));
        pipeline.drain();
        assertThat(call("GET", "/assets/bus", "").get("settled").asBoolean()).isFalse();
        sweepAfterAMinute();

        assertThat(awaitWebhooks(1)).containsExactly("correction bus yard");
        JsonNode correction = subscriber.accepted().get(0).event();
        assertThat(correction.get("before").isNull()).isTrue();
        assertThat(items("/visits")).containsExactly(correction.get("after"));
        assertThat(correction.at("/after/duration_seconds").asDouble()).isBetween(100.0, 100.1);
        assertThat(call("GET", "/assets/bus", "").get("settled").asBoolean()).isTrue();
        assertThat(items("/assets/bus/track?limit=1000")).hasSize(400);

        // One more, from the middle of the visit and outside the yard, splits it.
        send(List.of(Samples.ping("bus", NEXT_DOOR, 1_700_000_000_000L + 205 * 10_007L + 5_000)));
        sweepAfterAMinute();
        assertThat(items("/visits?asset_id=bus")).hasSize(2);
    }

    @Test
    void anErasureLeavesNothingInAnyTable() {
        saveFence("yard", 0, "");
        call("PATCH", "/assets/erased-bus", "{'name':'Night bus','tags':['night']}");
        send(IntStream.range(0, 300)
                .mapToObj(
                        n -> Samples.ping("erased-bus", n / 100 == 1 ? NEXT_DOOR : 0, 1_700_000_000_000L + n * 10_007L))
                .toList());
        visit("other", 0);
        awaitWebhooks(4);
        subscriber.answer(event -> 500);
        send(List.of(
                Samples.ping("erased-bus", NOWHERE, 1_700_010_000_000L),
                Samples.ping("erased-bus", 0, 1_700_020_000_000L)));
        runUntil(() -> !items("/deliveries?status=pending").isEmpty() && queueIsEmpty());
        // An outbox that is still on its way must not bring anything back.
        send(List.of(
                Samples.ping("erased-bus", NOWHERE, 1_700_030_000_000L),
                Samples.ping("erased-bus", 0, 1_700_040_000_000L)));
        pipeline.pings.deliver(pipeline.function("Evaluate")::invoke);
        JsonNode overtaken = Events.batch(pipeline.outboxes.take());
        assertThat(rowsNaming("erased-bus")).containsKeys(Table.TRACKS, Table.VISITS, Table.EVENTS, Table.DELIVERIES);

        call("DELETE", "/assets/erased-bus?erase=true", "");
        sweepAfterAMinute();
        pipeline.function("Dispatch").invoke(overtaken);
        sweepAfterAMinute();

        assertThat(pipeline.call(key, "GET", "/assets/erased-bus", "").status()).isEqualTo(404);
        for (String list : List.of("/events", "/visits", "/deliveries", "/fences/yard/assets")) {
            assertThat(items(list).findValuesAsText("asset_id")).as(list).containsOnly("other");
        }
        assertThat(rowsNaming("erased-bus"))
                .as("only the marks of the erasure, dispatch's last receipt, and who changed and erased it")
                .isEqualTo(Map.of(Table.VISITS, 2L, Table.PROFILES, 1L, Table.AUDIT, 2L));
        assertThat(rowsNaming("Night bus")).isEmpty();
        assertThat(received()).hasSize(4);
    }

    @Test
    void aStateTooLargeForItsItemGoesToTheBucketUntilItIsErased() {
        var random = new Random(1);
        // Ids of random four-byte characters, which do not deflate.
        call(
                "POST",
                "/fences",
                Samples.collection(Stream.generate(() ->
                                new String(random.ints(128, 0x20000, 0xF0000).toArray(), 0, 128))
                        .limit(700)
                        .map(id -> Samples.fence(id, 0, ""))));
        visit("bus", 0);
        pipeline.pings.deliver(pipeline.function("Evaluate")::invoke);
        // Dispatching so many enters would only take long.
        pipeline.outboxes.take();
        BlobStore blobs = stack.backend().blobs();
        List<String> states = blobs.list("states/");
        assertThat(states).hasSize(1);
        assertThat(call("GET", "/assets/bus", "").get("fences")).hasSize(700);

        // As a writer that crashed long ago would have left it.
        blobs.put("states/1-stray", blobs.get(states.get(0)).orElseThrow());
        sweepAfterAMinute();
        assertThat(blobs.list("states/")).hasSize(1).doesNotContain("states/1-stray");

        call("DELETE", "/assets/bus?erase=true", "");
        sweepAfterAMinute();
        assertThat(blobs.list("states/")).isEmpty();
    }

    @Test
    void theSweepPublishesAMissedVisitAndThenDeletesItsFence() {
        Instant end = Instant.ofEpochMilli(stack.clock().nowMillis()).plusSeconds(90);
        saveFence(
                "stop",
                0,
                "'assets':['bus'],'expect_visit':true,'active_until':'" + end + "','delete_at':'" + end.plusSeconds(60)
                        + "'");
        sweepAfterAMinute();
        assertThat(received()).isEmpty();

        for (int minute = 0; minute < 3; minute++) {
            sweepAfterAMinute();
        }

        assertThat(received()).containsExactly("missed bus stop");
        assertThat(items("/fences")).isEmpty();
    }

    @Test
    void anEditWakesTheAssetsInside() {
        saveFence("yard", 0, "");
        visit("bus", 0);
        awaitWebhooks(1);

        saveFence("yard", 0, "'active_until':'" + Instant.ofEpochMilli(pingTimeMillis + 30_000) + "'");
        sweepAfterAMinute();
        sweepAfterAMinute();

        assertThat(received()).containsExactly("enter bus yard", "exit bus yard");
    }

    @Test
    void anEditUnderAParkedAssetIsBackdatedAndUndone() {
        // So many assets that the revision is too large for its row, and goes to the bucket.
        String crew = IntStream.range(0, 400)
                .mapToObj(n -> "'" + Ids.random("van-") + "'")
                .collect(Collectors.joining(",", "'assets':['bus',", "]"));
        BlobStore blobs = stack.backend().blobs();
        String formerBlobs = "fences/" + Ids.derive(owner) + "-former/";
        saveFence("yard", 0, crew);
        pingTimeMillis = stack.clock().nowMillis() - Duration.ofMinutes(40).toMillis();
        Instant beforeArrival = Instant.ofEpochMilli(pingTimeMillis);
        visit("bus", 0, 0);
        sweepAfterAMinute();
        JsonNode fencesBefore = items("/fences");
        String arrival = items("/visits").at("/0/arrival").asText();
        Instant beforeEdit = Instant.ofEpochMilli(stack.clock().nowMillis());
        sweepAfterAMinute();

        saveFence("yard", NEXT_DOOR, "");
        sweepAfterAMinute();
        assertThat(received()).containsExactly("enter bus yard", "exit bus yard");
        assertThat(items("/events").findValuesAsText("reason")).endsWith("fence_changed");
        assertThat(blobs.list(formerBlobs)).hasSize(1);

        call("POST", "/fences?effective_from=" + beforeArrival, Samples.fence("yard", NEXT_DOOR, ""));
        sweepUntilSettled("yard");
        assertThat(received()).hasSize(3).endsWith("correction bus yard");
        assertThat(items("/visits")).isEmpty();

        // By then the sweep has looked for blobs to collect.
        stack.clock().skip(Duration.ofMinutes(20));
        sweepAfterAMinute();
        JsonNode revisions = items("/fences/yard/revisions");
        assertThat(revisions).map(revision -> revision.get("revision").asInt()).containsExactly(3, 2, 1);
        assertThat(revisions.at("/2/feature/properties/assets")).hasSize(401);
        assertThat(items("/fences?as_of=" + beforeEdit).findValues("geometry"))
                .isEqualTo(fencesBefore.findValues("geometry"))
                .isNotEqualTo(items("/fences").findValues("geometry"));

        JsonNode restored = call("POST", "/fences/restore", "{'to':'" + beforeEdit + "'}");
        sweepUntilSettled("yard");
        assertThat(restored.at("/items/0/voided")).map(JsonNode::asInt).containsExactlyInAnyOrder(2, 3);
        assertThat(items("/visits")).singleElement().satisfies(visit -> {
            assertThat(visit.required("arrival").asText()).isEqualTo(arrival);
            assertThat(visit.required("departure").isNull()).isTrue();
        });
        assertThat(items("/fences/yard/assets").findValuesAsText("asset_id")).containsExactly("bus");
    }

    @Test
    void aReportWithNoFixCountsAsHeardAndMovesNothing() {
        saveFence("yard", 0, "");
        visit("bus", 0);
        sweepAfterAMinute();
        JsonNode before = call("GET", "/assets/bus", "");

        assertThat(pipeline.http("GET", "/osmand/" + key + "?id=bus&lat=0&lon=0", Map.of(), new byte[0])
                        .status())
                .isEqualTo(200);
        pipeline.drain();

        JsonNode after = call("GET", "/assets/bus", "");
        assertThat(Instant.parse(after.get("last_seen_at").asText()))
                .isAfterOrEqualTo(
                        Instant.parse(before.get("last_seen_at").asText()).plusSeconds(60));
        assertThat(after.required("position")).isEqualTo(before.required("position"));
        assertThat(items("/assets/bus/track")).hasSize(1);
        assertThat(received()).containsExactly("enter bus yard");
    }

    @Test
    void laterRetriesWaitOutsideTheQueueAndResumeInOrder() {
        saveFence("yard", 0, "");
        subscriber.answer(event -> 500);
        visit("bus", 0, NOWHERE, 0);
        runUntil(() -> !items("/deliveries?status=pending").isEmpty() && queueIsEmpty());

        subscriber.answer(event -> 204);
        sweepAfterAMinute();
        sweepAfterAMinute();

        assertThat(awaitWebhooks(3)).containsExactly("enter bus yard", "exit bus yard", "enter bus yard");
    }

    boolean queueIsEmpty() {
        Map<String, String> counts = stack.emulator()
                .clients()
                .sqs()
                .getQueueAttributes(request ->
                        request.queueUrl(stack.name(Resource.DELIVERY_QUEUE)).attributeNamesWithStrings("All"))
                .attributesAsStrings();
        return Stream.of("", "NotVisible")
                .allMatch(
                        kind -> counts.get("ApproximateNumberOfMessages" + kind).equals("0"));
    }

    private void send(List<String> pings) {
        call("POST", "/locations", Samples.updates(pings.toArray(String[]::new)));
    }

    private void sweepUntilSettled(String fenceId) {
        runUntil(() -> {
            sweepAfterAMinute();
            return items("/fences/" + fenceId + "/revisions").at("/0/settled").asBoolean();
        });
    }

    void sweepAfterAMinute() {
        pipeline.drain();
        stack.clock().skip(Duration.ofMinutes(1));
        pipeline.sweep();
        pipeline.drain();
    }

    /** How many rows of each table have the text in their key or value. */
    private Map<Table, Long> rowsNaming(String text) {
        DynamoDbClient dynamo = stack.emulator().clients().dynamo();
        return Stream.of(Table.values())
                .flatMap(table ->
                        dynamo
                                .scanPaginator(request -> request.tableName(stack.name(Resource.of(table))))
                                .items()
                                .stream()
                                .filter(item -> (item.get("pk").s()
                                                + item.get("sk").s()
                                                + new String(
                                                        AssetItemFormat.unpackOutbox(item.get("val")
                                                                .b()
                                                                .asByteArray()),
                                                        UTF_8))
                                        .contains(text))
                                .map(item -> table))
                .collect(Collectors.groupingBy(table -> table, Collectors.counting()));
    }
}
