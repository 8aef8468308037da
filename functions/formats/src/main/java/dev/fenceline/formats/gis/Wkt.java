package dev.fenceline.formats.gis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.value.Json;
import java.io.BufferedReader;
import java.io.StringReader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.LineString;
import org.locationtech.jts.geom.Point;
import org.locationtech.jts.geom.Polygon;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKTReader;

/** Turns well-known text, with or without PostGIS's SRID prefix, into GeoJSON. */
public final class Wkt {
    private static final Pattern SRID = Pattern.compile("(?i)SRID=(\\d+);");
    private static final Pattern COLLECTION = Pattern.compile("(?i)GEOMETRYCOLLECTION");
    private static final int MAX_COLLECTIONS = 32;

    private Wkt() {}

    public static JsonNode toGeoJson(String cell) {
        Matcher srid = SRID.matcher(cell);
        boolean hasSrid = srid.lookingAt();
        Geometry geometry = parse(hasSrid ? cell.substring(srid.end()) : cell);
        if (geometry.isEmpty()) {
            return Json.MAPPER.nullNode();
        }
        ObjectNode json = convert(geometry);
        return hasSrid ? json.put("crs", "EPSG:" + srid.group(1)) : json;
    }

    private static Geometry parse(String text) {
        var reader = new WKTReader();
        reader.setFixStructure(true);
        var rest = new StringReader(text);
        try {
            // The reader recurses into collections, and stops quietly after the first geometry.
            if (COLLECTION.matcher(text).results().count() > MAX_COLLECTIONS) {
                throw new ParseException("too many collections within one another");
            }
            Geometry geometry = reader.read(rest);
            if (!new BufferedReader(rest).lines().allMatch(String::isBlank)) {
                throw new ParseException("more text follows the geometry");
            }
            return geometry;
        } catch (ParseException | RuntimeException e) {
            throw FileProblem.CELL_UNREADABLE.refusal(
                    "WKT",
                    "The WKT " + Cells.shown(text) + " cannot be read: " + Cells.shown(String.valueOf(e.getMessage())));
        }
    }

    private static ObjectNode convert(Geometry geometry) {
        if (geometry instanceof Point point) {
            return GeoJson.geometry("Point", GeoJson.position(point.getX(), point.getY()));
        }
        if (geometry instanceof LineString line) {
            return GeoJson.geometry("LineString", positions(line));
        }
        if (geometry instanceof Polygon polygon) {
            Stream<LineString> holes =
                    IntStream.range(0, polygon.getNumInteriorRing()).mapToObj(polygon::getInteriorRingN);
            return GeoJson.geometry(
                    "Polygon",
                    GeoJson.list(Stream.concat(Stream.of(polygon.getExteriorRing()), holes)
                            .map(Wkt::positions)));
        }
        return GeoJson.collection(IntStream.range(0, geometry.getNumGeometries())
                .mapToObj(geometry::getGeometryN)
                .filter(part -> !part.isEmpty())
                .map(Wkt::convert));
    }

    private static ArrayNode positions(LineString line) {
        return GeoJson.list(Stream.of(line.getCoordinates()).map(vertex -> GeoJson.position(vertex.x, vertex.y)));
    }
}
