package dev.fenceline.formats.pingfile;

import dev.fenceline.formats.ping.SpeedUnit;
import dev.fenceline.formats.table.Column;
import dev.fenceline.formats.table.Header;
import dev.fenceline.formats.table.Row;
import dev.fenceline.formats.table.Table;
import dev.fenceline.formats.value.Problem;
import java.io.IOException;
import java.util.List;

/** Pings from the CSV of a Columbus logger. Its dates are yymmdd, which no other table's may be taken for. */
final class ColumbusPings {
    private static final List<String> THEIR_NAMES = List.of("tag", "date", "time", "latitude N/S", "longitude E/W");
    private static final Header HEADER = new Header(List.of("time", "lat", "lng", "speed", "fix_mode"));

    private ColumbusPings() {}

    static boolean fits(Header header) {
        return THEIR_NAMES.stream().allMatch(header::has);
    }

    static void read(Table table, PingCollector collector) throws IOException {
        var defaults = new PingColumns.Defaults(collector.assetOfFile(table.name()), SpeedUnit.KPH);
        var columns = new PingColumns(HEADER, List.of(), defaults, collector);
        Header header = table.header();
        int date = header.first(Column.DATE);
        int clock = header.first(Column.TIME);
        int lat = header.first(Column.NORTH_SOUTH);
        int lon = header.first(Column.EAST_WEST);
        int speed = header.first(Column.SPEED);
        int fixMode = header.has("fix mode") ? header.named("fix mode", "") : Header.NONE;
        table.forEachRow(row -> {
            String time = "20" + sixDigits(row.cell(date)) + "T" + sixDigits(row.cell(clock));
            try {
                columns.add(new Row(
                        row.line(), List.of(time, row.cell(lat), row.cell(lon), row.cell(speed), row.cell(fixMode))));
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
