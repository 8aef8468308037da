package dev.fenceline.formats.pingfile;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.Ping;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.ping.PingExtras;
import dev.fenceline.formats.ping.SpeedUnit;
import dev.fenceline.formats.value.Decimals;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.xml.XmlElement;
import dev.fenceline.formats.xml.XmlFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Pings from the tracks of GPX and KML. Waypoints and routes are plans, not positions, and are left out. So are KML's
 * dated placemarks, unless the file has no track.
 */
final class XmlPings {
    private static final List<String> ROOTS = List.of("gpx", "kml");

    private record Track(
            XmlElement element, String name, String asset, Deque<XmlElement> times, Deque<XmlElement> positions) {}

    private final PingCollector collector;
    private final String fileStem;
    private final Map<XmlElement, Track> tracks = new LinkedHashMap<>();

    XmlPings(PingCollector collector, String fileStem) {
        this.collector = collector;
        this.fileStem = fileStem;
    }

    void read(InputFile file) throws IOException {
        XmlFile.read(file.bytes(), ROOTS, Set.of("trkpt", "when", "coord"), element -> {
            if (element.name.equals("trkpt")) {
                addGpxPoint(element);
            } else if (element.parent != null && element.parent.name.equals("Track")) {
                addToKmlTrack(element.parent, element);
            }
        });
        for (Track track : tracks.values()) {
            if (!track.times.isEmpty() || !track.positions.isEmpty()) {
                throw FileProblem.FILE_DAMAGED.refusal("The track on line " + track.element.line
                        + " has unequal numbers of times and positions, so they cannot be paired.");
            }
        }
        if (tracks.isEmpty()) {
            readDatedPlacemarks(file);
        }
    }

    private void addGpxPoint(XmlElement point) {
        add(trackOf(ancestor(point, "trk"), "trk"), point.line, asset -> {
            FixMarks.requireValid("fix", point.text("fix"));
            // GPX 1.0 has a speed, and 1.1 has it in extensions. All are in metres a second.
            PingExtras extras = point.descendants("speed")
                    .findFirst()
                    .map(speed -> Decimals.parse(speed.text()))
                    .filter(speed -> speed != -1)
                    .map(speed -> PingExtras.NONE.withSpeed(speed, SpeedUnit.METERS_PER_SECOND))
                    .orElse(PingExtras.NONE);
            return new PingText(
                    asset,
                    point.attribute("lat"),
                    point.attribute("lon"),
                    point.text("time"),
                    collector.notes().details(extras, false, point.line));
        });
    }

    /** A gx:Track lists its times and then its positions, or the two in turn. */
    private void addToKmlTrack(XmlElement holder, XmlElement element) {
        Track track = trackOf(holder, "Placemark");
        (element.name.equals("when") ? track.times : track.positions).add(element);
        if (!track.times.isEmpty() && !track.positions.isEmpty()) {
            String time = track.times.remove().text();
            XmlElement position = track.positions.remove();
            // An empty position stands for a time with no fix.
            if (!position.text().isEmpty()) {
                add(track, position.line, asset -> kmlPing(asset, position.text(), time));
            }
        }
    }

    private void readDatedPlacemarks(InputFile file) throws IOException {
        XmlFile.read(file.bytes(), ROOTS, Set.of("Placemark"), placemark -> {
            Optional<XmlElement> point = placemark.children("Point").findFirst();
            Optional<XmlElement> stamp = placemark.children("TimeStamp").findFirst();
            if (point.isPresent() && stamp.isPresent()) {
                // Each folder is a track, so that two which overlap in time are not merged.
                add(
                        trackOf(requireNonNull(placemark.parent), ""),
                        placemark.line,
                        asset -> kmlPing(
                                asset,
                                point.get().text("coordinates"),
                                stamp.get().text("when")));
            }
        });
        if (tracks.isEmpty()) {
            throw FileProblem.NO_USABLE_PING.refusal(
                    "The file has no track: no trkpt of GPX, and no gx:Track or dated point"
                            + " of KML. Routes and drawn paths have no times.");
        }
    }

    private static PingText kmlPing(String asset, String position, String time) {
        String[] parts = position.split(position.contains(",") ? "\\s*,\\s*" : "\\s+", -1);
        if (parts.length < 2 || parts.length > 3) {
            throw FileProblem.CELL_UNREADABLE.refusal("The position " + Cells.shown(position)
                    + " is not a longitude and a latitude, with decimal points.");
        }
        return new PingText(asset, parts[1], parts[0], time, Ping.Details.NONE);
    }

    private void add(Track track, long line, Function<String, PingText> ping) {
        try {
            collector
                    .add(line, ping.apply(track.asset))
                    .ifPresent(millis -> collector
                            .strands()
                            .addToTrack(track.element.line, track.element, track.name, track.asset, millis));
        } catch (Problem problem) {
            collector.refuse(line, problem);
        }
    }

    /** @param namedBy the element, at or above the track, whose name is the track's */
    private Track trackOf(XmlElement element, String namedBy) {
        return tracks.computeIfAbsent(element, unused -> {
            XmlElement named = ancestor(element, namedBy);
            String name = named.name.equals(namedBy) ? named.text("name") : "";
            return new Track(
                    element,
                    name,
                    collector.strands().assetOfTrack(name, fileStem),
                    new ArrayDeque<>(),
                    new ArrayDeque<>());
        });
    }

    /** The root, if there is no such element. */
    private static XmlElement ancestor(XmlElement element, String name) {
        return element.name.equals(name) || element.parent == null ? element : ancestor(element.parent, name);
    }
}
