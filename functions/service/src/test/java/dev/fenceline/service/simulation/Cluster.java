package dev.fenceline.service.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.Ping;
import dev.fenceline.service.Backend;
import dev.fenceline.service.Service;
import dev.fenceline.service.delivery.Sender;
import dev.fenceline.service.pipeline.dispatch.Dispatcher;
import dev.fenceline.service.pipeline.evaluate.Evaluator;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.StreamPosition;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.stores.ParkedKind;
import dev.fenceline.service.stores.Parking;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.MemoryBackend;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Processes that share one faulty backend, and the stand-ins for the mappings that feed them. */
final class Cluster implements Deployment {
    private static final int PROCESSES = 3;

    private final class Worker {
        final Service service = new Service(backend, TestService.ADMIN_KEY);
        final ApiClient api = new ApiClient(service.wholeApi(), TestService.ADMIN_KEY);
        final Sender sender = service.sender(subscribers);
        final Dispatcher dispatcher =
                service.dispatcher(() -> sabotage != Sabotage.NO_WAIT_FOR_REDRIVE && !failedOutboxes.isEmpty());
    }

    final MemoryBackend memory = new MemoryBackend();
    private final Subscribers subscribers;
    private final Backend stores;
    private final ApiClient observer;

    private final Chaos chaos;
    private final Sabotage sabotage;
    private final Backend backend;
    private final Deque<Worker> idle = new ArrayDeque<>();
    private final boolean parksRecords;
    private final Set<StreamPosition> parked = new HashSet<>();
    /** The places in their stream of all outboxes that were ever set aside, and those that still are. */
    private final Set<Integer> everFailed = new HashSet<>();

    private final Deque<byte[]> failedOutboxes = new ArrayDeque<>();
    private int everDispatched;
    private int dispatchFailures;
    private int evaluated;
    private int everReceived;
    private int dispatched;

    /** @param parksRecords whether stream records and outboxes are now and then set aside */
    Cluster(Chaos chaos, Sabotage sabotage, Settings settings, boolean parksRecords) {
        this.parksRecords = parksRecords;
        this.stores = memory.backend(settings);
        this.observer = new ApiClient(new Service(stores, TestService.ADMIN_KEY).wholeApi(), TestService.ADMIN_KEY);
        this.chaos = chaos;
        this.sabotage = sabotage;
        this.backend = new FaultyPorts(memory, chaos, sabotage).backend(settings);
        this.subscribers = new Subscribers(chaos, memory.clock);
        IntStream.range(0, PROCESSES).forEach(i -> idle.add(new Worker()));
    }

    @Override
    public ApiClient observer() {
        return observer;
    }

    @Override
    public Backend stores() {
        return stores;
    }

    @Override
    public Subscribers subscribers() {
        return subscribers;
    }

    @Override
    public long nowMillis() {
        return memory.clock.nowMillis();
    }

    @Override
    public void advance(Duration duration) {
        memory.clock.advance(duration);
    }

    @Override
    public boolean hasQueuedMessages() {
        return !memory.queue.isEmpty();
    }

    @Override
    public List<byte[]> storedValues(Table table) {
        return memory.rows.values(table);
    }

    @Override
    public boolean hasIdleProcess() {
        return !idle.isEmpty();
    }

    @Override
    public ApiClient.Reply request(String method, String target, String body) {
        while (true) {
            Optional<ApiClient.Reply> reply = on(process -> process.api.call(method, target, body));
            if (reply.isPresent() && reply.get().status() != 503) {
                assertThat(reply.get().status())
                        .as(
                                "%s %s: %s",
                                method,
                                target,
                                memory.telemetry.warnings().stream()
                                        .filter(text -> text.contains("unexpected"))
                                        .toList())
                        .isLessThan(500);
                return reply.get();
            }
        }
    }

    @Override
    public void evaluate() {
        int from = rewound(evaluated);
        List<Evaluator.Received> batch = split(memory.stream.from(from));
        List<Evaluator.Received> given = IntStream.range(0, batch.size())
                .mapToObj(i -> sabotage == Sabotage.NO_REPEAT_CHECK && from + i < everReceived
                        ? nudged(batch.get(i))
                        : batch.get(i))
                .toList();
        batch.stream().skip(Math.max(0, everReceived - from)).forEach(this::maybePark);
        everReceived = Math.max(everReceived, from + batch.size());
        List<Evaluator.Received> kept =
                given.stream().filter(each -> !parked.contains(each.position())).toList();
        // Now and then with so little work allowed that it stops in the middle of a record.
        int maxWrites = parksRecords && chaos.strikes(Fault.SPLIT_BATCH, 5) ? 1 : Integer.MAX_VALUE;
        on(process -> process.service
                        .evaluator()
                        .evaluate(kept, maxWrites, () -> false)
                        .done())
                .ifPresent(done -> evaluated = Math.max(
                        evaluated, from + (done == kept.size() ? given.size() : given.indexOf(kept.get(done)))));
    }

