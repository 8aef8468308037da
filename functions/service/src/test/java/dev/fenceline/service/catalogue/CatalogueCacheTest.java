package dev.fenceline.service.catalogue;

import static dev.fenceline.service.testing.Samples.collection;
import static dev.fenceline.service.testing.Samples.fence;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.testing.TestService;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Scaled down: a large catalogue here is larger than the whole budget, as 248,000 fences are in a heap of 256 MB. */
class CatalogueCacheTest {
    private static final int BUDGET_BYTES = 1024 * 1024;
    private static final int LARGE_FENCES = 3_000;

    private final TestService test = new TestService();
    private final Catalogues catalogues = new Catalogues(
            test.memory.rows, test.memory.blobs, new CatalogueCache(BUDGET_BYTES, RevisionCache.USUAL_BYTES));

    @Test
    void aLargeOwnerStaysBesideASmallOne() {
        addFences("large", LARGE_FENCES);
        addFences("small", 3);
        assertThat(List.of(isLoadedAnew("large"), isLoadedAnew("small"))).containsOnly(true);

        for (int batch = 0; batch < 50; batch++) {
            assertThat(List.of(isLoadedAnew("large"), isLoadedAnew("small"))).containsOnly(false);
        }
        Totals large =
                catalogues.read("large", catalogue -> catalogue.contents().totals());
        assertThat(large.memoryBytes()).isGreaterThan(BUDGET_BYTES);
    }

    @Test
    void ownersThatDoNotFitTogetherAreDropped() {
        List<String> owners = IntStream.range(0, 20).mapToObj(i -> "owner" + i).toList();
        owners.forEach(owner -> addFences(owner, 150));
        owners.forEach(this::isLoadedAnew);

        assertThat(owners.stream().filter(this::isLoadedAnew)).hasSizeBetween(10, 20);
    }

    @Test
    void roomForALargeOwnerIsMadeBeforeItIsLoaded() {
        addFences("first", LARGE_FENCES);
        var cache = new CatalogueCache(BUDGET_BYTES, RevisionCache.USUAL_BYTES);
        Catalogue first = cache.get("first");
        first.refresh(catalogues.store("first"), toLoad -> {});
        cache.weigh("first", first);
        List<Segment> asLarge = catalogues.store("first").readHead().segments();
        assertThat(cache.get("first")).isSameAs(first);

        cache.makeRoom("second", cache.get("second"), asLarge);

        assertThat(cache.get("first")).isNotSameAs(first);
    }

    private void addFences(String owner, int count) {
        test.clientFor(owner, Scope.ADMIN)
                .ok("POST", "/fences", collection(IntStream.range(0, count).mapToObj(i -> fence("f" + i, 0, ""))));
    }

    private boolean isLoadedAnew(String owner) {
        long before = test.memory.blobs.bytesRead();
        assertThat(catalogues.<Boolean>read(owner, catalogue -> catalogue.has("f0")))
                .isTrue();
        return test.memory.blobs.bytesRead() > before;
    }
}
