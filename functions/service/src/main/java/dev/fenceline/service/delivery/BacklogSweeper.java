package dev.fenceline.service.delivery;

import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.port.UnreadableDataException;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.subscriptions.Subscriptions;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;

/** Puts waiting deliveries back into the queue when they are due, taking the subscriptions in turn. Safe to repeat. */
public final class BacklogSweeper {
    /** A quarter of the messages that SQS looks at, so that one release leaves room for everyone else. */
    private static final int MAX_PER_SUBSCRIPTION = 30_000;

    private record Turn(Alarms.Watch watch, int queuedSoFar) {}

    private final Alarms alarms;
    private final ChatRoom chatRoom;
    private final Subscriptions subscriptions;
    private final ServiceClock clock;
    private final Telemetry telemetry;

    public BacklogSweeper(
            Alarms alarms, ChatRoom chatRoom, Subscriptions subscriptions, ServiceClock clock, Telemetry telemetry) {
        this.alarms = alarms;
        this.chatRoom = chatRoom;
        this.subscriptions = subscriptions;
        this.clock = clock;
        this.telemetry = telemetry;
    }

    /** Returns how many it queued. Those not reached within {@code budget} are still due at the next sweep. */
    public long sweep(Duration budget) {
        long startMillis = clock.nowMillis();
        Deque<Turn> turns = firstTurns();
        long queued = 0;
        while (!turns.isEmpty() && clock.nowMillis() - startMillis < budget.toMillis()) {
            Turn turn = turns.removeFirst();
            int rung = ring(turn.watch, startMillis);
            queued += rung;
            if (rung > 0 && turn.queuedSoFar + rung < MAX_PER_SUBSCRIPTION) {
                turns.addLast(new Turn(turn.watch, turn.queuedSoFar + rung));
            }
        }
        return queued;
    }

    /** From anywhere in the list, so that sweeps that run out of time do not always miss the same ones. */
    private Deque<Turn> firstTurns() {
        List<Alarms.Watch> watches = new ArrayList<>(alarms.watches());
        Collections.rotate(watches, (int) (clock.jitter() * watches.size()));
        return watches.stream().map(watch -> new Turn(watch, 0)).collect(Collectors.toCollection(ArrayDeque::new));
    }

    private int ring(Alarms.Watch watch, long nowMillis) {
        try {
            chatRoom.callIfForgotten(watch);
            // Deleting a subscription is its last release.
            int releases = subscriptions
                    .find(watch.owner(), watch.subscriptionId())
                    .map(Subscription::releases)
                    .orElse(Integer.MAX_VALUE);
            return alarms.ring(watch, releases, nowMillis);
        } catch (StoreUnavailableException | UnreadableDataException e) {
            telemetry.warn("The retries of " + watch.subscriptionId() + " are left for the next sweep.", e);
            return 0;
        }
    }
}
