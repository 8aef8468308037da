package dev.fenceline.service.stores;

import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Pages through several partitions as if they were one. Their sort keys must be ASCII, or there must be only one. */
public final class RowScan {
    /** A filter that keeps little ends its page early, with a cursor, rather than read without end. */
    private static final int MAX_ROWS_EXAMINED = 5_000;

    private static final int MIN_CHUNK_ROWS = 20;

    private record Chunk(List<Row> rows, boolean isLast) {}

    private RowScan() {}

    /**
     * @param ranges all in one direction
     * @param keep given rows in order, returns those to show, or rows with the same sort keys
     */
    public static Page<Row> page(RowStore rows, List<RowRange> ranges, Paging paging, UnaryOperator<List<Row>> keep) {
        Comparator<Row> ascending = Comparator.comparing(RowScan::position);
        Comparator<Row> order = ranges.get(0).descending() ? ascending.reversed() : ascending;
        List<Row> kept = new ArrayList<>();
        String position = paging.after();
        int chunkRows = Math.max(paging.limit() + 1, MIN_CHUNK_ROWS);
        for (int examined = 0; examined < MAX_ROWS_EXAMINED; chunkRows = Math.min(2 * chunkRows, Limits.PAGE_ITEMS)) {
            Chunk chunk = chunk(rows, resumed(ranges, position), order, chunkRows);
            kept.addAll(keep.apply(chunk.rows));
            if (chunk.isLast || kept.size() > paging.limit()) {
                return Page.of(kept, paging.limit(), RowScan::position);
            }
            examined += chunk.rows.size();
            position = position(chunk.rows.get(chunk.rows.size() - 1));
        }
        return new Page<>(kept, position);
    }

    /** Every row of a range that is known to be short. */
    public static void forEach(RowStore rows, RowRange range, Consumer<Row> action) {
        new RowCursor(rows, range, Limits.PAGE_ITEMS).forEachRemaining(action);
    }

    /** Every row of ranges that are known to be short, which are read side by side. */
    public static void forEach(RowStore rows, List<RowRange> ranges, int rowsPerRead, Consumer<Row> action) {
        forEachPage(rows, ranges, rowsPerRead, found -> found.forEach(action));
    }

    /** The same, with the rows of each read together. */
    public static void forEachPage(RowStore rows, List<RowRange> ranges, int rowsPerRead, Consumer<List<Row>> action) {
        for (List<RowRange> unread = ranges; !unread.isEmpty(); ) {
            List<List<Row>> found = rows.ranges(unread, rowsPerRead);
            action.accept(found.stream().flatMap(List::stream).toList());
            List<RowRange> rest = new ArrayList<>();
            for (int i = 0; i < unread.size(); i++) {
                if (found.get(i).size() == rowsPerRead) {
                    rest.add(unread.get(i).resumedAt(position(found.get(i).get(rowsPerRead - 1))));
                }
            }
            unread = rest;
        }
    }

    /** A page of one partition, ascending and unfiltered, in one read. */
    public static Page<Row> partition(RowStore rows, Table table, String partition, Paging paging) {
        List<Row> found = rows.range(RowRange.after(table, partition, paging.after()), paging.limit() + 1);
        return Page.of(found, paging.limit(), RowScan::position);
    }

    /** Deletes some rows of a page of one partition. Returns where the next page starts, if there is one. */
    public static @Nullable String deleteFromPage(
            RowStore rows, Table table, String partition, Paging paging, Predicate<Row> isDeleted) {
        Page<Row> page = partition(rows, table, partition, paging);
        rows.writeAll(page.items().stream()
                .filter(isDeleted)
                .map(row -> RowWrite.delete(row.key()))
                .toList());
        return page.next();
    }

    public static String position(Row row) {
        return row.key().sort();
    }

    private static List<RowRange> resumed(List<RowRange> ranges, @Nullable String position) {
        return position == null
                ? ranges
                : ranges.stream().map(range -> range.resumedAt(position)).toList();
    }

    /**
     * The next rows of all the ranges, at most {@code maxRows}. Each range is asked for a few times its share, so the
     * chunk ends early where one of them may have more.
     */
    private static Chunk chunk(RowStore rows, List<RowRange> ranges, Comparator<Row> order, int maxRows) {
        int rowsPerRange = Math.min(maxRows, 3 * maxRows / ranges.size() + 4);
        List<List<Row>> found = rows.ranges(ranges, rowsPerRange);
        Row horizon = found.stream()
                .filter(each -> each.size() == rowsPerRange)
                .map(each -> each.get(rowsPerRange - 1))
                .min(order)
                .orElse(null);
        List<Row> merged = found.stream()
                .flatMap(List::stream)
                .filter(row -> horizon == null || order.compare(row, horizon) <= 0)
                .sorted(order)
                .toList();
        // Rows with one sort key stay together, since the next chunk starts after it.
        int end = Math.min(maxRows, merged.size());
        while (end < merged.size() && order.compare(merged.get(end - 1), merged.get(end)) == 0) {
            end++;
        }
        return new Chunk(merged.subList(0, end), horizon == null && merged.size() < maxRows);
    }
}
