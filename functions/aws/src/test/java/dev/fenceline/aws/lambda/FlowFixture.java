package dev.fenceline.aws.lambda;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.testing.EmulatedStack;
import dev.fenceline.aws.testing.Emulator;
import dev.fenceline.aws.testing.InProcessFunction;
import dev.fenceline.aws.testing.Pipeline;
import dev.fenceline.aws.testing.Subscriber;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.service.Service;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.testing.Samples;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** One stack for a class of tests, and for each test a new owner with a key and a subscriber. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class FlowFixture {
    EmulatedStack stack;
    Pipeline pipeline;
    Service direct;
    String owner;
    String key;
    Subscriber subscriber;
    JsonNode subscription;
    long pingTimeMillis;

    protected Emulator emulator() {
        return Emulator.shared();
    }

    Map<String, String> parameters() {
        return Map.of("AllowPrivateWebhooks", "true", "RetrySeconds", "1");
    }

    /** Brings on the retries that {@link #parameters} put far off. */
    void hurryRetries() {}

    Pipeline startPipeline() {
        return new Pipeline(stack, function -> new InProcessFunction(stack, function));
    }

    @BeforeAll
    public void createStack() {
        stack = new EmulatedStack(emulator(), parameters());
        direct = new Service(stack.backend(), null);
        pipeline = startPipeline();
    }

    @BeforeEach
    public void createOwner() {
        owner = Ids.random("owner-");
        key = direct.keys().create(owner, Scope.ADMIN, null).key();
        subscriber = new Subscriber();
        subscription = call("POST", "/subscriptions", "{'callback_url':'" + subscriber.url() + "'}");
        pingTimeMillis = stack.clock().nowMillis() - Duration.ofDays(1).toMillis();
    }

    @AfterEach
    public void closeSubscriber() {
        subscriber.close();
    }

    @AfterAll
    public void closePipeline() {
        pipeline.close();
    }

    JsonNode call(String method, String target, String json) {
        return pipeline.call(key, method, target, json).ok();
    }

    JsonNode items(String target) {
        return call("GET", target, "").get("items");
    }

    void saveFence(String id, int plot, String properties) {
        call("POST", "/fences", Samples.fence(id, plot, properties));
    }

    /** One request for each plot, ten minutes of ping time apart, so that no move is a jump. */
    void visit(String asset, int... plots) {
        for (int plot : plots) {
            pingTimeMillis += Duration.ofMinutes(10).toMillis();
            call("POST", "/locations", Samples.updates(Samples.ping(asset, plot, pingTimeMillis)));
        }
    }

    /** The webhooks accepted so far, each as "type asset fence". */
    List<String> received() {
        return subscriber.accepted().stream()
                .map(Subscriber.Webhook::event)
                .map(event -> String.join(
                        " ",
                        event.get("event_type").asText(),
                        event.get("asset_id").asText(),
                        event.get("fence_id").asText()))
                .toList();
    }

    void runUntil(Callable<Boolean> condition) {
        await().atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(200))
                .pollInSameThread()
                .until(() -> {
                    pipeline.drain();
                    return condition.call();
                });
    }

    List<String> awaitWebhooks(int count) {
        runUntil(() -> received().size() >= count);
        return received();
    }
}
