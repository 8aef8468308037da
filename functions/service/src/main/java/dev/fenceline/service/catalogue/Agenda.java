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
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All owners' tasks in order of time, so that the sweeper finds its work without visiting owners. Tasks that differ
 * only in their catalogue version are one row, with the highest version. A task that revisions wait for has a second
 * row under its owner, by which they are known to be unsettled.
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

    public void add(List<SweepTask> tasks) {
        Map<RowKey, SweepTask> newest = new LinkedHashMap<>();
        tasks.forEach(task -> newest.merge(
                key(task), task, (one, other) -> one.catalogueVersion() < other.catalogueVersion() ? other : one));
        rows.writeAll(newest.values().stream().map(task -> put(key(task), task)).toList());
        rows.writeAll(newest.values().stream()
                .flatMap(task -> keys(task).skip(1).map(key -> put(key, task)))
                .toList());
    }

    /** Tells of a revision whether the tasks that follow it are all done. */
    Predicate<FenceEntry> isSettled(String owner) {
        List<SweepTask.Cause> open = new ArrayList<>();
        RowScan.forEach(
                rows,
                RowRange.after(Table.CATALOGUES, unsettledPartition(owner), null),
                row -> open.add(SweepTask.fromBytes(row.value()).cause()));
        return entry -> open.stream()
                .noneMatch(cause -> cause.savedFromMillis() <= entry.updatedAtMillis()
                        && entry.version() <= cause.catalogueVersion());
    }

    /** Leaves a task that a later edit has asked for again. */
    public void remove(List<SweepTask> tasks) {
        // The owner's row goes first, since nothing would delete it once the other had gone.
        rows.writeAll(tasks.stream()
                .flatMap(task -> keys(task).skip(1).map(key -> RowWrite.deleteUnlessNewer(key, rowVersion(task))))
                .toList());
        rows.writeAll(tasks.stream()
                .map(task -> RowWrite.deleteUnlessNewer(key(task), rowVersion(task)))
                .toList());
    }

    /** @param after the {@code next} of the page before, or null for the first */
    public Page<SweepTask> due(long nowMillis, @Nullable String after) {
        var range = new RowRange(Table.CATALOGUES, PARTITION, after, sortable(nowMillis + 1), false);
        Page<Row> page = Page.of(rows.range(range, PAGE_ROWS + 1), PAGE_ROWS, RowScan::position);
        List<SweepTask> tasks = new ArrayList<>();
        for (Row row : page.items()) {
            try {
                tasks.add(SweepTask.fromBytes(row.value()));
            } catch (UnreadableDataException e) {
                telemetry.warn("The agenda's row " + row.key().sort() + " was skipped.", e);
            }
        }
        return new Page<>(tasks, page.next());
    }

    private static RowWrite put(RowKey key, SweepTask task) {
        return RowWrite.putUnlessNewer(new Row(key, rowVersion(task), task.toBytes(), Row.KEEP));
    }

    private static Stream<RowKey> keys(SweepTask task) {
        RowKey key = key(task);
        return task.cause().settlesAny()
                ? Stream.of(key, new RowKey(Table.CATALOGUES, unsettledPartition(task.owner()), key.sort()))
                : Stream.of(key);
    }

    private static String unsettledPartition(String owner) {
        return RowKey.partitionOf("unsettled", owner);
    }

    private static RowKey key(SweepTask task) {
        String content = Ids.derive(
                task.owner(),
                task.kind().name(),
                task.afterAsset(),
                Boolean.toString(task.isRepeat()),
                String.join("\n", task.ids())
                        + (task.cause().settlesAny() ? "\n\n" + task.cause().savedFromMillis() : ""));
        return new RowKey(Table.CATALOGUES, PARTITION, sortable(task.dueMillis()) + "-" + content);
    }

    /** Rows count their versions from 1. */
    private static long rowVersion(SweepTask task) {
        return task.catalogueVersion() + 1;
    }

    private static String sortable(long millis) {
        return String.format(Locale.ROOT, "%016d", millis);
    }
}
