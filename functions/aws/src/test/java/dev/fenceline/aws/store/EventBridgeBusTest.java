package dev.fenceline.aws.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.aws.sdk.Calls;
import dev.fenceline.aws.sdk.Clients;
import dev.fenceline.aws.testing.Emulator;
import dev.fenceline.aws.testing.Faults;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.port.EventBus;
import dev.fenceline.service.port.ThrottledException;
import dev.fenceline.service.testing.FakeClock;
import dev.fenceline.service.testing.RecordingTelemetry;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eventbridge.model.DescribeEventBusRequest;
import software.amazon.awssdk.services.eventbridge.model.PutEventsRequest;
import software.amazon.awssdk.services.eventbridge.model.PutEventsResponse;
import software.amazon.awssdk.services.sqs.model.Message;

class EventBridgeBusTest {
    private final Faults faults = new Faults();
    private final Clients clients = Emulator.shared().clients(faults);
    private final FakeClock clock = new FakeClock();
    private final String name = Ids.random("bus");
    private final EventBus bus = new EventBridgeBus(clients, name, clock, new RecordingTelemetry());

    @BeforeEach
    void createBus() {
        clients.eventBridge().createEventBus(request -> request.name(name));
    }

    @AfterEach
    void closeClients() {
        clients.close();
    }

    @Test
    void aRuleCanSelectByActionAndOwner() throws Exception {
        String queueUrl = routeToQueue("""
                {"source": ["fenceline"], "detail-type": ["geofence_exit"], "detail": {"owner": ["acme"]}}""");

        bus.publish("geofence_enter", "{\"owner\":\"acme\",\"sequence\":1}");
        bus.publish("geofence_exit", "{\"owner\":\"other\",\"sequence\":2}");
        bus.publish("geofence_exit", "{\"owner\":\"acme\",\"sequence\":3}");

        List<Message> messages = clients.sqs()
                .receiveMessage(request -> request.queueUrl(queueUrl).maxNumberOfMessages(10))
                .messages();
        assertThat(messages.stream()
                        .map(each -> Json.parseObject(each.body().getBytes(UTF_8))
                                .get("detail")
                                .toString()))
                .containsExactly("{\"owner\":\"acme\",\"sequence\":3}");
    }

    @Test
    void anEntryThatFailsInASuccessfulCallIsARefusal() {
        faults.answer(
                PutEventsRequest.class,
                (request, response) -> PutEventsResponse.builder()
                        .failedEntryCount(1)
                        .entries(entry -> entry.errorCode("ThrottlingException"))
                        .build());

        assertThatThrownBy(() -> bus.publish("geofence_enter", "{}"))
                .isInstanceOf(EventBus.RefusedException.class)
                .hasMessageContaining("ThrottlingException");
    }

    @Test
    void nothingIsPutOnABusThatHasBeenDeleted() throws Exception {
        bus.publish("geofence_enter", "{}");
        clients.eventBridge().deleteEventBus(request -> request.name(name));
        clock.advance(Duration.ofSeconds(10));
        faults.before(PutEventsRequest.class, request -> {
            throw new AssertionError("AWS would have dropped this event in silence.");
        });

        assertThatThrownBy(() -> bus.publish("geofence_enter", "{}"))
                .isInstanceOf(EventBus.RefusedException.class)
                .hasMessage("EventBridge refused the event (ResourceNotFoundException).");
    }

    @Test
    void threadsThatPublishAtOnceShareOneCheck() {
        var checks = new AtomicInteger();
        faults.before(DescribeEventBusRequest.class, request -> checks.incrementAndGet());
        var allStarted = new Phaser(10);

        Calls.inParallel(Collections.nCopies(10, "{}"), json -> {
            allStarted.arriveAndAwaitAdvance();
            assertThatCode(() -> bus.publish("geofence_enter", json)).doesNotThrowAnyException();
            return json;
        });

        assertThat(checks).hasValue(1);
    }

    @Test
    void aThrottledCheckIsNoRefusalAndIsNotRepeatedAtOnce() throws Exception {
        faults.throttle(DescribeEventBusRequest.class, request -> true);
        assertThatThrownBy(() -> bus.publish("geofence_enter", "{}")).isInstanceOf(ThrottledException.class);

        faults.clear();
        assertThatThrownBy(() -> bus.publish("geofence_enter", "{}")).isInstanceOf(ThrottledException.class);

        clock.advance(Duration.ofSeconds(1));
        bus.publish("geofence_enter", "{}");
    }

    private String routeToQueue(String pattern) {
        String url =
                clients.sqs().createQueue(request -> request.queueName(name)).queueUrl();
        String arn = clients.sqs()
                .getQueueAttributes(request -> request.queueUrl(url).attributeNamesWithStrings("QueueArn"))
                .attributesAsStrings()
                .get("QueueArn");
        clients.eventBridge()
                .putRule(request -> request.eventBusName(name).name(name).eventPattern(pattern));
        clients.eventBridge()
                .putTargets(request -> request.eventBusName(name)
                        .rule(name)
                        .targets(target -> target.id("queue").arn(arn)));
        return url;
    }
}
