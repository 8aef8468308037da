package dev.fenceline.service.port;

import org.jspecify.annotations.Nullable;

/**
 * The rows of one partition whose sort key lies strictly between two bounds. A null bound is open; a bound is never
 * empty, and {@code after} may be at or past {@code before}, which selects nothing.
 */
public record RowRange(
        Table table,
        String partition,
        @Nullable String after,
        @Nullable String before,
        boolean descending) {
    public static RowRange after(Table table, String partition, @Nullable String after) {
        return new RowRange(table, partition, after, null, false);
    }

    /** What is left of the range beyond a sort key, in its direction. */
    public RowRange resumedAt(String sort) {
        return descending
                ? new RowRange(
                        table, partition, after, before != null && before.compareTo(sort) < 0 ? before : sort, true)
                : new RowRange(
                        table, partition, after != null && after.compareTo(sort) > 0 ? after : sort, before, false);
    }
}
