package dev.fenceline.service.port;

import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One item per asset. Only the evaluator writes it. */
public interface AssetStore {
    /** For {@link Item#wakeAtMillis} and {@link Item#evictAtMillis}. */
    long NEVER = Long.MAX_VALUE;

    /**
     * @param version 1 for the first write, and one more for each later one
     * @param wakeAtMillis the time from which {@link #forEachDue} reports the asset
     * @param evictAtMillis the time from which the store may delete the item, silently and perhaps days late
     */
    record Item(AssetKey key, long version, Payload content, long wakeAtMillis, long evictAtMillis) {
        public Item(AssetKey key, long version, byte[] state, long wakeAtMillis, long evictAtMillis) {
            this(key, version, new Payload.Encoded(state), wakeAtMillis, evictAtMillis);
        }

        public byte[] state() {
            return content.toBytes();
        }

        @SuppressWarnings("ReferenceEquality") // Only to save a copy.
        public Item toHold() {
            Payload held = content.toHold();
            return held == content ? this : new Item(key, version, held, wakeAtMillis, evictAtMillis);
        }

        public Item encoded() {
            return new Item(key, version, state(), wakeAtMillis, evictAtMillis);
        }
    }

    /** An outbox, if present, is stored atomically with the item and reaches dispatch at least once, in order per asset. */
    @SuppressWarnings("ArrayRecordComponent")
    record Write(Item item, byte @Nullable [] outbox) {}

    /** A key that is in neither list has no item. */
    record Read(List<Item> found, List<AssetKey> unread) {}

    enum WriteResult {
        WRITTEN,
        /** The stored version was not the one before the item's. */
        CONFLICT,
        /** A passing fault: the write may or may not have happened. */
        UNAVAILABLE,
        /** The store can never hold this item. */
        TOO_LARGE
    }

    /** A consistent read of any number of distinct keys. */
    Read read(Collection<AssetKey> keys);

    /** As {@link #read}, but it may give what was stored before the latest writes. */
    default Read glance(Collection<AssetKey> keys) {
        return read(keys);
    }

    default boolean isGlanceCheaper() {
        return false;
    }

    /** Writes each item on its own, if the stored version (0 for none) is one less. Keys are distinct; results match by position. */
    List<WriteResult> write(List<Write> writes);

    /** The owner's first asset ids after {@code afterAsset} ("" for the start), in UTF-8 order. Fewer than {@code limit} means the end. May lag behind writes. */
    List<String> listIds(String owner, String afterAsset, int limit);

    /** Passes on, a page at a time, the assets whose wake time has come, until {@code page} returns false. May lag behind writes. */
    void forEachDue(long nowMillis, Predicate<List<AssetKey>> page);

    /** How many assets are best read, judged and written together. */
    default int assetsPerRound() {
        return 500;
    }

    /** Whether writes with an outbox or with rows cost so much less together that they should wait for the batch's others. */
    default boolean sharesCommits() {
        return false;
    }

    /** How often it is worth reading all of an owner's assets, to find those that are parked in new fences. */
    default long scanIntervalMillis() {
        return 1_000;
    }
}
