package dev.fenceline.engine.rules;

import dev.fenceline.engine.Ping;
import dev.fenceline.engine.index.NearFences;
import dev.fenceline.engine.state.Membership;
import dev.fenceline.engine.state.Memberships;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One walk along an asset's memberships and the fences near a fix, which are both in id order. It stops only at the
 * fences that the fix may change something about, and starts at the first of those.
 */
final class FenceWalk {
    private final Memberships held;
    private final NearFences near;
    private final String assetId;
    private final Set<String> tags;
    private final Ping fix;
    private final boolean stopsEverywhere;
    private int heldIndex;
    private int nearIndex;

    /** Negative at a fence that is only near, positive at one that is only held, and 0 at one that is both. */
    private int order;

    private boolean metCopiedId;

    /** @param stopsEverywhere for one who wants the reasons why nothing changes */
    FenceWalk(String assetId, Set<String> tags, Memberships held, NearFences near, Ping fix, boolean stopsEverywhere) {
        this.assetId = assetId;
        this.tags = tags;
        this.held = held;
        this.near = near;
        this.fix = fix;
        this.stopsEverywhere = stopsEverywhere;
        goToStop();
    }

    boolean isOver() {
        return heldIndex == held.size() && nearIndex == near.size();
    }

    /** The asset's in the fence at this stop. */
    @Nullable
    Membership membership() {
        return order < 0 ? null : held.get(heldIndex);
    }

    /** That of the fence at this stop among those that are near, or {@link NearFences#ABSENT}. */
    int index() {
        return order > 0 ? NearFences.ABSENT : nearIndex;
    }

    void advance() {
        heldIndex += order < 0 ? 0 : 1;
        nearIndex += order > 0 ? 0 : 1;
        goToStop();
    }

    private void goToStop() {
        while (nearIndex < near.size()) {
            order = heldIndex == held.size()
                    ? -1
                    : compare(near.fenceId(nearIndex), held.get(heldIndex).fenceId());
            if (order > 0 || stopsEverywhere || (order < 0 ? mayEnter() : !stays(held.get(heldIndex)))) {
                return;
            }
            heldIndex += order < 0 ? 0 : 1;
            nearIndex++;
        }
        order = 1;
    }

    private boolean mayEnter() {
        return near.mayReachEnterMargin(nearIndex) && near.appliesTo(nearIndex, assetId, tags);
    }

    private boolean stays(Membership membership) {
        return membership.lastCounted() == null
                && near.appliesTo(nearIndex, assetId, tags)
                && FixEffect.of(membership, near.fence(nearIndex), near, nearIndex, fix) == FixEffect.STAYS;
    }

    @SuppressWarnings("ReferenceEquality") // Only to save reading the strings.
    private int compare(String nearId, String heldId) {
        if (nearId == heldId) {
            return 0;
        }
        int byText = nearId.compareTo(heldId);
        metCopiedId |= byText == 0;
        return byText;
    }

    /**
     * Equal memberships, which share the ids of the fences near. A state that was read from its bytes has copies of
     * them, which take memory, and time to compare.
     */
    Memberships withSharedIds(Memberships memberships) {
        return metCopiedId ? withIdsOf(near, memberships) : memberships;
    }

    private static Memberships withIdsOf(NearFences near, Memberships memberships) {
        Membership[] shared = new Membership[memberships.size()];
        int index = 0;
        for (int each = 0; each < shared.length; each++) {
            Membership membership = memberships.get(each);
            int byText = 1;
            while (index < near.size() && (byText = near.fenceId(index).compareTo(membership.fenceId())) < 0) {
                index++;
            }
            shared[each] = byText == 0 ? membership.withFenceId(near.fenceId(index++)) : membership;
        }
        return Memberships.ofSorted(shared);
    }
}
