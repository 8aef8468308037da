package dev.fenceline.service.catalogue;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.FenceRules;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.Table;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where one owner's former revisions lie. Each is stored under its fence, and by the stamp of the edit that replaced it.
 * The latter have a partition for each class of lifetime, so a revision that was in force at some time was replaced no
 * longer after it than its class allows. The names and classes are part of the stored format.
 */
record ArchiveKeys(String owner) {
    private static final List<Long> LIFETIME_HOURS = List.of(1L, 4L, 16L, 64L, 256L, 1_000_000L);

    /** A revision for no more assets than this is also stored under each, so that no other asset reads it. */
    private static final int MAX_NAMED_ASSETS = 4;

    /** The few assets that alone a revision applies to, or null. */
    static @Nullable Set<String> namedBy(FenceRules rules) {
        Set<String> assets = rules.assets();
        return assets != null && assets.size() <= MAX_NAMED_ASSETS && rules.assetTags() == null ? assets : null;
    }

    String byFence(String fenceId) {
        return RowKey.partitionOf("revisions", owner, fenceId);
    }

    /** Holds the fence's deletion, once its tombstone has left the catalogue. */
    RowKey lastDeletion(String fenceId) {
        return new RowKey(Table.CATALOGUES, byFence(fenceId), "z");
    }

    String byLifetime(FenceEntry entry, long untilStamp) {
        return byLifetime(classOf(untilStamp - entry.revision().stamp()), namedBy(entry.rules()) != null);
    }

    String byAsset(String assetId) {
        return RowKey.partitionOf("former-of", owner, assetId);
    }

    /**
     * These also hold the revisions that changed the past, those that they replaced or prolonged, and all that
     * follow such, since only they show that a replaced revision holds no longer. A fence that has
     * always named the same few assets has them under those, so that no other asset's track reads them.
     *
     * @param lifetime in stamps, from the earliest time at which the revision or its replacement matters
     * @param isByMend whether a mend replaced it or an earlier one, which may still hold on a track that has seen that edit
     */
    Stream<String> mended(FenceEntry entry, long lifetime, boolean isByMend) {
        return entry.revision().keepsItsAssets()
                ? Stream.concat(
                        Stream.of(mendedNamed()),
                        requireNonNull(entry.rules().assets()).stream().map(this::byAsset))
                : Stream.of(mendedClass(classOf(lifetime), isByMend));
    }

    /** Those of {@link #mended} that were replaced after one stamp, and by another. */
    List<RowRange> mendedWithin(long afterStamp, long untilStamp, boolean newestFirst) {
        Stream<String> shared = LIFETIME_HOURS.stream()
                .flatMap(hours -> Stream.of(mendedClass(hours, false), mendedClass(hours, true)));
        return Stream.concat(shared, Stream.of(mendedNamed()))
                .map(partition -> range(partition, afterStamp, untilStamp, newestFirst))
                .toList();
    }

    /** Those of {@link #mended} that matter between two stamps, and some later ones, but for those under assets. */
    List<RowRange> mendedInForceWithin(long fromStamp, long untilStamp, boolean isByMend) {
        return LIFETIME_HOURS.stream()
                .map(hours ->
                        range(mendedClass(hours, isByMend), fromStamp, untilStamp + hours * Stamps.PER_HOUR, false))
                .toList();
    }

    String mends() {
        return RowKey.partitionOf("mends", owner);
    }

    /** The revisions that were replaced after one stamp, and by another. */
    List<RowRange> replacedWithin(long afterStamp, long untilStamp, boolean newestFirst) {
        return LIFETIME_HOURS.stream()
                .flatMap(hours -> Stream.of(byLifetime(hours, false), byLifetime(hours, true)))
                .map(partition -> range(partition, afterStamp, untilStamp, newestFirst))
                .toList();
    }

    /** Every revision that was in force between two stamps, and some later ones. */
    List<RowRange> inForceWithin(long fromStamp, long untilStamp, boolean areNamed) {
        return LIFETIME_HOURS.stream()
                .map(hours ->
                        range(byLifetime(hours, areNamed), fromStamp, untilStamp + hours * Stamps.PER_HOUR, false))
                .toList();
    }

    static RowRange range(String partition, long afterStamp, long untilStamp, boolean newestFirst) {
        return new RowRange(Table.CATALOGUES, partition, Stamps.past(afterStamp), Stamps.past(untilStamp), newestFirst);
    }

    private static long classOf(long lifetime) {
        return LIFETIME_HOURS.stream()
                .filter(hours -> lifetime <= hours * Stamps.PER_HOUR)
                .findFirst()
                .orElseThrow();
    }

    private String mendedNamed() {
        return RowKey.partitionOf("former-mended-named", owner);
    }

    private String mendedClass(long hours, boolean isByMend) {
        return RowKey.partitionOf(isByMend ? "former-mended" : "former-mending", owner, Long.toString(hours));
    }

    private String byLifetime(long hours, boolean areNamed) {
        return RowKey.partitionOf(areNamed ? "former-named" : "former", owner, Long.toString(hours));
    }
}
