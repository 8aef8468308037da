package dev.fenceline.formats.pingfile;

import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.AmbiguityException;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.xml.XmlElement;
import dev.fenceline.formats.xml.XmlFile;
import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Pings from the tracks of a GPX file. Waypoints and routes are plans, not positions, and are left out. */
final class GpxPings {
    private record Track(long line, String asset, LongSummaryStatistics timesMillis) {}

    private GpxPings() {}

    static void read(InputFile file, PingOptions options, PingCollector collector) throws IOException {
        String stem = file.stem();
        Map<XmlElement, Track> tracks = new LinkedHashMap<>();
        XmlFile.read(file.bytes(), "gpx", Set.of("trkpt"), point -> {
            Track track = tracks.computeIfAbsent(trackOf(point), element -> {
                String name = element.name.equals("trk") ? element.text("name") : "";
                String asset = Objects.requireNonNullElse(options.asset(), name.isEmpty() ? stem : name);
                return new Track(element.line, asset, new LongSummaryStatistics());
            });
            try {
                var ping = new PingText(
                        track.asset, point.attribute("lat"), point.attribute("lon"), point.text("time"), "", "");
                collector.add(point.line, ping).ifPresent(track.timesMillis);
            } catch (Problem problem) {
                collector.refusals().add(point.line, problem);
            }
        });
        if (options.asset() == null) {
            requireOneAtATime(tracks.values());
        }
    }

    /** Two vehicles read as one would jump between their places, and enter and leave fences at every jump. */
    private static void requireOneAtATime(Collection<Track> tracks) {
        Map<String, Track> latest = new HashMap<>();
        tracks.stream()
                .filter(track -> track.timesMillis.getCount() > 0)
                .sorted(Comparator.<Track>comparingLong(track -> track.timesMillis.getMin())
                        .thenComparingLong(track -> track.timesMillis.getMax()))
                .forEachOrdered(track -> {
                    Track earlier = latest.put(track.asset, track);
                    if (earlier != null && earlier.timesMillis.getMax() > track.timesMillis.getMin()) {
                        throw new AmbiguityException(
                                FileProblem.ASSET_AMBIGUOUS,
                                "The tracks on lines " + earlier.line + " and " + track.line
                                        + " overlap in time, yet both would be the asset " + Cells.shown(track.asset)
                                        + ". Give each its own name, or say with --asset that they are one.");
                    }
                });
    }

    /** The root, for a point that is in no track. */
    private static XmlElement trackOf(XmlElement element) {
        return element.name.equals("trk") || element.parent == null ? element : trackOf(element.parent);
    }
}
