package dev.fenceline.aws.lambda;

import static dev.fenceline.service.testing.Samples.NOWHERE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.store.StackDowntime;
import dev.fenceline.aws.testing.CallLog;
import dev.fenceline.aws.testing.DeployedFunction;
import dev.fenceline.aws.testing.Events;
import dev.fenceline.aws.testing.InProcessFunction;
import dev.fenceline.aws.testing.ItemSize;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.testing.Samples;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.eventbridge.model.PutEventsRequest;

/** The whole flow in process, where every call is held against the function's policy. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PipelineTest extends FaultyFlow {
    private int callsChecked;

    @AfterEach
    void everyCallIsAllowedByItsFunctionsPolicy() {
        faults.clear();
        List<CallLog.Call> all = calls.calls();
        List<CallLog.Call> ofThisTest = all.subList(callsChecked, all.size());
        callsChecked = all.size();
        assertThat(new PolicyCheck(stack, ofThisTest).denied()).isEmpty();
    }

    @Test
    void anOrdinaryPingCostsTwoReadsAndOneSmallWriteAndInvokesNoDispatch() {
        // So that the next reading of the downtime is not due within this test.
        stack.clock().skip(StackDowntime.MAX_STALENESS);
        saveFence("yard", 0, "");
        visit("bus", 0);
        awaitWebhooks(1);
        visit("bus", 0);
        JsonNode pings = Events.batch(pipeline.pings.take());
        int before = calls.calls().size();

        pipeline.function("Evaluate").invoke(pings);

        List<CallLog.Call> made = calls.calls().subList(before, calls.calls().size());
        assertThat(made).map(CallLog.Call::operation).containsExactly("BatchGetItem", "GetItem", "PutItem");
        assertThat(Events.item(((PutItemRequest) made.get(2).request()).item()).toString())
                .hasSizeLessThan(1024);
        assertThat(pipeline.outboxes.take()).isEmpty();
    }

    @Test
    void aGrowingTrackKeepsItsItemWithinOneWriteUnit() {
        saveFence("yard", 0, "");
        var random = new Random(1);
        int before = calls.calls().size();

        for (int request = 0; request < 25; request++) {
            call(
                    "POST",
                    "/locations",
                    Samples.updates(Stream.generate(() -> String.format(
                                    Locale.ROOT,
                                    "{'asset_id':'bus','lat':%.6f,'lng':%.6f,'ts':%d}",
                                    48 + random.nextDouble(0.001),
                                    9 + random.nextDouble(0.001),
                                    pingTimeMillis += 10_000))
                            .limit(10)
                            .toArray(String[]::new)));
            pipeline.pings.deliver(pipeline.function("Evaluate")::invoke);
        }

        Map<String, List<Integer>> bytesByTable = calls.calls().stream()
                .skip(before)
                .flatMap(call -> call.request() instanceof PutItemRequest put ? Stream.of(put) : Stream.empty())
                .collect(Collectors.groupingBy(
                        PutItemRequest::tableName,
                        Collectors.mapping(put -> ItemSize.bytesOf(put.item()), Collectors.toList())));
        assertThat(bytesByTable.get(stack.name(Resource.ASSETS_TABLE)))
                .hasSizeGreaterThanOrEqualTo(25)
                .allMatch(bytes -> bytes <= 1024);
        assertThat(bytesByTable.get(stack.name(Resource.TRACKS_TABLE))).hasSizeBetween(1, 4);
    }

    @Test
    void anErasedDeliveryHandsItsTurnToOneThatCameAfterTheErasure() {
        saveFence("yard", 0, "");
        saveFence("dock", NEXT_DOOR, "");
        subscriber.answer(event -> 500);
        visit("bus", 0);
        runUntil(() -> items("/deliveries?status=pending").size() == 1 && queueIsEmpty());
        call("DELETE", "/assets/bus?erase=true", "");
        visit("bus", NEXT_DOOR);
        pipeline.pings.deliver(pipeline.function("Evaluate")::invoke);
        pipeline.outboxes.deliver(pipeline.function("Dispatch")::invoke);
        JsonNode erasure = Events.batch(pipeline.pings.take());
        runUntil(() -> items("/deliveries?status=pending").size() == 2 && queueIsEmpty());
        subscriber.answer(event -> 200);

        pipeline.function("Evaluate").invoke(erasure);

        assertThat(awaitWebhooks(1)).containsExactly("enter bus dock");
    }

    @Test
    void dispatchIgnoresWhatItsFilterShouldHaveKeptAway() {
        ObjectNode eviction = Json.MAPPER.createObjectNode().put("eventName", "REMOVE");
        eviction.putObject("dynamodb").put("SequenceNumber", "1");
        ObjectNode plainWrite = eviction.deepCopy().put("eventName", "MODIFY");
        plainWrite.withObject("/dynamodb").set("NewImage", Events.item(Map.of("pk", AttributeValue.fromS("a"))));
        int before = calls.calls().size();

        JsonNode response = pipeline.function("Dispatch").invoke(Events.batch(List.of(eviction, plainWrite)));

        assertThat(response.get("batchItemFailures")).isEmpty();
        assertThat(calls.calls()).hasSize(before);
    }

    @Test
    void everyFunctionIsInvokedWithinItsSnapshotsLife() {
        for (DeployedFunction function : stack.deployment().functions()) {
            JsonNode schedule = function.schedules().get(0);
            assertThat(schedule.get("ScheduleExpression").asText()).isIn("rate(1 minute)", "rate(1 day)");
            JsonNode target = schedule.at("/Targets/0");
            if (target.has("Input")) {
                int before = calls.calls().size();

                JsonNode response = pipeline.function(function.name())
                        .invoke(Json.parseObject(target.get("Input").asText().getBytes(UTF_8)));

                assertThat(response.path("statusCode").asInt()).isLessThan(500);
                assertThat(calls.calls().subList(before, calls.calls().size()))
                        .as(function.name())
                        .map(CallLog.Call::operation)
                        .isSubsetOf(function.name().equals("Dispatch") ? List.of("Query") : List.of());
            }
        }
    }

    @Test
    void theBusGetsWhatSubscribersGet() {
        saveFence("yard", 0, "");
        visit("bus", 0, NOWHERE);
        awaitWebhooks(2);

        assertThat(calls.calls().stream()
                        .flatMap(call -> call.request() instanceof PutEventsRequest put
                                ? put.entries().stream()
                                : Stream.empty())
                        .map(entry -> Json.parseObject(entry.detail().getBytes(UTF_8)))
                        .filter(detail -> detail.remove("owner").asText().equals(owner)))
                .map(JsonNode.class::cast)
                .containsExactlyElementsOf(items("/events"));
    }

    /** So that a route which is added later has its calls held against the policy too. */
    @Test
    void everyAdminRouteWorksWithTheFunctionsVariables() {
        saveFence("same", 0, "");
        visit("same", 0);
        awaitWebhooks(1);

        for (Route route : direct.adminApi().routes()) {
            String path = route.path().replaceAll("\\{\\w+}", "same");
            assertThat(pipeline.call(key, route.method().name(), path, "{}").status())
                    .as("%s %s", route.method(), path)
                    .isLessThan(500);
        }
        pipeline.drain();
    }

    /** Like the next, it judges the calls of all the tests above. */
    @Test
    @Order(Integer.MAX_VALUE - 1)
    void everyTableWhoseRowsExpireHasATimeToLive() {
        Set<String> expiring = calls.calls().stream()
                .flatMap(call -> call.request() instanceof PutItemRequest put
                                && put.item().containsKey("expires")
                        ? Stream.of(put.tableName())
                        : Stream.empty())
                .collect(Collectors.toSet());
        Map<String, JsonNode> tables = stack.deployment().resources("AWS::DynamoDB::Table");

        assertThat(Resource.values())
                .filteredOn(
                        resource -> tables.containsKey(resource.output()) && expiring.contains(stack.name(resource)))
                .isNotEmpty()
                .allSatisfy(resource -> assertThat(tables.get(resource.output()).path("TimeToLiveSpecification"))
                        .as(resource.output())
                        .hasToString("{\"AttributeName\":\"expires\",\"Enabled\":true}"));
    }

    /** Judges the calls of all the tests above, so it cannot run alone. */
    @Test
    @Order(Integer.MAX_VALUE)
    void noFunctionHasAGrantOrVariableThatItNeverUsed() {
        assertThat(new PolicyCheck(stack, calls.calls()).unused()).isEmpty();
        for (DeployedFunction function : stack.deployment().functions()) {
            assertThat(((InProcessFunction) pipeline.function(function.name())).variablesRead())
                    .as(function.name())
                    .isEqualTo(stack.variables(function).keySet());
        }
    }
}
