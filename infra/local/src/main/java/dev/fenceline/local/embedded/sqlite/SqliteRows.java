package dev.fenceline.local.embedded.sqlite;

import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** The rows of the service's tables. Those that pings use go through a journal, and the rest straight to their tables. */
final class SqliteRows implements RowStore {
    private final RowTables tables;
    private final JournaledRows journaled;
    private final HeldAssets assets;
    private final Overwrites overwrites;

    SqliteRows(RowTables tables, JournaledRows journaled, HeldAssets assets, Overwrites overwrites) {
        this.tables = tables;
        this.journaled = journaled;
        this.assets = assets;
        this.overwrites = overwrites;
    }

    @Override
    public Optional<Row> get(RowKey key) {
        List<Row> found = getAll(List.of(key));
        return found.isEmpty() ? Optional.empty() : Optional.of(found.get(0));
    }

    @Override
    public List<Row> getAll(List<RowKey> keys) {
        if (keys.isEmpty()) {
            return List.of();
        }
        return JournaledRows.holds(keys.get(0).table()) ? journaled.getAll(keys) : tables.getAll(keys);
    }

    @Override
    public List<Row> range(RowRange range, int limit) {
        return JournaledRows.holds(range.table()) ? journaled.range(range, limit) : tables.range(range, limit);
    }

    @Override
    public List<Boolean> writeAll(List<RowWrite> writes) {
        return write(writes, true);
    }

    @Override
    public void applyAll(List<RowWrite> writes) {
        write(writes, false);
    }

    @Override
    public void overwriteDeleted() {
        overwrites.request();
    }

    @Override
    public boolean limitsEachPartition() {
        return false;
    }

    private List<Boolean> write(List<RowWrite> writes, boolean isAnswered) {
        List<RowWrite> toJournal = new ArrayList<>(writes.size());
        List<RowWrite> toTables = new ArrayList<>();
        boolean mustSaveAssets = false;
        for (RowWrite write : writes) {
            (JournaledRows.holds(write.key().table()) ? toJournal : toTables).add(write);
            mustSaveAssets |= changesHowRecordsAreJudged(write);
        }
        if (mustSaveAssets) {
            assets.save();
        }
        List<Boolean> inJournal = toJournal.isEmpty() ? List.of() : journaled.write(toJournal, isAnswered);
        if (toTables.isEmpty()) {
            return inJournal;
        }
        Iterator<Boolean> ofJournal = inJournal.iterator();
        Iterator<Boolean> ofTables = tables.write(toTables).iterator();
        List<Boolean> held = new ArrayList<>();
        writes.forEach(write -> held.add((JournaledRows.holds(write.key().table()) ? ofJournal : ofTables).next()));
        return held;
    }

    /** A crash must not take an asset back to before such a write: its records would meet other fences, or no track. */
    private static boolean changesHowRecordsAreJudged(RowWrite write) {
        Table table = write.key().table();
        return table == Table.CATALOGUES || (table == Table.TRACKS && write.row() == null);
    }
}
