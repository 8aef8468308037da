package dev.fenceline.service.catalogue;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.Bounds;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Shape;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Fetches, lists and searches fences. It only picks candidates under the catalogue's lock, and tests them after. */
public final class FenceFinder {
    /** A search by distance widens from here until it has a page, so that a wide one seldom measures every fence. */
    private static final double FIRST_RADIUS_METERS = 1_000;

    private static final int RADIUS_GROWTH = 4;

    /**
     * @param position its place in the list's order, for a cursor
     * @param distanceMeters to the centimetre, and 0 from inside; null unless the search is by distance
     */
    public record Found(
            StoredFence fence, String position, @Nullable Double distanceMeters) {}

    private record Match(
            Slot slot, String position, @Nullable Double distanceMeters) {}

    private final Catalogues catalogues;

    public FenceFinder(Catalogues catalogues) {
        this.catalogues = catalogues;
    }

    /** Another consumer's fence is refused as one that does not exist. */
    public StoredFence get(String owner, String fenceId, @Nullable String consumer) {
        StoredFence fence = get(owner, fenceId);
        if (consumer != null && !fence.entry().routing().consumers().contains(consumer)) {
            throw CatalogueRefusal.notFound(fenceId);
        }
        return fence;
    }

    public StoredFence get(String owner, String fenceId) {
        return catalogues.withStore(owner, store -> {
            Slot slot = catalogues.read(owner, catalogue -> catalogue.existing(fenceId));
            return store.withFeatures(List.of(slot)).get(0);
        });
    }

    public boolean hasIdStartingWith(String owner, String prefix) {
        return catalogues.read(owner, catalogue -> catalogue.contents().hasFenceStartingWith(prefix));
    }

    /** In order of id, or of distance and then id. Inactive fences are found too. */
    public Page<Found> find(String owner, FenceSearch search, Paging paging) {
        String after = requireNonNullElse(paging.after(), "");
        int wanted = paging.limit() + 1;
        return catalogues.withStore(owner, store -> {
            FenceSearch.Near near = search.near();
            Predicate<FenceEntry> conditions = conditions(search);
            List<Match> matches = near == null
                    ? byId(owner, search, conditions, after, wanted)
                    : byDistance(owner, search, conditions, near, after, wanted);
            Page<Match> page = Page.of(
                    matches, howManyFit(matches.stream().map(Match::slot).toList(), paging.limit()), Match::position);
            List<StoredFence> fences =
                    store.withFeatures(page.items().stream().map(Match::slot).toList());
            List<Found> found = IntStream.range(0, fences.size())
                    .mapToObj(i -> new Found(fences.get(i), matches.get(i).position, matches.get(i).distanceMeters))
                    .toList();
            return new Page<>(found, page.next());
        });
    }

    private List<Slot> fencesOf(String owner, String consumer, String after) {
        return catalogues.read(
                owner,
                catalogue -> catalogue.contents().fencesAfter(after, consumer).toList());
    }

    private List<Match> byId(
            String owner, FenceSearch search, Predicate<FenceEntry> conditions, String after, int wanted) {
        String consumer = search.consumer();
        LonLat point = search.contains();
        long enough = search.equals(FenceSearch.ALL) ? wanted : Long.MAX_VALUE;
        List<Slot> candidates;
        if (point != null) {
            candidates = candidatesNear(owner, point, 0).stream()
                    .filter(slot -> slot.id().compareTo(after) > 0)
                    .sorted(Comparator.comparing(Slot::id))
                    .toList();
        } else if (consumer != null) {
            candidates = fencesOf(owner, consumer, after);
        } else {
            candidates = catalogues.read(
                    owner,
                    catalogue -> catalogue
                            .contents()
                            .fencesAfter(after)
                            .limit(enough)
                            .toList());
        }
        return candidates.stream()
                .filter(slot -> conditions.test(slot.entry()))
                .limit(wanted)
                .map(slot -> new Match(slot, slot.id(), null))
                .toList();
    }

    private List<Match> byDistance(
            String owner,
            FenceSearch search,
            Predicate<FenceEntry> conditions,
            FenceSearch.Near near,
            String after,
            int wanted) {
        String consumer = search.consumer();
        for (double radius = FIRST_RADIUS_METERS; ; radius *= RADIUS_GROWTH) {
            double reachMeters = Math.min(radius, near.withinMeters());
            List<Match> matches = new ArrayList<>();
            List<Slot> candidates = consumer == null
                    ? candidatesNear(owner, near.point(), reachMeters + 1)
                    : fencesOf(owner, consumer, "");
            for (Slot slot : candidates) {
                if (conditions.test(slot.entry())) {
                    long centimeters = Math.round(100 * metersTo(slot.entry(), near.point(), reachMeters + 1));
                    String position = String.format(Locale.ROOT, "%010d %s", centimeters, slot.id());
                    if (centimeters / 100.0 <= reachMeters && position.compareTo(after) > 0) {
                        matches.add(new Match(slot, position, centimeters / 100.0));
                    }
                }
            }
            if (matches.size() >= wanted || reachMeters == near.withinMeters()) {
                matches.sort(Comparator.comparing(Match::position));
                return matches;
            }
        }
    }

    private List<Slot> candidatesNear(String owner, LonLat point, double meters) {
        return catalogues.read(
                owner,
                catalogue -> catalogue
                        .index()
                        .idsNear(point, meters)
                        .map(catalogue::existing)
                        .toList());
    }

    /** All but the distance. */
    static Predicate<FenceEntry> conditions(FenceSearch search) {
        String text = search.text() == null ? null : caseless(search.text());
        Bounds view = search.view();
        LonLat point = search.contains();
        String consumer = search.consumer();
        return entry -> (consumer == null || entry.routing().consumers().contains(consumer))
                && (view == null || shapeOf(entry).boundsIntersect(view))
                && (text == null
                        || caseless(entry.name()).contains(text)
                        || caseless(entry.id()).contains(text))
                && (point == null || metersTo(entry, point, 1) == 0);
    }

    /** Upper case, because there ß is SS and the Greek sigma has one form. */
    private static String caseless(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFC).toUpperCase(Locale.ROOT);
    }

    /** 0 from inside, and at most {@code reachMeters}. */
    private static double metersTo(FenceEntry entry, LonLat point, double reachMeters) {
        return Math.max(0, -shapeOf(entry).depthMeters(point.lon(), point.lat(), reachMeters));
    }

    private static Shape shapeOf(FenceEntry entry) {
        return requireNonNull(entry.shape());
    }

    /** Stops at the first that passes the size of a page, so that no more Features are fetched than can be sent. */
    private static int howManyFit(List<Slot> slots, int limit) {
        int count = 0;
        for (long bytes = 0; count < Math.min(limit, slots.size()) && bytes <= Limits.PAGE_BYTES; count++) {
            bytes += slots.get(count).entry().featureBytes();
        }
        return count;
    }
}
