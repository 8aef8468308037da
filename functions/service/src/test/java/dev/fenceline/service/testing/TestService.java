package dev.fenceline.service.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.Backend;
import dev.fenceline.service.Service;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.delivery.Event;
import dev.fenceline.service.delivery.Sender;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.pipeline.dispatch.Dispatcher;
import dev.fenceline.service.settings.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The whole service on a {@link MemoryBackend}, with a pipeline that runs when told to and subscribers that the test plays. */
public final class TestService {
    public static final String ADMIN_KEY = "the-operators-admin-key-for-tests";

    /** One request to a subscriber. */
    public record Webhook(String url, Map<String, String> headers, String body, long atMillis) {
        public Event event() {
            return StoredJson.read(body.getBytes(UTF_8), Event.class);
        }
    }

    public final MemoryBackend memory = new MemoryBackend();
    public final Backend backend;
    public final Service service;
    public final Dispatcher dispatcher;
    public final ApiClient admin;
    /** Every attempt, in order. */
    public final List<Webhook> webhooks = new ArrayList<>();
    /** How the subscriber at a URL answers. */
    public Function<String, WebhookClient.Answer> subscriber = url -> WebhookClient.Answer.status(200);

    private final Sender sender;
    private int evaluated;
    private int dispatched;

    public TestService() {
        this(Settings.DEFAULTS);
    }

    public TestService(Settings settings) {
        this(settings, UnaryOperator.identity());
    }

    /** @param adjust may replace ports of the memory backend */
    public TestService(Settings settings, UnaryOperator<Backend> adjust) {
        backend = adjust.apply(memory.backend(settings));
        service = new Service(backend, ADMIN_KEY);
        dispatcher = service.dispatcher();
        admin = new ApiClient(service.wholeApi(), ADMIN_KEY);
        sender = service.sender((url, headers, body) -> {
            webhooks.add(new Webhook(url, headers, new String(body, UTF_8), memory.clock.nowMillis()));
            return subscriber.apply(url);
        });
    }

    public ApiClient client(String key) {
        return new ApiClient(admin.api(), key);
    }

    public ApiClient clientFor(String owner, Scope scope) {
        return client(service.keys().create(owner, scope, null).key());
    }

    /** Evaluates, dispatches and sends all that is ready, without moving the clock. */
    public void drain() {
        // Dispatch answers some outboxes with a tick.
        do {
            dispatcher.dispatch(evaluateAndTakeOutboxes());
        } while (!memory.stream.from(evaluated).isEmpty());
        while (!memory.queue.ready().isEmpty()) {
            memory.queue.ready().forEach(message -> memory.queue.settle(message, sender.send(message.body())));
        }
    }

    /** Returns the new outboxes, which dispatch then gets only from the caller. */
    public List<byte[]> evaluateAndTakeOutboxes() {
        evaluated += service.evaluator().evaluate(memory.stream.from(evaluated));
        return takeOutboxes();
    }

    /** How many of the stream's records it has evaluated, for a test that goes on by itself. */
    public int evaluatedRecords() {
        return evaluated;
    }

    public List<byte[]> takeOutboxes() {
        List<byte[]> outboxes = memory.assets.outboxesFrom(dispatched);
        dispatched += outboxes.size();
        return outboxes;
    }

    /** Waits just long enough for late pings to be judged. */
    public void settle() {
        pass(Duration.ofSeconds(11), Duration.ofSeconds(11));
        assertThat(admin.column("/assets?expired=true", "settled")).doesNotContain("false");
    }

    /** Lets time pass, sweeping and draining after each step. */
    public void pass(Duration time, Duration step) {
        drain();
        for (long left = time.toMillis(); left > 0; left -= step.toMillis()) {
            memory.clock.sleep(Math.min(left, step.toMillis()));
            service.sweeper().sweep(Duration.ofMinutes(1));
            service.backlogSweeper().sweep(Duration.ofMinutes(1));
            drain();
        }
    }
}
