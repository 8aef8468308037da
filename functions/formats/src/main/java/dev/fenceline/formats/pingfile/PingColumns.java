package dev.fenceline.formats.pingfile;

import dev.fenceline.formats.cell.TimeCells;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.ping.PingChecks;
import dev.fenceline.formats.table.Column;
import dev.fenceline.formats.table.CoordinateColumn;
import dev.fenceline.formats.table.Header;
import dev.fenceline.formats.table.Row;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a row keeps each field of a ping. */
final class PingColumns {
    private static final List<Column> NEEDED = List.of(Column.ASSET, Column.LATITUDE, Column.LONGITUDE, Column.TIME);

    /** The zone in a name such as "Time (UTC+2)", "Time (Europe/Oslo)", "Time (ET)", "timestamp_est" or "local_time". */
    private static final Pattern ZONE_IN_NAME = Pattern.compile(
            String.join(
                    "|",
                    "(?i:local)",
                    "(?i:UTC|GMT) ?[-+]\\d\\d?(:?\\d\\d)?",
                    "(?<=[(\\[ ])[-+]\\d\\d:?\\d\\d",
                    "(?<=[(\\[ ])(Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific|US|Canada|Etc)/[-+/\\w]+",
                    "(?<=[(\\[])(?!GMT)[A-Z]{1,4}T(?=[)\\]])",
                    "(?<![A-Za-z])(?i:[ecmp][sd]?t|[cew]es?t|ae[sd]t|[bijk]st|msk|eastern|central|mountain|pacific)(?![A-Za-z])"));

    private final Header header;
    private final PingOptions options;
    private final int asset;
    private final CoordinateColumn lat;
    private final CoordinateColumn lon;
    private final int time;
    private final int date;
    private final int zone;
    private final int accuracy;
    private final int valid;
    private final String zoneInHeader;
    private final String zoneInSplitHeader;

    PingColumns(Header header, PingOptions options) {
        this.header = header;
        this.options = options;
        lat = new CoordinateColumn(
                header,
                required(Column.LATITUDE, options.columns().get(Column.LATITUDE), "--lat-column", ""),
                Column.NORTH_SOUTH);
        lon = new CoordinateColumn(
                header,
                required(Column.LONGITUDE, options.columns().get(Column.LONGITUDE), "--lng-column", ""),
                Column.EAST_WEST);
        time = required(Column.TIME, options.columns().get(Column.TIME), "--time-column", "");
        asset = options.asset() != null
                ? Header.NONE
                : required(
                        Column.ASSET,
                        options.columns().get(Column.ASSET),
                        "--asset-column",
                        ", or name the one asset with --asset");
        accuracy = optional(Column.ACCURACY, options.columns().get(Column.ACCURACY), "--accuracy-column");
        header.requireMeters(accuracy);
        date = header.find(Column.DATE, "Rename one.");
        zone = header.find(Column.ZONE, "Rename one.");
        valid = header.find(Column.VALID, "Rename one.");
        zoneInHeader = zoneIn(header.name(time));
        zoneInSplitHeader = date == Header.NONE ? zoneInHeader : zoneIn(header.name(time) + " " + header.name(date));
    }

    /** How much a line looks like the header: the number of needed columns that it names. */
    static int score(Header header, PingOptions options) {
        return header.recognises(NEEDED)
                + (int) Stream.of(
                                options.columns().get(Column.ASSET),
                                options.columns().get(Column.LATITUDE),
                                options.columns().get(Column.LONGITUDE),
                                options.columns().get(Column.TIME))
                        .filter(name -> name != null && header.has(name))
                        .count();
    }

    /** The asset's column if its name, like "id", may as well mean the row. */
    @Nullable
    String doubtfulAssetColumn() {
        boolean doubtful = asset != Header.NONE
                && options.columns().get(Column.ASSET) == null
                && List.of("id", "name").contains(Header.key(header.name(asset)));
        return doubtful ? header.name(asset) : null;
    }

    PingText read(Row row) {
        row.requireFits(header);
        PingChecks.requireNotMarkedInvalid(row.cell(valid));
        String when = row.cell(time);
        boolean split = date != Header.NONE && date != time && TimeCells.lacksDate(when);
        String zoneOfColumn = split ? zoneInSplitHeader : zoneInHeader;
        return new PingText(
                Objects.requireNonNullElse(options.asset(), row.cell(asset)),
                lat.cell(row),
                lon.cell(row),
                split ? TimeCells.join(row.cell(date), when) : when,
                row.cell(zone).isEmpty() || options.timezone() != null ? zoneOfColumn : row.cell(zone),
                row.cell(accuracy));
    }

    private String zoneIn(String columnName) {
        Matcher named = ZONE_IN_NAME.matcher(columnName);
        return options.timezone() == null && named.find() ? named.group() : "";
    }

    private int required(Column column, @Nullable String chosen, String flag, String otherRemedy) {
        int index = optional(column, chosen, flag);
        if (index == Header.NONE) {
            throw FileProblem.COLUMN_MISSING.refusal(
                    flag,
                    "There is no " + column.label() + " column among " + header + ". Name it with " + flag + otherRemedy
                            + ".");
        }
        return index;
    }

    private int optional(Column column, @Nullable String chosen, String flag) {
        return chosen == null ? header.find(column, "Choose one with " + flag + ".") : header.named(chosen, flag);
    }
}
