package dev.fenceline.formats.pingfile;

import dev.fenceline.formats.ping.SpeedUnit;
import dev.fenceline.formats.table.Header;
import dev.fenceline.formats.table.Row;
import dev.fenceline.formats.table.Table;
import dev.fenceline.formats.value.Problem;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** Pings from the CSV of a Columbus logger. Its dates are yymmdd, which no other table's may be taken for. */
final class ColumbusPings {
    private static final List<String> THEIR_NAMES =
            List.of("index", "tag", "date", "time", "latitudens", "longitudeew");
    private static final Header HEADER = new Header(List.of("time", "lat", "lng", "speed", "fix_mode"));
    private static final int SPEED = 7;
    private static final int FIX_MODE = 9;

    private ColumbusPings() {}

    static boolean fits(Header header) {
        return header.size() >= THEIR_NAMES.size()
                && IntStream.range(0, THEIR_NAMES.size())
                        .allMatch(index -> Header.key(header.name(index)).equals(THEIR_NAMES.get(index)));
    }

    static void read(Table table, PingCollector collector) throws IOException {
        var defaults = new PingColumns.Defaults(collector.assetOfFile(table.name()), SpeedUnit.KPH);
        var columns = new PingColumns(HEADER, List.of(), defaults, collector);
        boolean hasFixMode = table.header().has("fix mode");
        table.forEachRow(row -> {
            String time = "20" + sixDigits(row.cell(2)) + "T" + sixDigits(row.cell(3));
            String fixMode = hasFixMode ? row.cell(FIX_MODE) : "";
            try {
                columns.add(new Row(row.line(), List.of(time, row.cell(4), row.cell(5), row.cell(SPEED), fixMode)));
            } catch (Problem problem) {
                collector.refuse(row.line(), problem);
            }
        });
    }

    /** A spreadsheet drops the zeros in front. */
    private static String sixDigits(String cell) {
        return cell.isEmpty() ? cell : "0".repeat(Math.max(0, 6 - cell.length())) + cell;
    }
}
