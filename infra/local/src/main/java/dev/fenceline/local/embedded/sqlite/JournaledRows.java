package dev.fenceline.local.embedded.sqlite;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are written to a journal and held in memory, and go into their tables later, in sorted batches. A page of a
 * table is then written once for many rows. Only one process may use them. Thread-safe.
 */
public final class JournaledRows {
    private static final List<Table> TABLES =
            List.of(Table.EVENTS, Table.VISITS, Table.OCCUPANCY, Table.TRACKS, Table.DELIVERIES, Table.CATALOGUES);

    /** A pass, and the writes that are in their tables once it is over: how many, and the last one's entry. */
    private record Filing(FilingPass pass, long writeCount, long lastEntryId) {}

    private final Database database;
    private final RowTables tables;
    private final Journal journal;
    private final PendingRows pending = new PendingRows();
    private final RememberedRows remembered;
    private final PartitionEnds ends;
    private final long maxPendingBytes;

    /** Held from testing a write's condition until it is pending. */
    private final Object writing = new Object();

    /** Held for one batch. It is fair, so that a writer who needs room does not wait for a whole pass. */
    private final Lock filingLock = new ReentrantLock(true);

    private @Nullable Filing filing;
    private volatile long writeCount;
    private volatile long filedWriteCount;
    private volatile boolean isLoaded;

    JournaledRows(Database database, RowTables tables, long maxPendingBytes) {
        this.database = database;
        this.tables = tables;
        this.maxPendingBytes = maxPendingBytes;
        remembered = new RememberedRows(maxPendingBytes / 4);
        ends = new PartitionEnds(tables, maxPendingBytes / 4);
        journal = new Journal(database, "row_journal");
    }

    static boolean holds(Table table) {
        return TABLES.contains(table);
    }

    /** Each read takes the changes before the table, since filing moves them the other way. */
    List<Row> getAll(List<RowKey> keys) {
        load();
        List<@Nullable RowChange> changes = pending.getAll(keys);
        List<RowKey> undecided = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            RowChange change = changes.get(i);
            if ((change == null || !change.replacesAny()) && ends.reaches(keys.get(i))) {
                undecided.add(keys.get(i));
            }
        }
        Map<RowKey, Row> filed = remembered.getAll(undecided, tables::getAll);
        List<Row> found = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            RowChange change = changes.get(i);
            Row row = filed.isEmpty() ? null : filed.get(keys.get(i));
            row = change == null ? row : change.appliedTo(row);
            if (row != null) {
                found.add(row);
            }
        }
        return found;
    }

    List<Row> range(RowRange range, int limit) {
        load();
        List<RowChange> changes = pending.first(range, limit);
        long deletions = changes.isEmpty()
                ? 0
                : changes.stream().filter(change -> change.value() == null).count();
        List<Row> filed =
                ends.reaches(new RowKey(range.table(), range.partition(), requireNonNullElse(range.after(), "")))
                        ? tables.range(range, (int) Math.min(limit + deletions, Integer.MAX_VALUE))
                        : List.of();
        if (changes.isEmpty()) {
            return filed;
        }
        NavigableMap<byte[], Row> merged = new TreeMap<>(Arrays::compareUnsigned);
        filed.forEach(row -> merged.put(PackedSort.pack(row.key().sort()), row));
        changes.forEach(change -> merged.compute(change.sort(), (sort, row) -> change.appliedTo(row)));
        return (range.descending() ? merged.descendingMap() : merged)
                .values().stream().limit(limit).toList();
    }

    /** @param isAnswered false if the caller ignores the result, so that most conditions can wait until they are filed */
    List<Boolean> write(List<RowWrite> writes, boolean isAnswered) {
        load();
        while (pending.bytes() > maxPendingBytes) {
            fileSome();
        }
        List<Boolean> held = new ArrayList<>(writes.size());
        synchronized (writing) {
            Map<RowKey, Long> versions = new HashMap<>();
            List<RowKey> tested = new ArrayList<>();
            for (RowWrite write : writes) {
                if (mustTestNow(write, isAnswered)) {
                    tested.add(write.key());
                }
            }
            getAll(tested).forEach(row -> versions.put(row.key(), row.version()));
            List<RowChange> changes = new ArrayList<>(writes.size());
            for (RowWrite write : writes) {
                boolean isTested = mustTestNow(write, isAnswered);
                boolean holds = !isTested || write.holdsOver(versions.get(write.key()));
                held.add(holds);
                if (holds) {
                    changes.add(
                            isTested || write.condition() == RowWrite.Condition.ALWAYS
                                    ? RowChange.always(write)
                                    : RowChange.unlessNewer(write));
                }
            }
            if (!changes.isEmpty()) {
                byte[] packed = RowChange.pack(changes);
                database.commit(sql -> journal.append(sql, packed));
                hold(changes);
            }
        }
        database.awaitDiskUnlessAhead();
        return held;
    }

    private static boolean mustTestNow(RowWrite write, boolean isAnswered) {
        return switch (write.condition()) {
            case ALWAYS -> false;
            case NOT_NEWER -> isAnswered;
            case ABSENT, VERSION_IS -> true;
        };
    }

    /** Deletes each filed row, unless it has been given more time. */
    void evict(List<RowKey> keys, long nowMillis) {
        database.pace().inTurn(filingLock, () -> remembered.apply(tables.evict(keys, nowMillis)));
    }

    boolean isHalfFull() {
        return pending.bytes() > maxPendingBytes / 2;
    }

    /** Once it returns, every write that had returned before the call is in its table, and gone from the journal. */
    public void file() {
        load();
        long wanted = writeCount;
        while (filedWriteCount < wanted) {
            fileSome();
        }
    }

    /** Takes the pass that is under way one batch further. After a failure, a new one begins. */
    private void fileSome() {
        database.pace().inTurn(filingLock, () -> {
            Filing current = filing != null ? filing : beginFiling();
            filing = null;
            fileBatch(current.pass);
            if (current.pass.isOver()) {
                journal.dropThrough(current.lastEntryId);
                filedWriteCount = current.writeCount;
            } else {
                filing = current;
            }
        });
    }

    private Filing beginFiling() {
        long count;
        long lastEntryId;
        synchronized (writing) {
            count = writeCount;
            lastEntryId = journal.lastId();
        }
        return new Filing(new FilingPass(pending, TABLES), count, lastEntryId);
    }

    private void fileBatch(FilingPass pass) {
        List<RowChange> batch = pass.nextBatch();
        if (!batch.isEmpty()) {
            tables.apply(batch);
            remembered.apply(batch);
            ends.forget(batch);
            pending.remove(batch);
        }
    }

    /** Not before the first use, since a process that only makes a key has no business with them. */
    private void load() {
        if (isLoaded) {
            return;
        }
        synchronized (writing) {
            if (!isLoaded) {
                journal.forEach(packed -> {
                    hold(RowChange.unpack(packed));
                    // The process that wrote the journal may have had a larger heap.
                    if (pending.bytes() > maxPendingBytes) {
                        var pass = new FilingPass(pending, TABLES);
                        while (!pass.isOver()) {
                            fileBatch(pass);
                        }
                    }
                });
                isLoaded = true;
            }
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // The caller holds the lock for writing.
    private void hold(List<RowChange> changes) {
        pending.add(changes);
        writeCount++;
    }
}
