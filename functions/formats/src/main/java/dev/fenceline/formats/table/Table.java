package dev.fenceline.formats.table;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A CSV file or a sheet. Its header is the row near the top that has the most wanted column names. */
public sealed interface Table permits CsvTable, SheetTable {
    int MAX_ROWS_ABOVE_HEADER = 50;

    /** Takes a stretch of rows on a thread of its own. */
    interface Part {
        void add(Row row);

        /** Called in the order of the file, on the caller's thread. Returns false if the rows must be read again in turn. */
        boolean commit();
    }

    /** The sheet's, or the file's without its extension. */
    String name();

    Header header();

    /** Whether a number with a comma is likely to mean a decimal one. */
    boolean suggestsDecimalComma();

    /** A few rows from just below the header, for telling columns by their values. */
    List<Row> sample();

    /** The rows below the header, but for empty ones and comments. */
    void forEachRow(Consumer<Row> action) throws IOException;

    /**
     * The same rows, on all cores where the table is large. From the first part that throws or will not commit, the rows
     * go to {@code rest} on the caller's thread, so the outcome is that of reading them in order.
     *
     * @param parts called from any thread
     */
    default void forEachRow(Supplier<Part> parts, Consumer<Row> rest) throws IOException {
        forEachRow(rest);
    }
}
