package dev.fenceline.local.embedded.sending;

import dev.fenceline.local.embedded.sending.Lane.Ready;
import dev.fenceline.service.delivery.SendResult;
import dev.fenceline.service.delivery.Sending.Outcome;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Telemetry;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives ready messages to threads, taking the lanes in turn. A thread that has sent one takes the next itself, so a busy
 * lane costs no switch between threads. Thread-safe.
 */
final class Senders {
    /** A lane has up to this many messages read ahead, while all lanes together have fewer than the second number. */
    private static final int READ_AHEAD = 128;

    private static final int MAX_READ_AHEAD_OF_ALL_LANES = 2_000;
    private static final Outcome UNSETTLED = Outcome.of(SendResult.retryAfter(5_000));

    private final Executor threads;
    private final BiConsumer<Head, Outcome> onEnd;
    private final Consumer<Lane> onRunningLow;
    private final ServiceClock clock;
    private final Telemetry telemetry;

    /** The lanes that have a message ready. */
    private final Set<Lane> turns = new LinkedHashSet<>();

    private int regular;
    private int extras;
    private int ready;
    private boolean isStopped;

    /** @param onRunningLow is told, with this object locked, of a lane that {@link #wanted} more messages */
    Senders(
            Executor threads,
            BiConsumer<Head, Outcome> onEnd,
            Consumer<Lane> onRunningLow,
            ServiceClock clock,
            Telemetry telemetry) {
        this.threads = threads;
        this.onEnd = onEnd;
        this.onRunningLow = onRunningLow;
        this.clock = clock;
        this.telemetry = telemetry;
    }

    /** How many more messages to read for the lane. It always keeps one ready, with which it takes its turns. */
    synchronized int wanted(Lane lane) {
        int room = lane.room(regular, extras);
        if (ready < MAX_READ_AHEAD_OF_ALL_LANES) {
            return lane.readyCount() <= READ_AHEAD / 2 ? room + READ_AHEAD - lane.readyCount() : 0;
        }
        return lane.readyCount() == 0 ? room + 1 : 0;
    }

    void add(List<Ready> messages) {
        List<Ready> started;
        synchronized (this) {
            for (Ready message : messages) {
                message.head().lane().add(message);
                turns.add(message.head().lane());
            }
            ready += messages.size();
            started = startAll();
        }
        started.forEach(this::giveThread);
    }

    /** Those in flight go on to their end. */
    synchronized void stop() {
        isStopped = true;
    }

    private List<Ready> startAll() {
        List<Ready> started = new ArrayList<>();
        for (Lane lane = nextInTurn(); lane != null; lane = nextInTurn()) {
            started.add(lane.start());
            ready--;
            count(lane, 1);
            // To the back, so that lanes held up by a ceiling get the next free sender.
            turns.remove(lane);
            if (lane.readyCount() > 0) {
                turns.add(lane);
            }
            if (wanted(lane) > 0) {
                onRunningLow.accept(lane);
            }
        }
        return started;
    }

    private @Nullable Lane nextInTurn() {
        for (Lane lane : turns) {
            if (!isStopped && lane.room(regular, extras) > 0) {
                return lane;
            }
        }
        return null;
    }

    /** For the last of those that the lane has in flight. */
    private void count(Lane lane, int change) {
        if (lane.hasExtras()) {
            extras += change;
        } else {
            regular += change;
        }
    }

    private void giveThread(Ready first) {
        try {
            threads.execute(() -> sendFrom(first));
        } catch (RuntimeException | VirtualMachineError noThread) {
            release(first.head().lane(), UNSETTLED.result(), 0);
            onEnd.accept(first.head(), unsettled(noThread));
        }
    }

    private void sendFrom(Ready first) {
        for (Ready next = first; next != null; ) {
            long startMillis = clock.nowMillis();
            Outcome outcome = outcomeOf(next);
            List<Ready> started = endAndStart(next.head().lane(), outcome.result(), clock.nowMillis() - startMillis);
            onEnd.accept(next.head(), outcome);
            next = started.isEmpty() ? null : started.remove(0);
            started.forEach(this::giveThread);
        }
    }

    private Outcome outcomeOf(Ready message) {
        try {
            return message.sending().run(0);
        } catch (RuntimeException | VirtualMachineError failure) {
            return unsettled(failure);
        }
    }

    private Outcome unsettled(Throwable cause) {
        telemetry.warn("A queued message could not be settled, and will come again.", cause);
        return UNSETTLED;
    }

    private synchronized List<Ready> endAndStart(Lane lane, SendResult result, long tookMillis) {
        release(lane, result, tookMillis);
        return startAll();
    }

    private synchronized void release(Lane lane, SendResult result, long tookMillis) {
        count(lane, -1);
        lane.ended(result, tookMillis);
    }
}
