package dev.fenceline.formats.pingfile;

import static java.util.Objects.requireNonNull;

import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.table.Header;
import dev.fenceline.formats.table.Row;
import dev.fenceline.formats.table.Table;
import dev.fenceline.formats.table.Tables;
import dev.fenceline.formats.value.Problem;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Pings from CSV or TSV. */
final class TablePings {
    private static final int NAMES_THAT_MAKE_A_HEADER = 3;

    private final PingOptions options;
    private final PingCollector collector;
    private @Nullable PingColumns columns;

    TablePings(PingOptions options, PingCollector collector) {
        this.options = options;
        this.collector = collector;
    }

    void read(InputFile file) throws IOException {
        Table table =
                Tables.in(file, header -> PingColumns.score(header, options)).get(0);
        columns = collector.columns(table.header(), options);
        table.forEachRow(this::read);
    }

    private void read(Row row) {
        try {
            collector.add(row.line(), requireNonNull(columns).read(row));
        } catch (Problem problem) {
            if (isHeader(row)) {
                columns = collector.columns(new Header(row.cells()), options);
            } else {
                collector.refusals().add(row.line(), problem);
            }
        }
    }

    /** Files that were joined end to end have a header each, perhaps with the columns in another order. */
    private boolean isHeader(Row row) {
        return row.cells().stream().noneMatch(cell -> !cell.isEmpty() && Character.isDigit(cell.charAt(0)))
                && PingColumns.score(new Header(row.cells()), options) >= NAMES_THAT_MAKE_A_HEADER;
    }
}
