package dev.fenceline.formats.pingfile;

import dev.fenceline.engine.Ping;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.cell.TimeCells;
import dev.fenceline.formats.file.AmbiguityException;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.ping.PingChecks;
import dev.fenceline.formats.table.Header;
import dev.fenceline.formats.value.Problem;
import java.util.Arrays;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Takes the pings of one pass over a file, from whichever format, through the checks that the service applies. */
final class PingCollector {
    private final PingTable pings = new PingTable();
    private final Refusals refusals = new Refusals();
    private final long nowMillis = System.currentTimeMillis();
    private final TimeCells times;
    private @Nullable String doubtfulAssetColumn;

    PingCollector(TimeCells times) {
        this.times = times;
    }

    Refusals refusals() {
        return refusals;
    }

    /**
     * Returns the ping's time, or nothing if it must wait for the order of day and month.
     *
     * @throws Problem if the ping is unusable
     */
    OptionalLong add(long line, PingText text) {
        String asset = Cells.id("device_id", text.asset());
        double lat = Cells.latitude(text.lat());
        double lon = Cells.longitude(text.lon());
        double accuracyMeters = Cells.hasNoValue(text.accuracy())
                ? 0
                : Cells.amount(
                        "accuracy",
                        text.accuracy(),
                        "m",
                        text.lat().contains(",") || text.lon().contains(","));
        OptionalLong timeMillis = times.millis(text.time(), text.zone(), line);
        if (timeMillis.isPresent()) {
            Ping ping = PingChecks.checked(lat, lon, timeMillis.getAsLong(), accuracyMeters, nowMillis);
            pings.add(asset, ping, line);
        }
        return timeMillis;
    }

    PingColumns columns(Header header, PingOptions options) {
        var columns = new PingColumns(header, options);
        doubtfulAssetColumn = columns.doubtfulAssetColumn();
        return columns;
    }

    /** The usable pings, in order of time. */
    PingTable finish() {
        if (pings.size() == 0) {
            throw FileProblem.NO_PINGS.refusal("There is no usable ping." + refusals.explanation());
        }
        if (doubtfulAssetColumn != null && pings.size() > 2 && pings.assetCount() == pings.size()) {
            throw new AmbiguityException(
                    FileProblem.ASSET_AMBIGUOUS,
                    "The column " + Cells.shown(doubtfulAssetColumn)
                            + " differs in every row, so it may number the rows and not the assets. Choose the assets' column"
                            + " with --asset-column, or name the one asset with --asset.");
        }
        pings.sortByTime();
        var densities = new PingChecks.Density[pings.assetCount()];
        Arrays.setAll(densities, unused -> new PingChecks.Density());
        pings.retain(row -> {
            boolean admitted = densities[pings.assetIndex(row)].admits(pings.timeMillis(row));
            if (!admitted) {
                refusals.add(pings.line(row), FileProblem.PING_TOO_DENSE.refusal(PingChecks.TOO_DENSE));
            }
            return admitted;
        });
        return pings;
    }
}
