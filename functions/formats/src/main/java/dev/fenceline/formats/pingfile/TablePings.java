package dev.fenceline.formats.pingfile;

import dev.fenceline.formats.table.Column;
import dev.fenceline.formats.table.Header;
import dev.fenceline.formats.table.Row;
import dev.fenceline.formats.table.Table;
import dev.fenceline.formats.value.Problem;
import java.io.IOException;
import java.util.List;

/** Pings from CSV, TSV or a sheet. */
final class TablePings {
    private static final int NAMES_THAT_MAKE_A_HEADER = 3;

    private final Table table;
    private final List<Row> sample;
    private final PingCollector collector;
    private PingColumns columns;
    private boolean metHeader;

    private TablePings(Table table, List<Row> sample, PingCollector collector) {
        this.table = table;
        this.sample = sample;
        this.collector = collector;
        columns = new PingColumns(table.header(), sample, PingColumns.Defaults.NONE, collector);
    }

    /** A sheet of fences has a name and coordinates too, but no times. */
    static boolean fits(Table table, PingOptions options) {
        Header header = table.header();
        return PingColumns.score(header, options) >= 2
                && (header.first(Column.TIME) != Header.NONE
                        || header.has(options.columns().getOrDefault(Column.TIME, "ts"))
                        || !TimeColumns.byValues(header, table.sample()).isEmpty());
    }

    static void read(Table table, PingCollector collector) throws IOException {
        if (ColumbusPings.fits(table.header())) {
            ColumbusPings.read(table, collector);
            return;
        }
        var whole = new TablePings(table, table.sample(), collector);
        if (whole.columns.comparesRows()) {
            table.forEachRow(whole::add);
        } else {
            table.forEachRow(whole::newPart, whole::add);
        }
    }

    private Table.Part newPart() {
        var part = new TablePings(table, sample, collector.forPart());
        return new Table.Part() {
            @Override
            public void add(Row row) {
                part.add(row);
            }

            @Override
            public boolean commit() {
                return !part.metHeader && collector.absorb(part.collector);
            }
        };
    }

    private void add(Row row) {
        try {
            columns.add(row);
        } catch (Problem problem) {
            if (isHeader(row)) {
                metHeader = true;
                columns = new PingColumns(new Header(row.cells()), sample, PingColumns.Defaults.NONE, collector);
            } else {
                collector.refuse(row.line(), problem);
            }
        }
    }

    /** Files that were joined end to end have a header each, perhaps with the columns in another order. */
    private boolean isHeader(Row row) {
        return row.cells().stream().noneMatch(cell -> !cell.isEmpty() && Character.isDigit(cell.charAt(0)))
                && PingColumns.score(new Header(row.cells()), collector.options()) >= NAMES_THAT_MAKE_A_HEADER;
    }
}
