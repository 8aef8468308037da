package dev.fenceline.service.catalogue;

import dev.fenceline.engine.Bounds;
import dev.fenceline.engine.LonLat;
import org.jspecify.annotations.Nullable;

/**
 * Which fences are wanted: those that meet every condition that is given.
 *
 * @param consumer one that the fence lists
 * @param text part of the name or id, in any case
 * @param view a box that the fence's bounds touch
 * @param contains a point in the fence or on its boundary
 */
public record FenceSearch(
        @Nullable String consumer,
        @Nullable String text,
        @Nullable Bounds view,
        @Nullable LonLat contains,
        @Nullable Near near) {
    public static final FenceSearch ALL = new FenceSearch(null, null, null, null, null);

    public record Near(LonLat point, double withinMeters) {}

    public FenceSearch ofConsumer(@Nullable String wanted) {
        return new FenceSearch(wanted, text, view, contains, near);
    }
}
