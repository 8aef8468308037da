package dev.fenceline.engine;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the rules need to know of one asset, beside its pings.
 *
 * @param maxSpeedKph overrides the judge's; 0 turns the jump rule off
 * @param offlineAfterMillis overrides the judge's; 0 turns the rule off
 */
public record Profile(
        Set<String> tags,
        @Nullable Double maxSpeedKph,
        @Nullable Long offlineAfterMillis) {
    public static final Profile NONE = new Profile(Set.of(), null, null);

    public Profile {
        tags = Set.copyOf(tags);
    }
}
