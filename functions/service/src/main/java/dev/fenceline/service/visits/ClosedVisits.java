package dev.fenceline.service.visits;

import dev.fenceline.engine.Visit;
import dev.fenceline.engine.corrections.PublishedVisit;
import dev.fenceline.service.keys.Visibility;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.stores.RowCursor;
import dev.fenceline.service.stores.SortKeys;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Reads one asset's closed visits from a time on, no further than is asked for. */
public final class ClosedVisits {
    private static final int FIRST_READ_ROWS = 32;

    private final List<RowCursor> cursors;
    private final long fromMillis;
    private final Set<PublishedVisit> found = new LinkedHashSet<>();
    private long nextArrivalMillis = Long.MIN_VALUE;

    /**
     * Those that overlap or touch the time from {@code fromMillis} on.
     *
     * @param formerlyOpen visits whose closed forms are wanted too, whenever they ended
     */
    ClosedVisits(RowStore rows, AssetKey key, long fromMillis, List<Visit> formerlyOpen) {
        this.fromMillis = fromMillis;
        cursors = VisitKeys.ranges(
                        Visibility.allOf(key.owner()),
                        new Visits.Filter(key.asset(), null, fromMillis, Long.MAX_VALUE),
                        VisitKeys.Length.CLOSED)
                .stream()
                .map(range -> new RowCursor(rows, range, FIRST_READ_ROWS))
                .toList();
        rows.getAll(formerlyOpen.stream()
                        .flatMap(open -> VisitKeys.ofAnyEnd(key, open).stream())
                        .distinct()
                        .toList())
                .forEach(row -> keep(row, Long.MIN_VALUE));
    }

    /** Reads on to those that arrived at a time, or until it has found so many in all. Returns how many it has. */
    public int readUntil(long arrivalMillis, int maxVisits) {
        if (arrivalMillis >= nextArrivalMillis) {
            nextArrivalMillis = Long.MAX_VALUE;
            for (RowCursor cursor : cursors) {
                while (found.size() < maxVisits && cursor.hasNext() && nextArrivalIn(cursor) <= arrivalMillis) {
                    keep(cursor.next(), fromMillis);
                }
                nextArrivalMillis = Math.min(nextArrivalMillis, nextArrivalIn(cursor));
            }
        }
        return found.size();
    }

    public List<PublishedVisit> found() {
        return List.copyOf(found);
    }

    private static long nextArrivalIn(RowCursor cursor) {
        Row row = cursor.peek();
        return row == null ? Long.MAX_VALUE : SortKeys.valueAtStartOf(row.key().sort());
    }

    private void keep(Row row, long departedFromMillis) {
        StoredVisit stored = StoredVisit.fromBytes(row.value());
        if (!stored.isRemoved() && stored.visit().departureMillis() >= departedFromMillis) {
            found.add(new PublishedVisit(stored.visit(), stored.consumers()));
        }
    }
}
