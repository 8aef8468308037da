package dev.fenceline.formats.pingfile;

import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.cell.TimeCells;
import dev.fenceline.formats.table.Column;
import dev.fenceline.formats.table.Header;
import dev.fenceline.formats.table.Row;
import dev.fenceline.formats.value.Decimals;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Where a row keeps its time: in one column or as date and clock, and with its zone in a name or a further column. */
final class TimeColumns {
    private static final String REMEDY = "Rename one.";

    /** The zone in a name such as "Time (UTC+2)", "Time (Europe/Oslo)", "Time (ET)", "timestamp_est" or "local_time". */
    private static final Pattern ZONE_IN_NAME = Pattern.compile(
            String.join(
                    "|",
                    "(?i:local|lcl)",
                    "(?i:UTC|GMT) ?[-+]\\d\\d?(:?\\d\\d)?",
                    "(?<=[(\\[ ])[-+]\\d\\d:?\\d\\d",
                    "(?<=[(\\[ ])(Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific|US|Canada|Etc)/[-+/\\w]+",
                    "(?<=[(\\[])(?!GMT)[A-Z]{1,4}T(?=[)\\]])",
                    "(?<![A-Za-z])(?i:[ecmp][sd]?t|[cew]es?t|ae[sd]t|[bijk]st|msk|eastern|central|mountain|pacific)(?![A-Za-z])"));

    private static final Pattern UTC_IN_NAME = Pattern.compile("(?i)(UTC|GMT)(?! ?[-+]\\d)");
    private static final Pattern SIGNED_OFFSET = Pattern.compile("[-+]\\d\\d:\\d\\d");
    private static final Pattern HOURS_AND_MINUTES = Pattern.compile("([-+]?)(\\d\\d?:\\d\\d)(:00)?");
    private static final int MAX_OFFSET_HOURS = 14;

    private final int time;
    private final int date;
    private final int zone;
    private final String zoneColumn;
    private final String zoneInHeader;
    private final String zoneInSplitHeader;
    private String lastZoneCell = "";
    private String lastZone = "";

    /** @param zoneIsGiven whether --timezone outranks what the file says */
    TimeColumns(Header header, int time, List<Row> sample, boolean zoneIsGiven) {
        this.time = time;
        date = header.find(Column.DATE, REMEDY);
        String name = header.name(time);
        // Beside a time in UTC, an offset only says what the local clock showed.
        zone = zoneIsGiven || UTC_IN_NAME.matcher(name).find() ? Header.NONE : zoneColumn(header, sample);
        zoneColumn = zone == Header.NONE ? "" : header.name(zone);
        zoneInHeader = zoneIsGiven ? "" : zoneIn(name);
        zoneInSplitHeader = zoneIsGiven || date == Header.NONE ? zoneInHeader : zoneIn(name + " " + header.name(date));
    }

    /** The columns that hold dates with times of day, whatever their names. */
    static List<Integer> byValues(Header header, List<Row> sample) {
        return IntStream.range(0, header.size())
                .filter(index -> sample.stream().limit(5).anyMatch(row -> TimeCells.isDateAndClock(row.cell(index))))
                .boxed()
                .toList();
    }

    String time(Row row) {
        return isSplit(row) ? TimeCells.join(row.cell(date), row.cell(time)) : row.cell(time);
    }

    /** Empty if the file does not say. */
    String zone(Row row) {
        String cell = row.cell(zone);
        if (cell.isEmpty()) {
            return isSplit(row) ? zoneInSplitHeader : zoneInHeader;
        }
        if (!cell.equals(lastZoneCell)) {
            lastZone = withSign(Cells.plainForm(cell));
            lastZoneCell = cell;
        }
        return lastZone;
    }

    private boolean isSplit(Row row) {
        return date != Header.NONE && date != time && TimeCells.lacksDate(row.cell(time));
    }

    /** Spreadsheets drop an offset's plus sign, and loggers write it as 5.5 hours, or in minutes or seconds. */
    private String withSign(String cell) {
        Matcher clock = HOURS_AND_MINUTES.matcher(cell);
        if (clock.matches()) {
            return (clock.group(1).equals("-") ? "-" : "+") + clock.group(2);
        }
        double number = Decimals.parse(cell.replace(',', '.'));
        String name = zoneColumn.toLowerCase(Locale.ROOT);
        int unitSeconds = name.contains("min") ? 60 : name.matches(".*(sec.*|[\\W_]s\\W?)") ? 1 : 3600;
        if (Double.isNaN(number) || (unitSeconds == 3600 && cell.matches("[-+](0\\d|1[0-4])(00|30|45)"))) {
            return cell;
        }
        if (Math.abs(number) * unitSeconds > MAX_OFFSET_HOURS * 3600) {
            // Kept for the time to refuse, as an epoch number or a time with its own offset needs none.
            return "offset " + cell;
        }
        return ZoneOffset.ofTotalSeconds(60 * (int) Math.round(number * unitSeconds / 60))
                .getId();
    }

    /** A column named only "offset" counts if it is written as one. */
    private static int zoneColumn(Header header, List<Row> sample) {
        List<Integer> named = header.candidates(Column.ZONE);
        Stream<Integer> bare = header.candidates(Column.BARE_OFFSET).stream()
                .filter(index -> sample.stream()
                        .anyMatch(row -> SIGNED_OFFSET.matcher(row.cell(index)).matches()));
        // Of a zone's name and an offset, the offset also settles the repeated hour.
        return Stream.concat(named.stream(), bare)
                .max(Comparator.comparing(
                        index -> Header.key(header.name(index)).contains("of")))
                .orElse(Header.NONE);
    }

    private static String zoneIn(String columnName) {
        Matcher named = ZONE_IN_NAME.matcher(columnName);
        return named.find() ? named.group() : "";
    }
}
