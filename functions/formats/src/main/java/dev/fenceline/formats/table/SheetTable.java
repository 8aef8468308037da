package dev.fenceline.formats.table;

import dev.fenceline.formats.file.FileLimits;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.InputFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A sheet of an .xlsx workbook. */
final class SheetTable implements Table {
    private final Workbook workbook;
    private final Workbook.Sheet sheet;
    private final Header header;
    private final long headerLine;

    /** Read again when asked for, since a workbook has many sheets that are not. */
    private @Nullable List<Row> sample;

    private SheetTable(Workbook workbook, Workbook.Sheet sheet, Row headerRow) {
        this.workbook = workbook;
        this.sheet = sheet;
        headerRow.cells().forEach(workbook::held);
        header = new Header(headerRow.cells());
        headerLine = headerRow.line();
    }

    static List<Table> allIn(InputFile file, ToIntFunction<Header> score) throws IOException {
        var workbook = new Workbook(file.archive());
        List<Table> tables = new ArrayList<>();
        for (Workbook.Sheet sheet : workbook.sheets()) {
            top(workbook, sheet).stream()
                    .max(Comparator.comparingInt(row -> Tables.rank(new Header(row.cells()), score)))
                    .ifPresent(row -> tables.add(new SheetTable(workbook, sheet, row)));
        }
        if (tables.isEmpty()) {
            throw FileProblem.FILE_EMPTY.refusal("The workbook is empty.");
        }
        return tables;
    }

    @Override
    public String name() {
        return sheet.name();
    }

    @Override
    public Header header() {
        return header;
    }

    @Override
    public boolean suggestsDecimalComma() {
        return false;
    }

    @Override
    public List<Row> sample() {
        try {
            if (sample == null) {
                sample = top(workbook, sheet).stream()
                        .filter(row -> row.line() > headerLine && row.holdsData())
                        .toList();
            }
            return sample;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void forEachRow(Consumer<Row> action) throws IOException {
        workbook.readWhile(sheet, row -> {
            // Cells cannot slip in a sheet, so any beyond the header are notes in the margin.
            List<String> cells =
                    row.cells().subList(0, Math.min(header.size(), row.cells().size()));
            var within = new Row(row.line(), cells);
            if (row.line() > headerLine && within.holdsData()) {
                action.accept(within);
            }
            return true;
        });
    }

    /** The rows in which the header may be, but together not much more than one row may hold. */
    private static List<Row> top(Workbook workbook, Workbook.Sheet sheet) throws IOException {
        List<Row> rows = new ArrayList<>();
        var characters = new AtomicLong();
        workbook.readWhile(sheet, row -> {
            rows.add(row);
            long soFar = characters.addAndGet(
                    row.cells().stream().mapToInt(String::length).sum());
            return rows.size() <= MAX_ROWS_ABOVE_HEADER && soFar < FileLimits.bytes(FileLimits.SHEET_ROW_MEGABYTES);
        });
        return rows;
    }
}
