package dev.fenceline.formats.table;

import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.value.Problem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;

/** A sheet of an .xlsx workbook. */
final class SheetTable implements Table {
    private final Sheet sheet;
    private final Header header;
    private final long headerLine;
    private final List<Row> top;

    private SheetTable(Sheet sheet, Row headerRow, List<Row> top) {
        this.top = top;
        this.sheet = sheet;
        header = new Header(headerRow.cells());
        headerLine = headerRow.line();
    }

    static List<Table> allIn(InputFile file, ToIntFunction<Header> score) throws IOException {
        WorkbookLimits.require(file.archive());
        var options = new ReadingOptions(
                !file.archive().members("xl/styles\\d*\\.xml").isEmpty(), true);
        ReadableWorkbook workbook = file.closedAtEnd(orDamaged(() -> new ReadableWorkbook(file.bytes(), options)));
        List<Table> tables = new ArrayList<>();
        for (Sheet sheet : workbook.getSheets().toList()) {
            List<Row> top = new ArrayList<>();
            read(sheet, MAX_ROWS_ABOVE_HEADER + 1, top::add);
            top.stream()
                    .map(row -> new SheetTable(sheet, row, top))
                    .max(Comparator.comparingInt(table -> Tables.rank(table.header, score)))
                    .ifPresent(tables::add);
        }
        if (tables.isEmpty()) {
            throw FileProblem.FILE_EMPTY.refusal("The workbook is empty.");
        }
        return tables;
    }

    @Override
    public String name() {
        return String.valueOf(sheet.getName());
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
        return top.stream()
                .filter(row -> row.line() > headerLine && row.holdsData())
                .toList();
    }

    @Override
    public void forEachRow(Consumer<Row> action) {
        read(sheet, Long.MAX_VALUE, row -> {
            // Cells cannot slip in a sheet, so any beyond the header are notes in the margin.
            List<String> cells =
                    row.cells().subList(0, Math.min(header.size(), row.cells().size()));
            var within = new Row(row.line(), cells);
            if (row.line() > headerLine && within.holdsData()) {
                action.accept(within);
            }
        });
    }

    private static void read(Sheet sheet, long mostRows, Consumer<Row> action) {
        try (Stream<Row> stream = orDamaged(sheet::openStream)
                .map(SheetCells::row)
                .filter(row -> !row.isEmptyFrom(0))
                .limit(mostRows)) {
            Iterator<Row> rows = stream.iterator();
            while (orDamaged(rows::hasNext)) {
                action.accept(rows.next());
            }
        }
    }

    /** The library answers damage with unchecked exceptions of all sorts. */
    private static <T> T orDamaged(Callable<T> step) {
        try {
            return step.call();
        } catch (Exception e) {
            throw damaged();
        }
    }

    static Problem damaged() {
        return FileProblem.FILE_DAMAGED.refusal(
                "The workbook is damaged, or in a form that is not read. Save it again as an Excel workbook"
                        + " (.xlsx, not Strict), or as CSV UTF-8.");
    }
}
