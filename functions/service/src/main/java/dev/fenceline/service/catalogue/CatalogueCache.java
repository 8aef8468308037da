package dev.fenceline.service.catalogue;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import java.util.List;

/** Keeps the catalogues of active owners within a budget of memory. Thread-safe. */
final class CatalogueCache {
    private static final int KIB = 1024;
    private static final int EMPTY_CATALOGUE_BYTES = 16 * KIB;

    /** A guess from what is stored, for a catalogue that has not been loaded. */
    static final int MEMORY_BYTES_PER_STORED_BYTE = 5;

    private record Weighed(Catalogue catalogue, int weightKib) {}

    private final Cache<String, Weighed> cache;
    private final Policy.Eviction<String, Weighed> eviction;
    private final long budgetKib;
    private final long revisionBytes;

    /**
     * The part of the budget that no one catalogue counts against. One that is in memory has been shown to fit,
     * however large, so it stays, with this much room for small ones beside it.
     */
    private final long sharedKib;

    /** @param revisionBytes for the revisions that each catalogue has lately replaced */
    CatalogueCache(long budgetBytes, long revisionBytes) {
        this.revisionBytes = revisionBytes;
        budgetKib = budgetBytes / KIB;
        sharedKib = budgetKib / 8;
        cache = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(budgetKib)
                .<String, Weighed>weigher((owner, weighed) -> weighed.weightKib)
                .build();
        eviction = cache.policy().eviction().orElseThrow();
    }

    Catalogue get(String owner) {
        return cache.get(owner, key -> new Weighed(new Catalogue(revisionBytes), 0)).catalogue;
    }

    /** Judging grows the cells, so this follows each use, under the catalogue's lock. */
    void weigh(String owner, Catalogue catalogue) {
        cache.put(owner, new Weighed(catalogue, weightKib(catalogue, 0)));
    }

    /** The cache would evict only after a load, by when two large catalogues could have filled the heap. */
    void makeRoom(String owner, Catalogue catalogue, List<Segment> toLoad) {
        long moreBytes = MEMORY_BYTES_PER_STORED_BYTE
                * toLoad.stream().mapToLong(Segment::indexBytes).sum();
        if (moreBytes / KIB <= sharedKib) {
            return;
        }
        long roomKib = budgetKib - weightKib(catalogue, moreBytes);
        for (String other : List.copyOf(eviction.coldest(Integer.MAX_VALUE).keySet())) {
            long othersKib = eviction.weightedSize().orElseThrow()
                    - eviction.weightOf(owner).orElse(0);
            if (othersKib > roomKib && !other.equals(owner)) {
                cache.invalidate(other);
            }
        }
    }

    private int weightKib(Catalogue catalogue, long moreBytes) {
        long bytes = EMPTY_CATALOGUE_BYTES + catalogue.memoryBytes() + moreBytes;
        return Math.toIntExact(Math.min(bytes / KIB, budgetKib - sharedKib));
    }
}
