package dev.fenceline.service.port;

import org.jspecify.annotations.Nullable;

/** Names one asset of one owner. Neither part holds a control character. */
public record AssetKey(String owner, String asset) {
    /** Written out, because every ping looks its key up several times, and the generated methods are slower. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AssetKey key && asset.equals(key.asset) && owner.equals(key.owner);
    }

    @Override
    public int hashCode() {
        return 31 * owner.hashCode() + asset.hashCode();
    }
}
