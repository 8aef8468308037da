package dev.fenceline.service.catalogue;

import dev.fenceline.engine.FenceRules;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import java.util.Collection;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What an owner's fences add up to.
 *
 * @param listEntries those of {@code assets}, {@code asset_tags} and {@code consumers}
 * @param memoryBytes an estimate of the heap that they take, with their tree but without the cells
 */
record Totals(long fences, long vertices, long listEntries, long memoryBytes) {
    static final Totals NONE = new Totals(0, 0, 0, 0);

    private static final int BYTES_PER_ENTRY = 300;
    private static final int BYTES_PER_SHAPE = 250;
    private static final int BYTES_PER_VERTEX = 24;
    private static final int BYTES_PER_LIST_ENTRY = 70;
    private static final int BYTES_PER_SCHEDULE = 200;

    /** The totals once one entry has taken the place of another. Either may be absent. */
    Totals replacing(@Nullable FenceEntry before, @Nullable FenceEntry after) {
        Totals less = of(before);
        Totals more = of(after);
        return new Totals(
                fences - less.fences + more.fences,
                vertices - less.vertices + more.vertices,
                listEntries - less.listEntries + more.listEntries,
                memoryBytes - less.memoryBytes + more.memoryBytes);
    }

    void requireWithinLimits() {
        requireWithin(fences, Limits.OWNER_FENCES, "fences", CatalogueRefusal.TOO_MANY_FENCES);
        requireWithin(vertices, Limits.OWNER_VERTICES, "vertices", CatalogueRefusal.TOO_MANY_OWNER_VERTICES);
        requireWithin(
                listEntries,
                Limits.OWNER_LIST_ENTRIES,
                "entries in assets, asset_tags and consumers",
                CatalogueRefusal.TOO_MANY_LIST_ENTRIES);
    }

    private static Totals of(@Nullable FenceEntry entry) {
        if (entry == null) {
            return NONE;
        }
        FenceRules rules = entry.rules();
        String eventData = entry.routing().eventData();
        long listed = size(entry.routing().consumers()) + size(rules.assets()) + size(rules.assetTags());
        long remembered =
                (long) entry.history().assets().size() + entry.history().tags().size();
        long bytes = BYTES_PER_ENTRY
                + entry.id().length()
                + entry.name().length()
                + (eventData == null ? 0 : eventData.length())
                + (rules.schedule().isAlways() ? 0 : BYTES_PER_SCHEDULE)
                + BYTES_PER_LIST_ENTRY * (listed + remembered);
        long vertices = entry.vertexCount();
        return entry.isDeleted()
                ? new Totals(0, 0, 0, bytes)
                : new Totals(1, vertices, listed, bytes + BYTES_PER_SHAPE + BYTES_PER_VERTEX * vertices);
    }

    private static long size(@Nullable Collection<String> list) {
        return list == null ? 0 : list.size();
    }

    private static void requireWithin(long count, int limit, String unit, CatalogueRefusal code) {
        if (count > limit) {
            throw new Problem(
                    code,
                    null,
                    String.format(
                            Locale.ROOT,
                            "This would make %,d %s, over the limit of %,d %s per owner. Nothing was saved.",
                            count,
                            unit,
                            limit,
                            unit));
        }
    }
}
