package dev.fenceline.service.visits;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Visit;
import dev.fenceline.service.history.Erasure;
import dev.fenceline.service.history.Erasures;
import dev.fenceline.service.history.Outbox;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.keys.Visibility;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.stores.RowScan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The stored visits. A row's version is that of the asset's write that made it, so an outbox can be repeated. */
public final class Visits {
    /** {@code sinceMillis} is included and {@code untilMillis} is not. */
    public record Filter(@Nullable String assetId, @Nullable String fenceId, long sinceMillis, long untilMillis) {
        public boolean selects(Visit visit) {
            return (fenceId == null || fenceId.equals(visit.fenceId()))
                    && visit.arrivalMillis() < untilMillis
                    && (visit.departureMillis() > sinceMillis || visit.arrivalMillis() >= sinceMillis);
        }
    }

    /**
     * Says nothing of the visit, since an erasure cannot find it once a correction has given the same visit to other
     * consumers.
     */
    private static final byte[] REMOVED_FOR_CONSUMER = new byte[0];

    private final RowStore rows;
    private final Duration retention;
    private final long unlistedMillis;

    /** @param retention of the rows, which is at least the time for which they are listed */
    public Visits(RowStore rows, Duration listed, Duration retention) {
        this.unlistedMillis = retention.minus(listed).toMillis();
        this.rows = rows;
        this.retention = retention;
    }

    /** In order: of two writes to one row, the later stands. */
    public List<RowWrite> writesFor(Outbox outbox) {
        List<RowWrite> writes = new ArrayList<>();
        for (StoredEvent event : outbox.events()) {
            if (!event.predatesVisits()) {
                VisitChange change = VisitChange.of(event.transition());
                Visit before = change.before();
                Visit after = change.after();
                writes.addAll(before == null ? List.of() : writes(outbox, event, before, true));
                writes.addAll(after == null ? List.of() : writes(outbox, event, after, false));
            }
        }
        return writes;
    }

    public ClosedVisits closedFrom(AssetKey key, long fromMillis, List<Visit> formerlyOpen) {
        return new ClosedVisits(rows, key, fromMillis, formerlyOpen);
    }

    /** Deletes what an erasure covers of a page of the asset's visits. Returns where the next page starts, if there is one. */
    public @Nullable String eraseSome(AssetKey key, Erasure erasure, Paging paging) {
        var all = new Filter(key.asset(), null, 0, Long.MAX_VALUE);
        Page<Row> page = RowScan.page(
                rows,
                VisitKeys.ranges(Visibility.allOf(key.owner()), all, VisitKeys.Length.ALL),
                paging,
                found -> found);
        Erasures.deleteIndexLast(
                rows,
                page.items().stream()
                        .filter(row -> row.version() <= erasure.assetVersion())
                        .map(row -> StoredVisit.fromBytes(row.value()))
                        .filter(stored -> stored.visit().departureMillis() <= erasure.untilMillis())
                        .map(stored -> deletions(key, stored, erasure.assetVersion()))
                        .toList());
        return page.next();
    }

    /**
     * An exit deletes the open visit's rows, since its closed ones overrule any that a repeated outbox brings back. A
     * correction leaves no such rows, so it marks them as removed.
     */
    private List<RowWrite> writes(Outbox outbox, StoredEvent event, Visit visit, boolean isRemoved) {
        var stored = new StoredVisit(
                outbox.key().asset(),
                visit,
                event.fence().name(),
                isRemoved ? event.fence().consumers() : event.visitConsumers(),
                null,
                isRemoved,
                unlistedMillis);
        long version = outbox.assetVersion();
        if (visit.isOpen() && isRemoved && event.transition().type() == EventType.EXIT) {
            return deletions(outbox.key(), stored, version);
        }

        long evictAtMillis = visit.isOpen() && !isRemoved ? Row.KEEP : outbox.arrivalMillis() + retention.toMillis();
        List<RowWrite> writes = new ArrayList<>();
        byte[] value = stored.toBytes();
        for (RowKey key : VisitKeys.of(outbox.key(), visit)) {
            writes.add(RowWrite.putUnlessNewer(new Row(key, version, value, evictAtMillis)));
        }
        String toldName = event.transition().published() ? event.asset().name() : null;
        for (RowKey key : VisitKeys.ofConsumers(outbox.key(), visit, stored.knownConsumers())) {
            byte[] told =
                    isRemoved ? REMOVED_FOR_CONSUMER : stored.toldAs(toldName).toBytes();
            writes.add(RowWrite.putUnlessNewer(new Row(key, version, told, evictAtMillis)));
        }
        return writes;
    }

    /** The first is that of the row by asset. */
    private static List<RowWrite> deletions(AssetKey key, StoredVisit stored, long version) {
        List<RowWrite> deletions = new ArrayList<>();
        Consumer<RowKey> delete = row -> deletions.add(RowWrite.deleteUnlessNewer(row, version));
        VisitKeys.of(key, stored.visit()).forEach(delete);
        VisitKeys.ofConsumers(key, stored.visit(), stored.knownConsumers()).forEach(delete);
        return deletions;
    }

    static boolean isRemovedForConsumer(Row row) {
        return row.value().length == REMOVED_FOR_CONSUMER.length;
    }
}
