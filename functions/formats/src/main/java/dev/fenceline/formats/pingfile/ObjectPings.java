package dev.fenceline.formats.pingfile;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.crs.CoordinateSystem;
import dev.fenceline.formats.file.FileNote;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.gis.JsonItems;
import dev.fenceline.formats.gis.Reprojection;
import dev.fenceline.formats.ping.SpeedUnit;
import dev.fenceline.formats.table.Column;
import dev.fenceline.formats.table.Header;
import dev.fenceline.formats.table.ObjectRow;
import dev.fenceline.formats.table.Row;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Pings from JSON objects and GeoJSON features, whose members are named as columns are. */
final class ObjectPings {
    private static final int MAX_REMEMBERED_NAMES = 50_000;

    private record Layout(List<String> names, PingColumns.Defaults defaults) {}

    private final PingCollector collector;
    private final String fileStem;
    private final Map<Layout, PingColumns> layouts = new HashMap<>();
    private final Reprojection reprojection = new Reprojection(null);
    private @Nullable String firstDeviceTag;
    private int rememberedNames;

    ObjectPings(PingCollector collector, String fileStem) {
        this.collector = collector;
        this.fileStem = fileStem;
    }

    void add(JsonItems.Item item) {
        JsonNode value = item.value();
        try {
            if (!(value instanceof ObjectNode ping)) {
                throw FileProblem.ROW_MALFORMED.refusal("A ping must be a JSON object.");
            }
            if (ping.has("geometry")
                    && (item.list().equals("features")
                            || ping.path("type").asText().equals("Feature"))) {
                // Overland's lists of features also hold trips and visits, whose positions are stale.
                boolean isOverland = item.list().equals("locations");
                if (!isOverland
                        || !(ping.at("/properties").has("action")
                                || ping.at("/properties/type").asText().equals("trip"))) {
                    addPoints(
                            item.line(),
                            ping,
                            reprojection.stated(item.crs()),
                            isOverland ? SpeedUnit.METERS_PER_SECOND : null);
                }
            } else if (ping.has("_type")) {
                addOwnTracks(item.line(), ping);
            } else if (item.list().equals("entity") && !ping.path("vehicle").has("position")) {
                return; // GTFS-realtime lists alerts and delays too.
            } else if (item.list().equals("locations") && ping.has("latitudeE7")) {
                addTakeout(item.line(), ping);
            } else {
                addRow(
                        item.line(),
                        ping,
                        item.list().equals("locations") ? ofOneDevice(null) : PingColumns.Defaults.NONE);
            }
        } catch (Problem problem) {
            collector.refuse(item.line(), problem);
        }
    }

    void addFeature(long number, ObjectNode feature, @Nullable CoordinateSystem system) {
        try {
            addPoints(number, feature, system, null);
        } catch (Problem problem) {
            collector.refuse(number, problem);
        }
    }

    /** Its other messages are about regions and the app. Its topic is owntracks/USER/DEVICE. */
    private void addOwnTracks(long line, ObjectNode message) {
        if (message.path("_type").asText().equals("location")) {
            // The Recorder adds times and names of its own, which would compete with these.
            message.retain("lat", "lon", "tst", "acc", "vel", "topic", "device_id");
            String topic = message.path("topic").asText();
            OptionalLong timeMillis = addRow(line, message, ofOneDevice(SpeedUnit.KPH));
            if (!topic.isEmpty() && !message.has("device_id")) {
                timeMillis.ifPresent(
                        millis -> collector.strands().addByName(topic, collector.assetOfFile(fileStem), millis));
            }
        }
    }

    /** An account's history mixes all its devices, and a tablet at home would pull the phone's owner back there. */
    private void addTakeout(long line, ObjectNode record) {
        String tag = record.path("deviceTag").asText();
        firstDeviceTag = firstDeviceTag == null && !tag.isEmpty() ? tag : firstDeviceTag;
        boolean isOther = !tag.isEmpty() && !tag.equals(firstDeviceTag);
        String asset = collector.assetOfFile(isOther ? fileStem + "-" + tag : fileStem);
        if (isOther && collector.options().asset() == null) {
            collector
                    .notes()
                    .add(FileNote.SEVERAL_DEVICES.saying("The records are of several devices. The first is the asset "
                            + Cells.shown(fileStem) + ", and each other has its deviceTag added."));
        }
        record.retain(
                "latitudeE7",
                "longitudeE7",
                "accuracy",
                "velocity",
                record.has("timestamp") ? "timestamp" : "timestampMs");
        OptionalLong timeMillis = addRow(line, record, new PingColumns.Defaults(asset, SpeedUnit.METERS_PER_SECOND));
        if (!tag.isEmpty()) {
            timeMillis.ifPresent(millis -> collector.strands().addByName("deviceTag " + tag, asset, millis));
        }
    }

    /** A point, or a line with a time for each of its positions, as converters from GPX write it. */
    private void addPoints(
            long line, ObjectNode feature, @Nullable CoordinateSystem system, @Nullable SpeedUnit speedUnit) {
        JsonNode geometry = feature.path("geometry");
        ObjectNode properties =
                feature.get("properties") instanceof ObjectNode given ? given : Json.MAPPER.createObjectNode();
        JsonNode times = properties.has("coordTimes")
                ? properties.path("coordTimes")
                : properties.at("/coordinateProperties/times");
        boolean isPoint = geometry.path("type").asText().equals("Point");
        boolean isTrack = geometry.path("type").asText().equals("LineString")
                && times.size() == geometry.path("coordinates").size();
        if (!isPoint && !isTrack) {
            throw FileProblem.ROW_MALFORMED.refusal(
                    "The feature is not a point. If this is a file of fences, give it as one.");
        }
        reprojection.toLonLat(feature, system);
        reprojection.notes().forEach(collector.notes()::add);
        if (isPoint) {
            addRow(line, at(geometry.path("coordinates"), properties), ofOneDevice(speedUnit));
            return;
        }
        String name = properties.path("name").asText("");
        String asset = collector.strands().assetOfTrack(name, fileStem);
        var track = new Object();
        for (int i = 0; i < times.size(); i++) {
            ObjectNode time = Json.MAPPER.createObjectNode().set("time", times.get(i));
            addRow(line, at(geometry.path("coordinates").path(i), time), new PingColumns.Defaults(asset, null))
                    .ifPresent(millis -> collector.strands().addToTrack(line, track, name, asset, millis));
        }
    }

    /** The geometry outranks any coordinates among the properties. */
    private static ObjectNode at(JsonNode position, ObjectNode properties) {
        List<String> names = properties.propertyStream().map(Map.Entry::getKey).toList();
        properties.remove(names.stream()
                .filter(name -> Column.LATITUDE.isBestName(name) || Column.LONGITUDE.isBestName(name))
                .toList());
        properties.set("lng", position.get(0));
        return properties.set("lat", position.get(1));
    }

    private PingColumns.Defaults ofOneDevice(@Nullable SpeedUnit speedUnit) {
        return new PingColumns.Defaults(collector.assetOfFile(fileStem), speedUnit);
    }

    private OptionalLong addRow(long line, ObjectNode ping, PingColumns.Defaults defaults) {
        ObjectRow members = ObjectRow.of(ping);
        if (rememberedNames > MAX_REMEMBERED_NAMES) {
            layouts.clear();
            rememberedNames = 0;
        }
        var row = new Row(line, members.cells());
        return layouts.computeIfAbsent(new Layout(members.names(), defaults), layout -> {
                    rememberedNames += layout.names.size();
                    return new PingColumns(new Header(layout.names), List.of(row), defaults, collector);
                })
                .add(row);
    }
}
