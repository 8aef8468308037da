package dev.fenceline.formats.pingfile;

import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.AmbiguityException;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.ping.SpeedUnit;
import dev.fenceline.formats.ping.TrackIds;
import dev.fenceline.formats.table.Column;
import dev.fenceline.formats.table.CoordinateColumn;
import dev.fenceline.formats.table.Header;
import dev.fenceline.formats.table.LengthColumn;
import dev.fenceline.formats.table.Row;
import dev.fenceline.formats.value.Limits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Where a row keeps each field of a ping, and the way from such a row into a collector. */
final class PingColumns {
    private static final List<Column> NEEDED = List.of(Column.ASSET, Column.LATITUDE, Column.LONGITUDE, Column.TIME);
    private static final int MAX_REMEMBERED_IDS = 100_000;

    /**
     * What a format says for all its rows.
     *
     * @param asset of rows that name none, where the format holds one device
     */
    record Defaults(@Nullable String asset, @Nullable SpeedUnit speedUnit) {
        static final Defaults NONE = new Defaults(null, null);
    }

    private final Header header;
    private final PingCollector collector;
    private final PingOptions options;
    private final int asset;
    private final @Nullable String onlyAsset;

    /** Whether the asset column's name, like "id", may as well mean the row or the trip. */
    private final boolean assetIsDoubtful;

    private final CoordinateColumn lat;
    private final CoordinateColumn lon;
    private final TimeColumns times;
    private final LengthColumn accuracy;
    private final FixMarks marks;
    private final DetailColumns details;
    private final int stray;
    private final Map<String, String> idsByCell = new HashMap<>();

    /** @param sample a few rows, for telling columns by their values */
    PingColumns(Header header, List<Row> sample, Defaults defaults, PingCollector collector) {
        this.header = header;
        this.collector = collector;
        options = collector.options();
        lat = new CoordinateColumn(header, required(Column.LATITUDE, "--lat-column", ""), Column.NORTH_SOUTH);
        lon = new CoordinateColumn(header, required(Column.LONGITUDE, "--lng-column", ""), Column.EAST_WEST);
        times = new TimeColumns(header, time(sample), sample, options.timezone() != null);
        asset = assetColumn(defaults);
        onlyAsset = options.asset() != null
                ? Cells.id("device_id", options.asset())
                : asset == Header.NONE ? defaults.asset() : null;
        assetIsDoubtful = asset != Header.NONE
                && !options.columns().containsKey(Column.ASSET)
                && Header.key(header.name(asset)).matches(onlyAsset == null ? "id|name" : "id|name|track.+");
        if (assetIsDoubtful && onlyAsset == null) {
            collector.doubt(header.name(asset));
        }
        accuracy = new LengthColumn(
                "accuracy", header, optional(Column.ACCURACY, "--accuracy-column"), header.first(Column.ACCURACY_UNIT));
        marks = new FixMarks(header);
        details = new DetailColumns(header, collector, defaults.speedUnit());
        stray = options.keepStrays() ? Header.NONE : header.first(Column.STRAY);
    }

    /** How much a line looks like the header: the number of needed columns that it names. */
    static int score(Header header, PingOptions options) {
        return header.recognises(NEEDED)
                + (int) NEEDED.stream()
                        .map(options.columns()::get)
                        .filter(name -> name != null && header.has(name))
                        .count();
    }

    /** Whether rows are compared with one another, to see that --asset merges no fleet. */
    boolean comparesRows() {
        return onlyAsset != null && asset != Header.NONE;
    }

    /**
     * Returns the ping's time, if it was added.
     *
     * @throws Problem if the row is unusable
     */
    OptionalLong add(Row row) {
        row.requireFits(header);
        if (DetailColumns.isMarked(row.cell(stray))) {
            collector.notes().countStray();
            return OptionalLong.empty();
        }
        marks.requireValid(row);
        String id = onlyAsset == null ? id(row) : onlyAsset;
        String latitude = lat.cell(row);
        String longitude = lon.cell(row);
        boolean decimalComma = latitude.indexOf(',') >= 0 || longitude.indexOf(',') >= 0;
        OptionalLong timeMillis = collector.add(
                row.line(),
                new PingText(
                        id,
                        latitude,
                        longitude,
                        times.time(row),
                        times.zone(row),
                        accuracy.meters(row, decimalComma).orElse(0),
                        details.read(row, decimalComma)));
        if (comparesRows() && timeMillis.isPresent() && !row.cell(asset).isEmpty()) {
            if (assetIsDoubtful) {
                collector.strands().addByName(row.cell(asset), id, timeMillis.getAsLong());
            } else {
                collector.strands().requireOneName(row.cell(asset).replaceFirst("\\.0$", ""));
            }
        }
        return timeMillis;
    }

    private String id(Row row) {
        String cell = row.untrimmed(asset);
        String id = idsByCell.get(cell);
        if (id == null) {
            id = details.isExportedTrack() ? TrackIds.fromCell(cell) : Cells.id("device_id", Cells.trim(cell));
            if (idsByCell.size() < MAX_REMEMBERED_IDS && cell.length() <= Limits.ID_CHARACTERS) {
                idsByCell.put(cell, id);
            }
        }
        return id;
    }

    private int assetColumn(Defaults defaults) {
        if (options.asset() == null || options.columns().containsKey(Column.ASSET)) {
            return defaults.asset() == null
                    ? required(Column.ASSET, "--asset-column", ", or name the one asset with --asset")
                    : optional(Column.ASSET, "--asset-column");
        }
        // One vehicle has several drivers, and a logger's "track" is its heading.
        return header.candidates(Column.ASSET).stream()
                .filter(index -> !Header.key(header.name(index)).matches("track|driver.*"))
                .findFirst()
                .orElse(Header.NONE);
    }

    private int time(List<Row> sample) {
        if (optional(Column.TIME, "--time-column") == Header.NONE) {
            List<Integer> dated = TimeColumns.byValues(header, sample);
            if (dated.size() > 1) {
                throw new AmbiguityException(
                        FileProblem.COLUMN_AMBIGUOUS,
                        "More than one column could be the time: " + header.listed(dated)
                                + ". Choose one with --time-column.");
            }
            if (dated.size() == 1) {
                return dated.get(0);
            }
        }
        return required(Column.TIME, "--time-column", "");
    }

    private int required(Column column, String flag, String otherRemedy) {
        int index = optional(column, flag);
        if (index == Header.NONE) {
            throw FileProblem.COLUMN_MISSING.refusal(
                    flag,
                    "There is no " + column.label() + " column among " + header + ". Name it with " + flag + otherRemedy
                            + ".");
        }
        return index;
    }

    private int optional(Column column, String flag) {
        String chosen = options.columns().get(column);
        return chosen == null ? header.find(column, "Choose one with " + flag + ".") : header.named(chosen, flag);
    }
}
