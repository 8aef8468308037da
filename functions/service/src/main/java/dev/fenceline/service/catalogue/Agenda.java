package dev.fenceline.service.catalogue;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.port.UnreadableDataException;
import dev.fenceline.service.stores.RowScan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All owners' chores in order of time, so that the sweeper finds its work without visiting owners. Chores that differ
 * only in their catalogue version are one row, with the highest version.
 */
public final class Agenda {
    /** No owner's name holds the separator, so this is no catalogue's partition. */
    private static final String PARTITION = RowKey.partitionOf("sweeper", "agenda");

    private static final int PAGE_ROWS = 500;

    private final RowStore rows;
    private final Telemetry telemetry;

    public Agenda(RowStore rows, Telemetry telemetry) {
        this.rows = rows;
        this.telemetry = telemetry;
    }

    public void add(List<Chore> chores) {
        Map<RowKey, Chore> newest = new LinkedHashMap<>();
        chores.forEach(chore -> newest.merge(
                key(chore), chore, (one, other) -> one.catalogueVersion() < other.catalogueVersion() ? other : one));
        rows.writeAll(newest.entrySet().stream()
                .map(each -> RowWrite.putUnlessNewer(new Row(
                        each.getKey(),
                        rowVersion(each.getValue()),
                        each.getValue().toBytes(),
                        Row.KEEP)))
                .toList());
    }

    /** Leaves a chore that a later edit has asked for again. */
    public void remove(List<Chore> chores) {
        rows.writeAll(chores.stream()
                .map(chore -> RowWrite.deleteUnlessNewer(key(chore), rowVersion(chore)))
                .toList());
    }

    /** @param after the {@code next} of the page before, or null for the first */
    public Page<Chore> due(long nowMillis, @Nullable String after) {
        var range = new RowRange(Table.CATALOGUES, PARTITION, after, sortable(nowMillis + 1), false);
        Page<Row> page = Page.of(rows.range(range, PAGE_ROWS + 1), PAGE_ROWS, RowScan::position);
        List<Chore> chores = new ArrayList<>();
        for (Row row : page.items()) {
            try {
                chores.add(Chore.fromBytes(row.value()));
            } catch (UnreadableDataException e) {
                telemetry.warn("The agenda's row " + row.key().sort() + " was skipped.", e);
            }
        }
        return new Page<>(chores, page.next());
    }

    private static RowKey key(Chore chore) {
        String content = Ids.derive(
                chore.owner(),
                chore.kind().name(),
                chore.afterAsset(),
                Boolean.toString(chore.isRepeat()),
                String.join("\n", chore.fenceIds()));
        return new RowKey(Table.CATALOGUES, PARTITION, sortable(chore.dueMillis()) + "-" + content);
    }

    /** Rows count their versions from 1. */
    private static long rowVersion(Chore chore) {
        return chore.catalogueVersion() + 1;
    }

    private static String sortable(long millis) {
        return String.format(Locale.ROOT, "%016d", millis);
    }
}
