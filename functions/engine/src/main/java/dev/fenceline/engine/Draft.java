package dev.fenceline.engine;

import dev.fenceline.engine.AssetState.Extras;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An asset's next state and its transitions, while one step works on them. Nothing is copied until it changes. */
final class Draft {
    final String assetId;
    final FenceSet fences;

    @Nullable
    Ping lastPing;

    long latestTimeMillis;
    long version;
    Extras extras;

    private final AssetState before;
    private final int maxTransitions;
    private long sequence;
    private Membership[] memberships;
    private int size;
    private boolean copied;
    private @Nullable List<Transition> transitions;

    Draft(String assetId, AssetState state, FenceSet fences, int maxTransitions) {
        this.assetId = assetId;
        this.fences = fences;
        this.maxTransitions = maxTransitions;
        before = state;
        lastPing = state.lastPing;
        latestTimeMillis = state.latestTimeMillis;
        version = state.version;
        extras = state.extras;
        sequence = state.sequence;
        memberships = state.memberships;
        size = memberships.length;
    }

    int size() {
        return size;
    }

    Membership get(int index) {
        return memberships[index];
    }

    /** The index of a fence's membership, or the complement of where it belongs. Only looks from an index on. */
    int find(String fenceId, int from) {
        for (int index = from; index < size; index++) {
            int order = Fence.compareIds(memberships[index].fenceId(), fenceId);
            if (order >= 0) {
                return order == 0 ? index : ~index;
            }
        }
        return ~size;
    }

    @SuppressWarnings("ReferenceEquality") // Only to save a copy.
    void set(int index, Membership membership) {
        if (membership != memberships[index]) {
            makeRoom(0);
            memberships[index] = membership;
        }
    }

    void insert(int index, Membership membership) {
        makeRoom(1);
        System.arraycopy(memberships, index, memberships, index + 1, size++ - index);
        memberships[index] = membership;
    }

    void remove(int index) {
        makeRoom(0);
        System.arraycopy(memberships, index + 1, memberships, index, --size - index);
    }

    private void makeRoom(int more) {
        if (!copied || size + more > memberships.length) {
            memberships = Arrays.copyOf(memberships, size + more + size / 2);
            copied = true;
        }
    }

    /** The last ping that counted for a fence. */
    Ping lastCounted(Membership membership) {
        return membership.lastCounted() != null ? membership.lastCounted() : Objects.requireNonNull(lastPing);
    }

    /** Whether the step must stop before its next transition. */
    boolean isFull() {
        return transitions != null && transitions.size() >= maxTransitions;
    }

    /** Records the enter, and returns the membership that it begins. */
    Membership enter(Fence fence, Reason reason, Ping at) {
        add(EventType.ENTER, reason, fence.id(), at, 0, fence.rules().triggerOn() != TriggerOn.EXIT);
        return Membership.entered(fence.id(), at.timeMillis());
    }

    /** Records the exit. The caller takes the membership away. */
    void exit(Membership membership, FenceRules rules, Reason reason, Ping at) {
        boolean forgotten = reason == Reason.EXPIRED && rules.onExpiry() == OnExpiry.FORGET;
        long stayMillis = Math.max(0, at.timeMillis() - membership.sinceMillis());
        add(
                EventType.EXIT,
                reason,
                membership.fenceId(),
                at,
                stayMillis,
                rules.triggerOn() != TriggerOn.ENTER && !forgotten);
    }

    /** Ends a membership, with an exit if the asset was inside. Returns false, and does nothing, if the step is full. */
    boolean drop(int index, Reason reason, Ping at) {
        Membership membership = memberships[index];
        if (membership.inside()) {
            if (isFull()) {
                return false;
            }
            exit(membership, fences.rulesOf(membership.fenceId()), reason, at);
        }
        remove(index);
        return true;
    }

    /** The fingerprints of all pings at the latest time. */
    List<Long> fingerprints() {
        List<Long> all = new ArrayList<>(extras.fingerprints());
        if (lastPing != null) {
            all.add(AssetState.fingerprint(lastPing));
        }
        return all;
    }

    /** Records a dwell or a cross. */
    void publish(EventType type, Reason reason, String fenceId, Ping at) {
        add(type, reason, fenceId, at, 0, true);
    }

    private void add(EventType type, Reason reason, String fenceId, Ping at, long stayMillis, boolean published) {
        if (published) {
            sequence = Math.max(sequence + 1, latestTimeMillis);
        }
        if (transitions == null) {
            transitions = new ArrayList<>(4);
        }
        transitions.add(new Transition(
                type,
                reason,
                fenceId,
                at.timeMillis(),
                at.lon(),
                at.lat(),
                published ? sequence : 0,
                type == EventType.EXIT
                        ? Visit.opened(fenceId, at.timeMillis() - stayMillis, 0, reason)
                                .closed(at.timeMillis(), reason, at.timeMillis())
                        : null,
                Transition.Details.NONE));
    }

    /** Notes where to go on, and returns false for the caller to pass up. */
    boolean stopAt(Bookmark bookmark) {
        extras = extras.withBookmark(bookmark);
        return false;
    }

    @SuppressWarnings("ReferenceEquality") // Unchanged means the very same objects.
    Step toStep(boolean finished) {
        boolean changed = copied || transitions != null || lastPing != before.lastPing || extras != before.extras;
        Membership[] exact = size == memberships.length ? memberships : Arrays.copyOf(memberships, size);
        return new Step(
                changed ? new AssetState(lastPing, latestTimeMillis, exact, sequence, version, extras) : before,
                transitions == null ? List.of() : transitions,
                finished ? Step.Outcome.DONE : Step.Outcome.UNFINISHED);
    }
}
