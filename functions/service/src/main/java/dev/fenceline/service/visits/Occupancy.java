package dev.fenceline.service.visits;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Transition;
import dev.fenceline.service.history.Outbox;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.stores.RowScan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An index from each fence to the assets inside. A stale repeat of dispatch can leave a spare entry, so readers confirm each with the asset. */
public final class Occupancy {
    private Occupancy() {}

    public static List<RowWrite> writesFor(Outbox outbox) {
        Map<String, Boolean> inside = new LinkedHashMap<>();
        for (StoredEvent event : outbox.events()) {
            Transition transition = event.transition();
            if (transition.type() == EventType.ENTER || transition.type() == EventType.EXIT) {
                inside.put(transition.fenceId(), transition.type() == EventType.ENTER);
            }
        }
        outbox.presence().forEach(presence -> inside.put(presence.fenceId(), presence.inside()));
        List<RowWrite> writes = new ArrayList<>();
        inside.forEach((fenceId, isInside) -> {
            var key = new RowKey(
                    Table.OCCUPANCY,
                    RowKey.partitionOf(outbox.key().owner(), fenceId),
                    outbox.key().asset());
            writes.add(
                    isInside
                            ? RowWrite.putUnlessNewer(new Row(key, outbox.assetVersion(), new byte[0], Row.KEEP))
                            : RowWrite.deleteUnlessNewer(key, outbox.assetVersion()));
        });
        return writes;
    }

    public static Page<String> assetIds(RowStore rows, String owner, String fenceId, Paging paging) {
        return RowScan.partition(rows, Table.OCCUPANCY, RowKey.partitionOf(owner, fenceId), paging)
                .map(RowScan::position);
    }
}
