package dev.fenceline.local.embedded.sending;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A group of which one message is in hand. Of those behind it only the stretch of each lane is remembered, so a long
 * backlog of one asset takes no memory and hides no other. Only the scheduling thread changes it.
 */
final class Group {
    /** Holds messages of the group that have been passed over. Both ends are included. */
    record Stretch(Lane lane, long fromId, long toId) {}

    private final String name;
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

    void passOver(Lane lane, long id) {
        passedOver.merge(lane, new Stretch(lane, id, id), (before, now) -> new Stretch(lane, before.fromId, id));
        isAwaited = true;
    }

    Optional<Stretch> earliestPassedOver() {
        return passedOver.values().stream().min(Comparator.comparingLong(Stretch::fromId));
    }

    /** Takes off the start of the stretch, up to and including a message. */
    void advance(Stretch stretch, long throughId) {
        if (throughId < stretch.toId) {
            passedOver.put(stretch.lane, new Stretch(stretch.lane, throughId + 1, stretch.toId));
        } else {
            passedOver.remove(stretch.lane);
        }
        isAwaited = !passedOver.isEmpty();
    }
}
