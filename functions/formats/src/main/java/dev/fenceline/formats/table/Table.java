package dev.fenceline.formats.table;

import java.io.IOException;
import java.util.function.Consumer;

/** A CSV file or a sheet. Its header is the row near the top that has the most wanted column names. */
public sealed interface Table permits CsvTable, SheetTable {
    int MAX_ROWS_ABOVE_HEADER = 50;

    /** The sheet's, or the file's without its extension. */
    String name();

    Header header();

    /** Whether a number with a comma is likely to mean a decimal one. */
    boolean suggestsDecimalComma();

    /** The rows below the header, but for empty ones and comments. */
    void forEachRow(Consumer<Row> action) throws IOException;
}
