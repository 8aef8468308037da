package dev.fenceline.engine.state;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An asset's memberships, in fence-id order. Immutable, so a rule can walk one while it builds the next. */
public final class Memberships {
    public static final Memberships NONE = new Memberships(new Membership[0]);

    private final Membership[] byFenceId;

    private Memberships(Membership[] byFenceId) {
        this.byFenceId = byFenceId;
    }

    static Memberships ofSorted(List<Membership> sorted) {
        return ofSorted(sorted.toArray(new Membership[0]));
    }

    /** Takes the array over. */
    public static Memberships ofSorted(Membership[] sorted) {
        return sorted.length == 0 ? NONE : new Memberships(sorted);
    }

    public int size() {
        return byFenceId.length;
    }

    public Membership get(int index) {
        return byFenceId[index];
    }

    public List<Membership> all() {
        return List.of(byFenceId);
    }

    public @Nullable Membership find(String fenceId) {
        int index = firstFrom(fenceId);
        return isAt(index, fenceId) ? byFenceId[index] : null;
    }

    /** With this one added, or in place of its fence's. */
    public Memberships with(Membership membership) {
        int index = firstFrom(membership.fenceId());
        int replaced = isAt(index, membership.fenceId()) ? 1 : 0;
        Membership[] next = new Membership[byFenceId.length + 1 - replaced];
        System.arraycopy(byFenceId, 0, next, 0, index);
        next[index] = membership;
        System.arraycopy(byFenceId, index + replaced, next, index + 1, next.length - index - 1);
        return new Memberships(next);
    }

    public Memberships without(String fenceId) {
        int index = firstFrom(fenceId);
        if (!isAt(index, fenceId)) {
            return this;
        }
        if (byFenceId.length == 1) {
            return NONE;
        }
        Membership[] next = new Membership[byFenceId.length - 1];
        System.arraycopy(byFenceId, 0, next, 0, index);
        System.arraycopy(byFenceId, index + 1, next, index, next.length - index);
        return new Memberships(next);
    }

    private boolean isAt(int index, String fenceId) {
        return index < byFenceId.length && byFenceId[index].fenceId().equals(fenceId);
    }

    /** The index of the first membership whose fence id is not before this one. */
    @SuppressWarnings("ReferenceEquality") // Only to save reading the strings.
    private int firstFrom(String fenceId) {
        int low = 0;
        int high = byFenceId.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            String id = byFenceId[middle].fenceId();
            if (id == fenceId) {
                return middle;
            } else if (id.compareTo(fenceId) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Memberships memberships && Arrays.equals(byFenceId, memberships.byFenceId);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(byFenceId);
    }
}
