package dev.fenceline.service.visits;

import dev.fenceline.engine.Visit;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.keys.Visibility;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Which rows one list reads and shows. A visit that an earlier release stored has no row under a consumer, so it is read
 * under its fence.
 *
 * @param convertedFences see {@link Catalogues#convertedFencesOf}
 */
record VisitSelection(Visibility visibility, Visits.Filter filter, Map<String, Long> convertedFences) {
    static VisitSelection of(Visibility visibility, Visits.Filter filter, Catalogues catalogues) {
        String consumer = visibility.consumer();
        return new VisitSelection(
                visibility,
                filter,
                consumer == null ? Map.of() : catalogues.convertedFencesOf(visibility.owner(), consumer));
    }

    List<RowRange> ranges() {
        List<RowRange> ranges = new ArrayList<>(VisitKeys.ranges(visibility, filter, VisitKeys.Length.ALL));
        if (readsConsumersRows()) {
            for (String fenceId : convertedFences.keySet()) {
                if (filter.fenceId() == null || filter.fenceId().equals(fenceId)) {
                    var inFence = new Visits.Filter(null, fenceId, filter.sinceMillis(), filter.untilMillis());
                    ranges.addAll(
                            VisitKeys.ranges(Visibility.allOf(visibility.owner()), inFence, VisitKeys.Length.ALL));
                }
            }
        }
        return ranges;
    }

    /** Whether the list also meets this visit in the consumer's own rows. */
    boolean isSecondCopy(Row row, StoredVisit stored) {
        return readsConsumersRows() && stored.consumers() != null && !VisitKeys.isByConsumer(row.key());
    }

    boolean selects(StoredVisit stored) {
        Visit visit = stored.visit();
        Long listedFromMillis = convertedFences.get(visit.fenceId());
        boolean isConsumers = listedFromMillis == null
                ? visibility.selects(stored.knownConsumers())
                : visit.arrivalMillis() >= listedFromMillis
                        && (stored.consumers() == null || visibility.selects(stored.knownConsumers()));
        return isConsumers
                && (filter.assetId() == null || filter.assetId().equals(stored.assetId()))
                && filter.selects(visit);
    }

    private boolean readsConsumersRows() {
        return visibility.consumerToRead(filter.assetId() != null || filter.fenceId() != null) != null;
    }
}
