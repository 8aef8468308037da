package dev.fenceline.local.embedded.sending;

import dev.fenceline.local.embedded.sqlite.SqliteQueue;
import dev.fenceline.local.embedded.sqlite.SqliteQueue.Queued;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * A group of which one message is in hand. Of those behind it the first few are kept, and of the rest only the stretch of each lane, so a long
 * backlog of one asset takes no memory and hides no other. Only the scheduling thread changes it.
 */
final class Group {
    private static final int MAX_KEPT = 3;

    /** Holds messages of the group that have been passed over. Both ends are included. */
    private record Stretch(Lane lane, long fromId, long toId) {}

    private final String name;
    private final Queue<Head> kept = new ArrayDeque<>(MAX_KEPT);
    private final Map<Lane, Stretch> passedOver = new HashMap<>();
    private volatile boolean isAwaited;

    Group(String name) {
        this.name = name;
    }

    String name() {
        return name;
    }

    /** Whether another message waits for the one in hand. Thread-safe. */
    boolean isAwaited() {
        return isAwaited;
    }

    void passOver(Lane lane, Queued message) {
        long id = message.id();
        if (passedOver.isEmpty() && kept.size() < MAX_KEPT) {
            kept.add(new Head(lane, this, id, message.body()));
        } else {
            passedOver.merge(lane, new Stretch(lane, id, id), (before, now) -> new Stretch(lane, before.fromId, id));
        }
        isAwaited = true;
    }

    /** Takes the next of those that were passed over, if any is left. */
    @Nullable
    Head takeNext(SqliteQueue queue) {
        Head next = kept.poll();
        if (next == null && !passedOver.isEmpty()) {
            next = takeFirstOf(Collections.min(passedOver.values(), Comparator.comparingLong(Stretch::fromId)), queue);
        }
        isAwaited = !kept.isEmpty() || !passedOver.isEmpty();
        return next;
    }

    private Head takeFirstOf(Stretch stretch, SqliteQueue queue) {
        Queued first = queue.firstOf(name, stretch.lane.name(), stretch.fromId, stretch.toId);
        if (first.id() == stretch.toId) {
            passedOver.remove(stretch.lane);
        } else {
            passedOver.put(stretch.lane, new Stretch(stretch.lane, first.id() + 1, stretch.toId));
        }
        return new Head(stretch.lane, this, first.id(), first.body());
    }
}
