package dev.fenceline.service.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.formats.value.Json;
import dev.fenceline.service.Backend;
import dev.fenceline.service.DeliveryRig;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.delivery.WebhookClient.Answer;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.subscriptions.Subscription.Format;
import dev.fenceline.service.testing.Interposed;
import dev.fenceline.service.testing.MemoryBackend;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Senders that share nothing but the store and the queue, as on AWS. */
class ChatTest {
    private static final String OWNER = "acme";
    private static final String ID = "chat";

    private record Request(long atMillis, int bytes, List<String> lines, boolean isAccepted) {}

    private final MemoryBackend memory = new MemoryBackend();
    private final Random random = new Random(1);
    private final DeliveryRig rig = new DeliveryRig(memory.backend(Settings.DEFAULTS));
    private final List<Sender> senders =
            Stream.generate(this::newSender).limit(4).toList();
    private final List<Request> requests = new ArrayList<>();
    private final List<StoredEvent> events = new ArrayList<>();
    private Supplier<Answer> chat = () -> Answer.status(200);
    private Runnable beforeCall = () -> {};
    private boolean isRacing;

    @ParameterizedTest
    @CsvSource({"SLACK,1000,0", "SLACK,1000,120", "TEAMS,12000,0"})
    void aBurstGoesInFullMessagesAtTheChatsPace(Format format, long gapMillis, int padding) {
        subscribe(format);
        publish(IntStream.range(0, 1_000).mapToObj(n -> "v" + n % 250 + "x".repeat(padding)));

        runUntilSettled();

        assertEachArrivedInOrder();
        assertThat(accepted()).doesNotHaveDuplicates();
        assertPace(gapMillis);
        assertThat(requests)
                .allMatch(each -> each.lines.size() <= 100 && each.bytes <= 20_000)
                .hasSizeLessThan(13);
    }

    @Test
    void oneAssetsBacklogGoesTogetherAndLeavesRoomForAnother() {
        subscribe(Format.SLACK);
        publish(Stream.generate(() -> "busy").limit(300));
        for (int step = 0; step < 300; step++) {
            memory.queue.ready().forEach(this::handOut);
        }
        publish(Stream.of("quiet"));

        runUntilSettled();

        assertEachArrivedInOrder();
        assertThat(requests).hasSize(4);
        assertThat(requests.get(1).lines).hasSize(100).anyMatch(line -> line.startsWith("quiet"));
    }

    @Test
    void aChangeOfFormatHandsTheWaitingOnesBackInOrder() {
        subscribe(Format.TEAMS);
        publish(Stream.of("a"));
        runUntilSettled();
        publish(Stream.of("a", "b", "a", "b"));
        IntStream.range(0, 5).forEach(step -> memory.queue.ready().forEach(this::handOut));
        assertThat(requests).hasSize(1);

        change(Format.JSON, true);
        runUntilSettled();

        assertThat(requests).hasSize(5);
        assertEachArrivedInOrder();
    }

    @Test
    void pausingFailsTheWaitingOnes() {
        subscribe(Format.TEAMS);
        publish(Stream.of("a", "b", "a"));
        memory.queue.ready().forEach(this::handOut);

        change(Format.TEAMS, false);
        runUntilSettled();

        assertThat(requests).isEmpty();
        assertThat(rig.listed(OWNER, Delivery.Status.FAILED)).hasSize(3);
    }

    @Test
    void whatAChatKeepsRefusingIsListedAsFailed() {
        subscribe(Format.SLACK);
        chat = () -> Answer.status(500);
        publish(Stream.of("a", "b", "a", "a"));

        runUntilSettled();

        assertThat(rig.listed(OWNER, Delivery.Status.FAILED))
                .hasSize(4)
                .allMatch(each -> each.attempts().size() >= 6);
        assertThat(memory.queue.deadLetters()).hasSize(4);
    }

    @Test
    void aCallThatTheQueueGaveUpOnIsMadeAgain() {
        subscribe(Format.SLACK);
        publish(Stream.of("a"));
        memory.queue.ready().forEach(this::handOut);
        DeliveryQueue.Message call = memory.queue.ready().get(0);
        memory.queue.settle(call, SendResult.DEAD_LETTER);

        assertThat(senders.get(0).abandon(call.body())).isTrue();
        runUntilSettled();

        assertEachArrivedInOrder();
    }

    static IntStream seeds() {
        return IntStream.range(0, 60);
    }

