package dev.fenceline.service.port;

import dev.fenceline.formats.value.Limits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;

/** Pages through several partitions as if they were one. Their sort keys must be ASCII, or there must be only one. */
public final class RowScan {
    /** A filter that keeps little ends its page early, with a cursor, rather than read without end. */
    private static final int MAX_ROWS_EXAMINED = 5_000;

    private static final int MIN_CHUNK_ROWS = 20;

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
            List<Row> chunk = new ArrayList<>();
            for (RowRange range : ranges) {
                chunk.addAll(rows.range(position == null ? range : range.resumedAt(position), chunkRows));
            }
            chunk.sort(order);
            boolean isLast = chunk.size() < chunkRows;
            chunk = isLast ? chunk : chunk.subList(0, chunkRows);
            kept.addAll(keep.apply(chunk));
            if (isLast || kept.size() > paging.limit()) {
                return Page.of(kept, paging.limit(), RowScan::position);
            }
            examined += chunk.size();
            position = position(chunk.get(chunk.size() - 1));
        }
        return new Page<>(kept, position);
    }

    /** A page of one partition, ascending and unfiltered, in one read. */
    public static Page<Row> partition(RowStore rows, Table table, String partition, Paging paging) {
        List<Row> found = rows.range(RowRange.after(table, partition, paging.after()), paging.limit() + 1);
        return Page.of(found, paging.limit(), RowScan::position);
    }

    public static String position(Row row) {
        return row.key().sort();
    }
}
