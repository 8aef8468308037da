package dev.fenceline.formats.pingfile;

import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.AmbiguityException;
import dev.fenceline.formats.file.FileProblem;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Guards against reading several vehicles as one, which would jump between their places and cross fences at every jump.
 * A strand is a run of pings that is surely of one vehicle, such as a track. Those of one asset may not overlap in time.
 */
final class Strands {
    /** A column that numbers the rows makes a strand of each. */
    private static final int MAX_FOLLOWED = 10_000;

    private static final Pattern AUTOMATIC_NAME = Pattern.compile(
            "(?i)|(ACTIVE LOG|Current Track).*|(\\d{4}-\\d\\d-\\d\\d|\\d\\d-[A-Z]{3}-\\d{2,4})[ T]\\d\\d?:\\d\\d[\\d: APM]*( Auto| Day)?");

    private record Strand(String label, String asset, LongSummaryStatistics timesMillis) {}

    private final @Nullable String givenAsset;
    private final Map<Object, Strand> strands = new HashMap<>();
    private @Nullable String onlyName;

    Strands(@Nullable String givenAsset) {
        this.givenAsset = givenAsset;
    }

    /** The asset of a GPX or KML track. Garmin's own names tell only where its log was cut. */
    String assetOfTrack(String trackName, String fileStem) {
        return Cells.id("device_id", givenAsset != null ? givenAsset : isAutomatic(trackName) ? fileStem : trackName);
    }

    /** With --asset, the user vouches for tracks that have one name, or none. */
    void addToTrack(long trackLine, Object track, String name, String asset, long timeMillis) {
        if (givenAsset == null) {
            add(track, () -> "the track on line " + trackLine, asset, timeMillis);
        } else if (!isAutomatic(name)) {
            addByName(name, asset, timeMillis);
        }
    }

    /** For a name that may be that of a trip or a row, as well as of a vehicle. */
    void addByName(String name, String asset, long timeMillis) {
        add(name, () -> Cells.shown(name), asset, timeMillis);
    }

    /** For a name that is surely an asset's, while --asset replaces it. */
    void requireOneName(String name) {
        if (onlyName != null && !onlyName.equals(name)) {
            throw new AmbiguityException(
                    FileProblem.ASSET_AMBIGUOUS,
                    "The file names several assets, such as " + Cells.shown(onlyName) + " and " + Cells.shown(name)
                            + ", and --asset would merge them into one. Leave it out; it does not select rows.");
        }
        onlyName = name;
    }

    void requireOneAtATime() {
        Map<String, Strand> latest = new HashMap<>();
        List<Strand> byStart = strands.values().stream()
                .sorted(Comparator.<Strand>comparingLong(strand -> strand.timesMillis.getMin())
                        .thenComparingLong(strand -> strand.timesMillis.getMax())
                        .thenComparing(Strand::label))
                .toList();
        for (Strand strand : byStart) {
            Strand earlier = latest.put(strand.asset, strand);
            if (earlier != null && earlier.timesMillis.getMax() > strand.timesMillis.getMin()) {
                throw new AmbiguityException(
                        FileProblem.ASSET_AMBIGUOUS,
                        "The pings of " + earlier.label + " and of " + strand.label
                                + " overlap in time, yet both would be the asset " + Cells.shown(strand.asset) + ". "
                                + (givenAsset == null
                                        ? "Give each its own name, or say with --asset that they are one."
                                        : "The file holds several, so leave out --asset."));
            }
        }
    }

    private void add(Object key, Supplier<String> label, String asset, long timeMillis) {
        if (strands.size() < MAX_FOLLOWED || strands.containsKey(key)) {
            strands.computeIfAbsent(key, unused -> new Strand(label.get(), asset, new LongSummaryStatistics()))
                    .timesMillis
                    .accept(timeMillis);
        }
    }

    private static boolean isAutomatic(String trackName) {
        return AUTOMATIC_NAME.matcher(Cells.plainForm(trackName)).matches();
    }
}
