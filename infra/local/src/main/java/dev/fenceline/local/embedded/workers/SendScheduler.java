package dev.fenceline.local.embedded.workers;

import dev.fenceline.formats.value.Faults;
import dev.fenceline.local.embedded.sqlite.SqliteQueue;
import dev.fenceline.local.embedded.sqlite.SqliteQueue.Head;
import dev.fenceline.service.delivery.SendResult;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Telemetry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Hands the queue's messages to senders, taking the lanes in turn. A message stays first in its group until it is
 * settled, which keeps the group in order. Other threads reach the lanes only through {@code news}.
 */
final class SendScheduler implements Worker.Step {
    private static final long FORGET_IDLE_LANE_MILLIS = 3_600_000;
    private static final long PAUSE_WHEN_UNSETTLED_MILLIS = 5_000;
    private static final SendResult UNSETTLED = SendResult.retryAfter(0);

    private final SqliteQueue queue;
    private final Function<String, SendResult> sender;
    private final Executor threads;
    private final ServiceClock clock;
    private final Telemetry telemetry;
    private final Queue<Runnable> news = new ConcurrentLinkedQueue<>();
    private final Map<String, Lane> lanesByName = new HashMap<>();
    private final Set<Lane> turns = new LinkedHashSet<>();
    private volatile Runnable listener = () -> {};
    private int inFlight;
    private long surveyedAtMillis;
    private boolean hasBegun;

    SendScheduler(
            SqliteQueue queue,
            Function<String, SendResult> sender,
            Executor threads,
            ServiceClock clock,
            Telemetry telemetry) {
        this.queue = queue;
        this.sender = sender;
        this.threads = threads;
        this.clock = clock;
        this.telemetry = telemetry;
    }

    /** Runs the listener whenever {@link #run} has something new to do. */
    void onNews(Runnable listener) {
        this.listener = listener;
        queue.onEnqueue(name -> tell(() -> lane(name).markChanged()));
    }

    /** Gives each lane one turn. */
    @Override
    public long run() {
        if (!hasBegun) {
            queue.endWaits();
            hasBegun = true;
        }
        for (Runnable change = news.poll(); change != null; change = news.poll()) {
            change.run();
        }
        long nowMillis = clock.nowMillis();
        if (Math.abs(nowMillis - surveyedAtMillis) >= Workers.OTHER_PROCESS_POLL_MILLIS) {
            survey(nowMillis);
        }
        long nextMillis = nowMillis + Workers.OTHER_PROCESS_POLL_MILLIS;
        List<Lane> served = new ArrayList<>();
        for (Lane lane : turns) {
            if (lane.dueAtMillis(inFlight) <= nowMillis && startOne(lane, nowMillis)) {
                served.add(lane);
            }
            nextMillis = Math.min(nextMillis, lane.dueAtMillis(inFlight));
        }
        // To the back, so that lanes held up by a ceiling get the next free sender.
        served.forEach(turns::remove);
        turns.addAll(served);
        return Math.max(0, nextMillis - nowMillis);
    }

    /** Finds what was queued before the start, or by another process. */
    private void survey(long nowMillis) {
        queue.lanes().forEach(name -> lane(name).markChanged());
        lanesByName
                .values()
                .removeIf(lane -> lane.isIdleSince(nowMillis - FORGET_IDLE_LANE_MILLIS) && turns.remove(lane));
        surveyedAtMillis = nowMillis;
    }

    private boolean startOne(Lane lane, long nowMillis) {
        Optional<Head> head = lane.take(nowMillis);
        if (head.isEmpty()) {
            return false;
        }
        inFlight++;
        try {
            Runnable awaitDisk = lane.awaitDisk();
            threads.execute(() -> send(lane, head.get(), awaitDisk));
        } catch (RuntimeException | Error noThread) {
            report(lane, head.get(), UNSETTLED, 0);
            throw noThread;
        }
        return true;
    }

    /** The sender's thread does not wait for the queue's write. */
    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
    private void send(Lane lane, Head head, Runnable awaitDisk) {
        long startMillis = clock.nowMillis();
        try {
            awaitDisk.run();
            SendResult result = sender.apply(head.body());
            long tookMillis = clock.nowMillis() - startMillis;
            // The list of failed deliveries serves as the dead-letter queue.
            CompletableFuture<?> settled = result.action() == SendResult.Action.RETRY
                    ? queue.postpone(head, result.delayMillis())
                    : queue.remove(head);
            settled.whenComplete((done, failure) -> orDie(() -> {
                if (failure == null) {
                    report(lane, head, result, tookMillis);
                } else {
                    reportUnsettled(lane, head, failure);
                }
            }));
        } catch (RuntimeException | VirtualMachineError failure) {
            reportUnsettled(lane, head, failure);
        }
    }

    private void reportUnsettled(Lane lane, Head head, Throwable cause) {
        CompletableFuture.delayedExecutor(PAUSE_WHEN_UNSETTLED_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> orDie(() -> report(lane, head, UNSETTLED, PAUSE_WHEN_UNSETTLED_MILLIS)));
        telemetry.warn("A queued message could not be settled, and will come again.", cause);
    }

    /** A future would swallow the failure, and the message would count as in flight for ever. */
    private static void orDie(Runnable report) {
        try {
            report.run();
        } catch (RuntimeException | Error failure) {
            Faults.reportAsUncaught(failure);
        }
    }

    private void report(Lane lane, Head head, SendResult result, long tookMillis) {
        tell(() -> {
            inFlight--;
            lane.ended(head, result, tookMillis, clock.nowMillis());
        });
    }

    private void tell(Runnable change) {
        news.add(change);
        listener.run();
    }

    private Lane lane(String name) {
        Lane lane = lanesByName.computeIfAbsent(name, this::newLane);
        turns.add(lane);
        return lane;
    }

    /** Retries yield while their subscription is busy with new deliveries, which may be of assets that are not failing. */
    private Lane newLane(String name) {
        if (!name.endsWith(DeliveryQueue.RETRY_LANE_SUFFIX)) {
            return new Lane(name, queue, () -> false);
        }
        String newDeliveries = name.substring(0, name.length() - DeliveryQueue.RETRY_LANE_SUFFIX.length());
        return new Lane(name, queue, () -> {
            Lane other = lanesByName.get(newDeliveries);
            return other != null && other.isBusy();
        });
    }
}
