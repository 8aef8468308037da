package dev.fenceline.service.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.DeliveryRig;
import dev.fenceline.service.delivery.Delivery;
import dev.fenceline.service.delivery.Sender;
import dev.fenceline.service.delivery.WebhookClient.Answer;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.testing.MemoryBackend;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * The delivery stage alone under faults, with a subscriber that fails half of its attempts, so that lines form and
 * dissolve all the time. Senders and sweeps race, and the owner releases.
 */
class BacklogSimulationTest {
    private static final String OWNER = "owner";
    private static final int ASSETS = 3;
    private static final int EVENTS = 40;

    @Test
    void noLineIsLeftStandingAndNoDeliveryOvertakesAnother() {
        for (long seed = 0; seed < Integer.getInteger("simulation.seeds", 100); seed++) {
            try {
                new Run(seed).play();
            } catch (AssertionError e) {
                throw new AssertionError("Seed " + seed + " failed.", e);
            }
        }
    }

    private static final class Run {
        private final MemoryBackend memory = new MemoryBackend();
        private final DeliveryRig observer = new DeliveryRig(memory.backend(Settings.DEFAULTS));
        private final Set<Long> received = new LinkedHashSet<>();
        private final Chaos chaos;
        private final DeliveryRig rig;
        private final Sender sender;
        private int depth;

        Run(long seed) {
            chaos = Chaos.seeded(seed * 0x9E3779B97F4A7C15L);
            rig = new DeliveryRig(new FaultyPorts(memory, chaos, Sabotage.NONE).backend(Settings.DEFAULTS));
            sender = rig.sender((url, headers, body) -> {
                if (chaos.random.nextBoolean()) {
                    return Answer.status(503);
                }
                received.add(DeliveryRig.sequenceIn(body));
                return Answer.status(204);
            });
            chaos.rival = () -> IntStream.range(0, depth < 2 ? 6 : 0).forEach(n -> act());
        }

        void play() {
            observer.subscribe(OWNER, "sub");
            for (int sequence = 1; sequence <= EVENTS; sequence++) {
                // Each asset's last event comes after the faults, and must clear whatever they left in its line.
                chaos.setCalm(sequence > EVENTS - ASSETS);
                observer.dispatch(List.of(DeliveryRig.event(OWNER, "v" + sequence % ASSETS, sequence)));
                memory.clock.advance(Duration.ofSeconds(chaos.random.nextInt(40)));
                IntStream.range(0, 5).forEach(n -> act());
            }
            for (int round = 0; memory.rows.values(Table.DELIVERIES).size() > finishedRows(); round++) {
                assertThat(round).as("rounds until the backlog is gone").isLessThan(200);
                memory.clock.advance(Duration.ofHours(2));
                rig.sweep();
                while (!memory.queue.ready().isEmpty()) {
                    sendOne();
                }
            }
            check();
        }

        /** What is left once nothing waits: the deliveries, and the index of failures. */
        private int finishedRows() {
            return observer.listed(OWNER, Delivery.Status.PENDING).isEmpty() ? EVENTS + failureIndexRows() : 0;
        }

        private int failureIndexRows() {
            return (int) memory.rows.values(Table.DELIVERIES).stream()
                    .filter(value -> Arrays.equals(value, "sub".getBytes(UTF_8)))
                    .count();
        }

        private void check() {
            List<Long> failed = observer.listed(OWNER, Delivery.Status.FAILED).stream()
                    .map(each -> each.event().transition().sequence())
                    .toList();
            Comparator<Long> byAsset = Comparator.comparing(sequence -> sequence % ASSETS);
            assertThat(received.stream().filter(each -> !failed.contains(each)).sorted(byAsset))
                    .containsExactlyElementsOf(LongStream.rangeClosed(1, EVENTS)
                            .boxed()
                            .filter(each -> !failed.contains(each))
                            .sorted(byAsset)
                            .toList());
        }

        private void act() {
            depth++;
            try {
                switch (chaos.random.nextInt(12)) {
                    case 0, 1 -> rig.sweep();
                    case 2 -> observer.subscriptions().update(OWNER, "sub", Subscription::released);
                    default -> sendOne();
                }
            } catch (StoreUnavailableException | Chaos.Crash e) {
                // The message comes again, and so does the sweep.
            } finally {
                depth--;
            }
        }

        private void sendOne() {
            List<DeliveryQueue.Message> ready = memory.queue.ready();
            if (!ready.isEmpty()) {
                DeliveryQueue.Message message = ready.get(chaos.random.nextInt(ready.size()));
                memory.queue.settle(message, sender.send(message.body()));
            }
        }
    }
}