    /** Before any call of a port it may fail, or another sender may get any message, even the same one. */
    @ParameterizedTest
    @MethodSource("seeds")
    void faultsAndRacesLoseNothingAndBreakNeitherOrderNorPace(int seed) {
        random.setSeed(seed);
        subscribe(Format.SLACK);
        chat = () -> switch (random.nextInt(12)) {
            case 0 -> Answer.status(429, 3_000);
            case 1 -> Answer.status(500);
            default -> Answer.status(200);
        };
        beforeCall = () -> {
            if (random.nextInt(60) == 0) {
                throw new StoreUnavailableException("Refused by the test.");
            }
            if (!isRacing && random.nextInt(10) == 0) {
                isRacing = true;
                List<DeliveryQueue.Message> ready = memory.queue.ready();
                if (!ready.isEmpty()) {
                    handOut(ready.get(random.nextInt(ready.size())));
                }
                isRacing = false;
            }
        };

        for (int step = 0; step < 60; step++) {
            publish(random.ints(random.nextInt(4), 0, 6).mapToObj(n -> "v" + n));
            memory.queue.ready().forEach(this::handOut);
            memory.clock.sleep(random.nextInt(1_500));
            rig.sweep();
        }
        chat = () -> Answer.status(200);
        runUntilSettled();

        assertEachArrivedInOrder();
        assertPace(1_000);
    }

    private void assertEachArrivedInOrder() {
        assertThat(byAsset(accepted().stream().distinct()))
                .isEqualTo(byAsset(events.stream().map(Event::of).map(ChatMessages::line)));
        assertThat(rig.listed(OWNER, Delivery.Status.DELIVERED)).hasSameSizeAs(events);
    }

    private void assertPace(long gapMillis) {
        for (int i = 1; i < requests.size(); i++) {
            assertThat(requests.get(i).atMillis - requests.get(i - 1).atMillis).isGreaterThanOrEqualTo(gapMillis);
        }
    }

    private List<String> accepted() {
        return requests.stream()
                .filter(Request::isAccepted)
                .flatMap(each -> each.lines.stream())
                .toList();
    }

    private static Map<String, List<String>> byAsset(Stream<String> lines) {
        return lines.collect(Collectors.groupingBy(line -> line.substring(0, line.indexOf(' '))));
    }

    private void subscribe(Format format) {
        rig.subscribe(OWNER, ID);
        change(format, true);
    }

    private void change(Format format, boolean isActive) {
        var target = new Subscription.Target("https://chat.invalid/", format, Map.of());
        rig.subscriptions().update(OWNER, ID, old -> old.edited(target, old.secrets(), old.selectors(), isActive, 0));
    }

    /** Each is a second after the last, so that no two lines are alike. */
    private void publish(Stream<String> assets) {
        int from = events.size();
        assets.forEach(asset -> events.add(DeliveryRig.event(OWNER, asset, 1_000L * (events.size() + 1))));
        rig.dispatch(events.subList(from, events.size()));
    }

    private void runUntilSettled() {
        for (int step = 0;
                !memory.queue.isEmpty()
                        || !rig.listed(OWNER, Delivery.Status.PENDING).isEmpty();
                step++) {
            assertThat(step).as("steps until nothing waits").isLessThan(20_000);
            List<DeliveryQueue.Message> ready = memory.queue.ready();
            ready.forEach(this::handOut);
            if (ready.isEmpty()) {
                memory.clock.sleep(memory.queue.isEmpty() ? 60_000 : 250);
                rig.sweep();
            }
        }
    }

    private void handOut(DeliveryQueue.Message message) {
        memory.queue.settle(message, senders.get(random.nextInt(senders.size())).send(message.body()));
    }

    private Sender newSender() {
        var backend = new Backend(
                memory.stream,
                memory.assets,
                Interposed.port(RowStore.class, memory.rows, name -> beforeCall.run()),
                memory.blobs,
                Interposed.port(DeliveryQueue.class, memory.queue, name -> beforeCall.run()),
                memory.telemetry,
                memory.clock,
                Settings.DEFAULTS);
        return new DeliveryRig(backend).sender((url, headers, body) -> {
            Answer answer = chat.get();
            requests.add(new Request(memory.clock.nowMillis(), body.length, linesOf(body), answer.isSuccess()));
            return answer;
        });
    }

    private static List<String> linesOf(byte[] body) {
        List<String> texts = Json.parseObject(body).findValuesAsText("text");
        return texts.isEmpty()
                ? List.of(ChatMessages.line(StoredJson.read(body, Event.class)))
                : texts.stream().flatMap(String::lines).toList();
    }
}
