package dev.fenceline.formats.asset;

import dev.fenceline.engine.Profile;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an owner has said about one asset.
 *
 * @param eventData a JSON object, as text
 */
public record AssetProfile(
        @Nullable String name,
        List<String> tags,
        @Nullable String eventData,
        @Nullable Double maxSpeedKph,
        @Nullable Long offlineAfterSeconds) {
    public static final AssetProfile NONE = new AssetProfile(null, List.of(), null, null, null);

    public AssetProfile {
        tags = List.copyOf(tags);
    }

    /** The part that the engine judges by. */
    public Profile forRules() {
        boolean isPlain = tags.isEmpty() && maxSpeedKph == null && offlineAfterSeconds == null;
        return isPlain
                ? Profile.NONE
                : new Profile(
                        Set.copyOf(tags), maxSpeedKph, offlineAfterSeconds == null ? null : 1000 * offlineAfterSeconds);
    }
}
