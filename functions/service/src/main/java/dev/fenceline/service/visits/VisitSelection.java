package dev.fenceline.service.visits;

import dev.fenceline.engine.Visit;
import dev.fenceline.service.catalogue.Catalogue;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.catalogue.ConvertedFences;
import dev.fenceline.service.history.History;
import dev.fenceline.service.keys.Visibility;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowRange;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which rows one list reads and shows. A visit with no consumers of its own, which an earlier release began, has no row
 * under a consumer. It belongs to those that its fence is known to have listed.
 *
 * @param upgradeMillis all such visits began before this
 */
record VisitSelection(Visibility visibility, Visits.Filter filter, ConvertedFences converted, long upgradeMillis) {
    static VisitSelection of(Visibility visibility, Visits.Filter filter, Catalogues catalogues, History history) {
        String owner = visibility.owner();
        String consumer = visibility.consumer();
        ConvertedFences converted =
                consumer == null ? ConvertedFences.NONE : catalogues.read(owner, Catalogue::converted);
        return new VisitSelection(
                visibility,
                filter,
                converted,
                consumer == null || converted.listing(consumer).isEmpty() ? 0 : history.upgradedByMillis(owner));
    }

    List<RowRange> ranges() {
        List<RowRange> ranges = new ArrayList<>(VisitKeys.ranges(visibility, filter, VisitKeys.Length.ALL));
        String consumer = consumerToRead();
        if (consumer != null) {
            List<String> fenceIds = converted.listing(consumer).stream()
                    .filter(id -> filter.fenceId() == null || filter.fenceId().equals(id))
                    .toList();
            VisitKeys.Length.ALL.stream()
                    .filter(length -> length.canReach(upgradeMillis, filter.sinceMillis()))
                    .forEach(length -> ranges.addAll(earlierRanges(fenceIds, length)));
        }
        return ranges;
    }

    /** Whether the list also meets this visit in the consumer's own rows. */
    boolean isSecondCopy(Row row, StoredVisit stored) {
        return consumerToRead() != null && stored.consumers() != null && !VisitKeys.isByConsumer(row.key());
    }

    boolean selects(StoredVisit stored) {
        Visit visit = stored.visit();
        String consumer = visibility.consumer();
        boolean isConsumers = visibility.selects(stored.knownConsumers())
                || (consumer != null
                        && stored.consumers() == null
                        && converted.listing(consumer).contains(visit.fenceId())
                        && converted.isKnownAt(visit.fenceId(), visit.arrivalMillis()));
        return isConsumers
                && (filter.assetId() == null || filter.assetId().equals(stored.assetId()))
                && filter.selects(visit);
    }

    /**
     * Under each fence, or under the owner, whichever takes fewer reads to fill a page. The owner has fewer ranges, but
     * only the fences' share of their rows is wanted.
     */
    private List<RowRange> earlierRanges(List<String> fenceIds, VisitKeys.Length length) {
        long fences = fenceIds.size();
        boolean isOwnerCheaper = (long) length.shards() * converted.count() < fences * fences;
        return isOwnerCheaper
                ? rangesUntilUpgrade(null, length)
                : fenceIds.stream()
                        .flatMap(id -> rangesUntilUpgrade(id, length).stream())
                        .toList();
    }

    private List<RowRange> rangesUntilUpgrade(@Nullable String fenceId, VisitKeys.Length length) {
        return VisitKeys.ranges(
                Visibility.allOf(visibility.owner()),
                new Visits.Filter(null, fenceId, filter.sinceMillis(), Math.min(filter.untilMillis(), upgradeMillis)),
                List.of(length));
    }

    private @Nullable String consumerToRead() {
        return visibility.consumerToRead(filter.assetId() != null || filter.fenceId() != null);
    }
}
