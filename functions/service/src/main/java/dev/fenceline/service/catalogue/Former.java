package dev.fenceline.service.catalogue;

import dev.fenceline.engine.Fence;
import org.jspecify.annotations.Nullable;

/**
 * A revision as the judging of a track needs it.
 *
 * @param fence null if it is a deletion or inactive
 * @param untilStamp that of the edit that replaced it, or {@link Long#MAX_VALUE}. A restore prolongs it.
 */
record Former(FenceEntry entry, @Nullable Fence fence, long untilStamp) {
    static Former of(FenceEntry entry, long untilStamp) {
        return new Former(entry, entry.active() ? entry.toFence() : null, untilStamp);
    }

    Revision revision() {
        return entry.revision();
    }
}
