package dev.fenceline.local.embedded.sending;

import dev.fenceline.local.embedded.sqlite.SqliteQueue;
import dev.fenceline.service.delivery.Delivery;
import dev.fenceline.service.delivery.SendResult;
import dev.fenceline.service.delivery.Sending.Outcome;
import dev.fenceline.service.port.ServiceClock;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Records successes and removes finished messages, many in one commit. A group goes on only once its success is recorded,
 * or a crash could send that delivery again after a later one. So whatever is awaited is settled at once, and only the
 * rest gathers.
 */
public final class Settler {
    /** A crash sends again the webhooks that were answered in this time. */
    private static final long GATHER_MILLIS = 50;

    private static final long IDLE_MILLIS = 60_000;

    /** No more is read from the queue while so many wait, as they do if the store stalls. */
    private static final int MAX_WAITING = 5_000;

    /** A message's final result. */
    record Settled(Head head, SendResult result) {}

    private record Ended(Head head, Outcome outcome) {}

    private final SqliteQueue queue;
    private final Function<List<Delivery>, List<SendResult>> recorder;
    private final Consumer<List<Settled>> onSettled;
    private final ServiceClock clock;

    private final Queue<Ended> arrivals = new ConcurrentLinkedQueue<>();
    private final AtomicInteger waitingCount = new AtomicInteger();
    private final List<Ended> gathered = new ArrayList<>();
    private final List<Long> finishedIds = new ArrayList<>();
    private volatile Runnable listener = () -> {};
    private long lastFullRoundMillis;

    Settler(
            SqliteQueue queue,
            Function<List<Delivery>, List<SendResult>> recorder,
            Consumer<List<Settled>> onSettled,
            ServiceClock clock) {
        this.queue = queue;
        this.recorder = recorder;
        this.onSettled = onSettled;
        this.clock = clock;
        lastFullRoundMillis = clock.steadyMillis();
    }

    /** Runs the listener whenever {@link #run} is due sooner than it said. */
    public void onNews(Runnable listener) {
        this.listener = listener;
    }

    /** Returns how long to sleep, in milliseconds. */
    public long run() {
        if (millisUntilFullRound() == 0) {
            lastFullRoundMillis = clock.steadyMillis();
            settleAll();
        } else {
            settle(each -> each.head.group().isAwaited() || each.outcome.unrecorded() == null);
        }
        boolean isIdle = waitingCount.get() == 0 && finishedIds.isEmpty();
        return isIdle ? IDLE_MILLIS : millisUntilFullRound();
    }

    /** For the thread that calls {@link #run}, or once that has ended. */
    public void settleAll() {
        settle(each -> true);
        // The list of failed deliveries serves as the dead-letter queue.
        queue.remove(List.copyOf(finishedIds));
        finishedIds.clear();
    }

    /** Thread-safe, as are the next two. */
    void add(Head head, Outcome outcome) {
        boolean isFirst = waitingCount.getAndIncrement() == 0;
        arrivals.add(new Ended(head, outcome));
        if (isFirst || head.group().isAwaited() || outcome.unrecorded() == null) {
            listener.run();
        }
    }

    /** A group has come to be awaited, whose message may have ended already. */
    void lookAgain() {
        listener.run();
    }

    boolean isBehind() {
        return waitingCount.get() >= MAX_WAITING;
    }

    private long millisUntilFullRound() {
        return Math.max(0, GATHER_MILLIS - (clock.steadyMillis() - lastFullRoundMillis));
    }

    private void settle(Predicate<Ended> isDue) {
        for (Ended next = arrivals.poll(); next != null; next = arrivals.poll()) {
            gathered.add(next);
        }
        List<Ended> due = new ArrayList<>();
        List<Ended> later = new ArrayList<>();
        gathered.forEach(each -> (isDue.test(each) ? due : later).add(each));
        if (due.isEmpty()) {
            return;
        }
        Iterator<SendResult> recorded = recorder.apply(due.stream()
                        .map(each -> each.outcome.unrecorded())
                        .filter(Objects::nonNull)
                        .toList())
                .iterator();
        List<Settled> settled = new ArrayList<>();
        for (Ended each : due) {
            SendResult result = each.outcome.unrecorded() == null ? each.outcome.result() : recorded.next();
            settled.add(new Settled(each.head, result));
            if (result.action() != SendResult.Action.RETRY) {
                finishedIds.add(each.head.id());
            }
        }
        gathered.clear();
        gathered.addAll(later);
        waitingCount.addAndGet(-due.size());
        onSettled.accept(settled);
    }
}
