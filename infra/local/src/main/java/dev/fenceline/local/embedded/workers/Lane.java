package dev.fenceline.local.embedded.workers;

import dev.fenceline.local.embedded.sqlite.SqliteQueue;
import dev.fenceline.local.embedded.sqlite.SqliteQueue.Head;
import dev.fenceline.service.delivery.SendResult;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** The share of the senders for one subscription's new deliveries, or for its retries. Only the scheduling thread touches it. */
final class Lane {
    static final int MAX_IN_FLIGHT = 32;
    static final int MAX_IN_FLIGHT_WHEN_YIELDING = 2;

    /** Slows a lane whose messages keep coming back, as when the store fails. A delivery that is set aside costs no rest. */
    private static final long REST_PER_RETRY_MILLIS = 5;

    private static final long PROMPT_MILLIS = 1_000;

    /**
     * A lane may start a send only while fewer than its ceiling are in flight in all lanes together. Those in trouble
     * stop lowest, so that however many there are, they leave senders to the others.
     */
    private enum Standing {
        /** Its last send ended promptly and needs no retry. */
        HEALTHY(1_000, 896),
        UNTRIED(768, 256),
        TROUBLED(512, 256);

        private final int ceilingForFirst;
        private final int ceilingForMore;

        Standing(int ceilingForFirst, int ceilingForMore) {
            this.ceilingForFirst = ceilingForFirst;
            this.ceilingForMore = ceilingForMore;
        }
    }

    private final String name;
    private final SqliteQueue queue;
    private final BooleanSupplier mustYield;
    private final Set<Long> inFlight = new HashSet<>();
    private final Deque<Head> ready = new ArrayDeque<>();
    private Runnable awaitDisk = () -> {};
    private Standing standing = Standing.UNTRIED;
    private long lookAtMillis;
    private long restUntilMillis;
    private long lastUsedMillis;

    Lane(String name, SqliteQueue queue, BooleanSupplier mustYield) {
        this.name = name;
        this.queue = queue;
        this.mustYield = mustYield;
    }

    /** The queue may hold something new for this lane. */
    void markChanged() {
        lookAtMillis = 0;
    }

    /** When to call {@link #take} next, or {@code Long.MAX_VALUE} if only a change can bring that about. */
    long dueAtMillis(int allInFlight) {
        boolean mayStart = inFlight.size() < (mustYield.getAsBoolean() ? MAX_IN_FLIGHT_WHEN_YIELDING : MAX_IN_FLIGHT)
                && allInFlight < (inFlight.isEmpty() ? standing.ceilingForFirst : standing.ceilingForMore);
        return mayStart ? Math.max(restUntilMillis, ready.isEmpty() ? lookAtMillis : 0) : Long.MAX_VALUE;
    }

    Optional<Head> take(long nowMillis) {
        if (ready.isEmpty()) {
            look(nowMillis);
        }
        Optional<Head> head = Optional.ofNullable(ready.poll());
        head.ifPresent(taken -> inFlight.add(taken.id()));
        return head;
    }

    /** Waits until the heads taken so far are on disk. */
    Runnable awaitDisk() {
        return awaitDisk;
    }

    void ended(Head head, SendResult result, long tookMillis, long nowMillis) {
        inFlight.remove(head.id());
        standing = result.isUnfinished() || tookMillis > PROMPT_MILLIS ? Standing.TROUBLED : Standing.HEALTHY;
        restUntilMillis = result.action() == SendResult.Action.RETRY
                ? Math.max(restUntilMillis, nowMillis) + REST_PER_RETRY_MILLIS
                : 0;
        lastUsedMillis = nowMillis;
        if (result.action() == SendResult.Action.RETRY) {
            markChanged();
        }
    }

    boolean isBusy() {
        return inFlight.size() >= MAX_IN_FLIGHT / 2;
    }

    boolean isIdleSince(long millis) {
        return inFlight.isEmpty() && ready.isEmpty() && lookAtMillis == Long.MAX_VALUE && lastUsedMillis < millis;
    }

    private void look(long nowMillis) {
        int limit = inFlight.size() + MAX_IN_FLIGHT;
        SqliteQueue.Heads found = queue.heads(name, limit);
        List<Head> heads = found.all();
        awaitDisk = found.awaitDisk();
        lookAtMillis = heads.size() == limit ? 0 : Long.MAX_VALUE;
        for (Head head : heads) {
            if (head.readyAtMillis() > nowMillis) {
                lookAtMillis = head.readyAtMillis();
                return;
            }
            if (!inFlight.contains(head.id())) {
                ready.add(head);
            }
        }
    }
}
