package dev.fenceline.formats.fencefile;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.fence.FenceProperties;
import dev.fenceline.formats.file.FileNote;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.gis.GeoJson;
import dev.fenceline.formats.gis.Wkt;
import dev.fenceline.formats.table.Header;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fences as Traccar's API and table have them. Their WKT has latitude first, and knows circles. */
final class Traccar {
    private static final Pattern CIRCLE =
            Pattern.compile("(?i)CIRCLE\\s*\\(\\s*([^\\s,]+)\\s+([^\\s,]+)\\s*,\\s*([^\\s)]+)\\s*\\)");
    private static final double DEFAULT_CORRIDOR_METERS = 25;
    private static final double KPH_PER_KNOT = 1.852;

    private Traccar() {}

    static boolean isCircle(String area) {
        return CIRCLE.matcher(area).matches();
    }

    static boolean isArea(String text) {
        return text.matches("(?is)\\s*(CIRCLE|POLYGON|LINESTRING)\\s*\\(.*");
    }

    /** @param properties the fence's other columns or members, to which its rules are added */
    static ObjectNode feature(String area, ObjectNode properties, FenceCollector collector) {
        JsonNode attributes = attributes(properties);
        collector.note(FileNote.LATITUDE_FIRST.saying("Read as Traccar's fences, whose areas have latitude first."));
        if (member(properties, "calendarid").asLong() != 0) {
            collector.note(FileNote.CALENDAR_NOT_READ.saying(
                    "Some fences have a Traccar calendar, which the file does not hold. They apply at all times until"
                            + " you give them active_hours."));
        }
        if (attributes.path("speedLimit").asDouble() > 0) {
            collector.rules().comesFrom("speed_limit_kph", "speedLimit");
            properties.put(
                    "speed_limit_kph", Math.rint(attributes.path("speedLimit").asDouble() * KPH_PER_KNOT * 10) / 10);
        }
        Matcher circle = CIRCLE.matcher(area.strip());
        if (circle.matches()) {
            properties.put(FenceProperties.RADIUS, Cells.amount(FenceProperties.RADIUS, circle.group(3), "m", false));
            ArrayNode centre = GeoJson.position(Cells.longitude(circle.group(2)), Cells.latitude(circle.group(1)));
            return GeoJson.feature(GeoJson.geometry("Point", centre), properties);
        }
        JsonNode geometry = area.isBlank() ? Json.MAPPER.nullNode() : Wkt.toGeoJson(area);
        geometry.findValues("coordinates").forEach(Traccar::swapAxes);
        if (geometry.path("type").asText().equals("LineString")) {
            double meters = attributes.path("polylineDistance").asDouble();
            properties.put(FenceProperties.RADIUS, meters > 0 ? meters : DEFAULT_CORRIDOR_METERS);
        }
        return GeoJson.feature(geometry, properties);
    }

    /** In the table they are JSON as text. */
    private static JsonNode attributes(ObjectNode properties) {
        JsonNode given = member(properties, "attributes");
        if (given.asText().length() > Limits.FENCE_PROPERTY_BYTES) {
            throw FileProblem.FILE_TOO_LARGE.refusal("attributes", "attributes is larger than the limit of 16 KB.");
        }
        try {
            return given.isTextual() ? Json.MAPPER.readTree(given.asText()) : given;
        } catch (JsonProcessingException e) {
            throw FileProblem.CELL_UNREADABLE.refusal("attributes", "attributes is not a JSON object.");
        }
    }

    private static JsonNode member(ObjectNode properties, String key) {
        return properties
                .propertyStream()
                .filter(each -> Header.key(each.getKey()).equals(key))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(Json.MAPPER.missingNode());
    }

    private static void swapAxes(JsonNode coordinates) {
        if (coordinates.path(0).isNumber() && coordinates instanceof ArrayNode position) {
            position.add(position.remove(0));
        } else {
            coordinates.forEach(Traccar::swapAxes);
        }
    }
}