    /** Puts back what is parked, and repeats an outbox from long ago. */
    @Override
    public void redrive() {
        on(process -> process.service.redrive().run());
        while (!failedOutboxes.isEmpty()) {
            putBack(failedOutboxes.getFirst());
            failedOutboxes.removeFirst();
        }
        if (dispatched > 0) {
            putBack(memory.assets.outboxesFrom(0).get(chaos.random.nextInt(dispatched)));
        }
    }

    private void putBack(byte[] outbox) {
        boolean isPutBack = false;
        while (!isPutBack) {
            isPutBack = on(process -> {
                        process.service.redrive().putBack(ParkedKind.OUTBOX, outbox);
                        return true;
                    })
                    .isPresent();
        }
    }

    private void maybePark(Evaluator.Received received) {
        if (parksRecords
                && !AssetRecord.fromBytes(received.data()).pings().isEmpty()
                && chaos.strikes(Fault.PARKED_RECORD, 2)) {
            parked.add(received.position());
            new Parking(memory.blobs, memory.telemetry)
                    .park(ParkedKind.STREAM_RECORD, received.position().offset().longValue(), received.data(), null);
        }
    }

    @Override
    public void dispatch() {
        int from = rewound(dispatched);
        List<byte[]> batch = split(memory.assets.outboxesFrom(from));
        for (; everDispatched < from + batch.size(); everDispatched++) {
            if (parksRecords && chaos.strikes(Fault.FAILED_BATCH, 2)) {
                everFailed.add(everDispatched);
                failedOutboxes.add(batch.get(everDispatched - from));
            }
        }
        List<byte[]> kept = IntStream.range(0, batch.size())
                .filter(i -> !everFailed.contains(from + i))
                .mapToObj(batch::get)
                .toList();
        int failuresBefore = dispatchFailures;
        boolean isDone = on(process -> {
                    process.dispatcher.dispatch(kept);
                    return true;
                })
                .isPresent();
        // A batch that fails is given again, even if a rival gets through it meanwhile.
        if (!isDone) {
            dispatchFailures++;
            dispatched = Math.min(dispatched, from);
        } else if (dispatchFailures == failuresBefore) {
            dispatched = Math.max(dispatched, from + batch.size());
        }
    }

    /** Sends the head of each group. As a rival it takes messages already in flight, as when their visibility runs out. */
    @Override
    public void send(int maxMessages) {
        for (int sent = 0; sent < maxMessages && !memory.queue.ready().isEmpty(); sent++) {
            List<DeliveryQueue.Message> ready = memory.queue.ready();
            DeliveryQueue.Message message = ready.get(chaos.random.nextInt(ready.size()));
            on(process -> process.sender.send(message.body()))
                    .ifPresent(verdict -> memory.queue.settle(message, verdict));
        }
    }

    @Override
    public void sweep() {
        on(process -> process.service.sweeper().sweep(Duration.ofMinutes(1)));
        on(process -> process.service.backlogSweeper().sweep(Duration.ofMinutes(1)));
        releaseHeld();
    }

    private void releaseHeld() {
        on(process -> {
            process.dispatcher.releaseHeld(Duration.ofMinutes(1));
            return true;
        });
    }

    @Override
    public void drain() {
        do {
            while (!memory.stream.from(evaluated).isEmpty()) {
                evaluate();
            }
            while (!memory.assets.outboxesFrom(dispatched).isEmpty()) {
                dispatch();
            }
            releaseHeld();
        } while (!memory.stream.from(evaluated).isEmpty());
        send(Integer.MAX_VALUE);
    }

    /** Returns nothing if the work failed. A process that crashes loses its caches. */
    private <T> Optional<T> on(Function<Worker, T> work) {
        Worker process = idle.removeFirst();
        try {
            return Optional.of(work.apply(process));
        } catch (StoreUnavailableException e) {
            return Optional.empty();
        } catch (Chaos.Crash e) {
            process = new Worker();
            return Optional.empty();
        } finally {
            idle.addLast(process);
        }
    }

    private int rewound(int checkpoint) {
        return checkpoint > 0 && chaos.strikes(Fault.REPLAYED_BATCH, 8)
                ? Math.max(0, checkpoint - 1 - chaos.random.nextInt(12))
                : checkpoint;
    }

    private <T> List<T> split(List<T> batch) {
        return batch.size() > 1 && chaos.strikes(Fault.SPLIT_BATCH, 10)
                ? batch.subList(0, 1 + chaos.random.nextInt(batch.size() - 1))
                : batch;
    }

    private Evaluator.Received nudged(Evaluator.Received received) {
        if (Arrays.equals(received.data(), Scenario.POISON)) {
            return received;
        }
        AssetRecord record = AssetRecord.fromBytes(received.data());
        List<Ping> pings = record.pings().stream()
                .map(ping -> new Ping(ping.lon(), ping.lat() + 1e-7, ping.timeMillis(), 0))
                .toList();
        return new Evaluator.Received(
                received.position(),
                pings.isEmpty()
                        ? received.data()
                        : AssetRecord.pings(record.key(), record.arrivalMillis(), pings)
                                .toBytes());
    }
}
