package dev.fenceline.formats.pingfile;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.Ping;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.cell.DateCells;
import dev.fenceline.formats.cell.DateOrder;
import dev.fenceline.formats.cell.Moment;
import dev.fenceline.formats.cell.TimeCells;
import dev.fenceline.formats.file.AmbiguityException;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.ping.PingChecks;
import dev.fenceline.formats.ping.PingProblem;
import dev.fenceline.formats.value.Problem;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Takes the pings of one pass over a file, from whichever format, through the checks that the service applies. */
final class PingCollector {
    private final PingOptions options;
    private final long nowMillis;
    private final DateCells dates;
    private final TimeCells times;
    private final PingTable pings = new PingTable();
    private final RepeatedHour repeatedHour = new RepeatedHour(pings);
    private final Refusals refusals = new Refusals();
    private final PingNotes notes = new PingNotes();
    private final Strands strands;
    private @Nullable String doubtfulAssetColumn;

    PingCollector(PingOptions options, long nowMillis) {
        this.options = options;
        this.nowMillis = nowMillis;
        dates = new DateCells(options.dateOrder());
        times = new TimeCells(dates, options.timezone());
        strands = new Strands(options.asset());
    }

    PingOptions options() {
        return options;
    }

    PingNotes notes() {
        return notes;
    }

    Strands strands() {
        return strands;
    }

    /** The asset of a format that holds one device. */
    String assetOfFile(String fileStem) {
        return Cells.id("device_id", requireNonNullElse(options.asset(), fileStem));
    }

    /** Says that the assets come from a column whose name, like "id", may as well mean the row. */
    void doubt(String assetColumn) {
        doubtfulAssetColumn = assetColumn;
    }

    void refuse(long line, Problem problem) {
        refusals.add(line, problem);
    }

    /**
     * Returns the ping's time, or nothing if it must wait for the order of day and month.
     *
     * @throws Problem if the ping is unusable
     */
    OptionalLong add(long line, PingText text) {
        double lat = Cells.latitude(text.lat());
        double lon = Cells.longitude(text.lon());
        Optional<String> advice = Cells.adviceOnDegreesAndMinutes(lon, lat);
        if (advice.isPresent()) {
            throw new Problem(
                    PingProblem.POSITION_OUT_OF_RANGE, "lat", "The coordinates are out of range. " + advice.get());
        }
        Moment time = times.read(text.time(), text.zone(), line).orElse(null);
        if (time == null) {
            return OptionalLong.empty();
        }
        Ping ping = PingChecks.checked(lat, lon, time.millis(), text.accuracyMeters(), nowMillis);
        int slot = pings.add(text.asset(), ping, text.details(), line);
        if (time.repeatMillis() > 0) {
            repeatedHour.add(slot, time.repeatMillis());
        }
        return OptionalLong.of(time.millis());
    }

    /** For a part of the file that another thread reads. */
    PingCollector forPart() {
        return new PingCollector(options, nowMillis);
    }

    /** Takes the next part's result, unless that depends on rows outside the part. Returns whether it did. */
    boolean absorb(PingCollector part) {
        if (part.dates.dependsOnOtherDates() || !part.repeatedHour.isEmpty()) {
            return false;
        }
        pings.addAll(part.pings);
        refusals.addAll(part.refusals);
        notes.addAll(part.notes);
        return true;
    }

    /** Empty if every date could be read. */
    Optional<DateOrder> orderForRereading() {
        return dates.orderForRereading();
    }

    PingFile finish() {
        strands.requireOneAtATime();
        if (doubtfulAssetColumn != null && pings.size() > 2 && pings.assetCount() == pings.size()) {
            throw new AmbiguityException(
                    FileProblem.ASSET_AMBIGUOUS,
                    "The column " + Cells.shown(doubtfulAssetColumn)
                            + " differs in every row, so it may number the rows and not the assets. Choose the assets'"
                            + " column with --asset-column, or name the one asset with --asset.");
        }
        BitSet unsettled = repeatedHour.settle();
        pings.sortByTime();
        var densities = new PingChecks.Density[pings.assetCount()];
        Arrays.setAll(densities, unused -> new PingChecks.Density());
        pings.retain(row -> {
            if (unsettled.get(pings.slotOf(row))) {
                refuse(
                        pings.line(row),
                        FileProblem.TIME_REPEATED.refusal(
                                "ts",
                                "ts comes twice, as the clocks go back then, and the order of the rows does not show which is"
                                        + " meant. Give it an offset, such as +01:00."));
                return false;
            }
            boolean admitted = densities[pings.assetIndex(row)].admits(pings.timeMillis(row));
            if (!admitted) {
                refuse(pings.line(row), new Problem(PingProblem.PINGS_TOO_DENSE, "ts", PingChecks.TOO_DENSE));
            }
            return admitted;
        });
        if (pings.size() == 0) {
            throw FileProblem.NO_USABLE_PING.refusal("There is no usable ping." + refusals.explanation());
        }
        return new PingFile(pings, refusals, notes.strayCount(), notes.all());
    }
}
