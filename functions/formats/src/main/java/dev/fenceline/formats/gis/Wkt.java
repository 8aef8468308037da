package dev.fenceline.formats.gis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.value.Json;
import java.io.BufferedReader;
import java.io.StringReader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKTReader;

/** Turns well-known text, with or without PostGIS's SRID prefix, into GeoJSON. */
public final class Wkt {
    private static final Pattern SRID = Pattern.compile("(?i)SRID=(\\d+);");
    private static final Pattern COLLECTION = Pattern.compile("(?i)GEOMETRYCOLLECTION");
    private static final int MAX_COLLECTIONS = 32;

    private Wkt() {}

    public static JsonNode toGeoJson(String cell) {
        GeoJson.requireFewVertices(cell.chars().filter(c -> c == ',').count());
        Matcher srid = SRID.matcher(cell);
        boolean hasSrid = srid.lookingAt();
        Geometry geometry = parse(hasSrid ? cell.substring(srid.end()) : cell);
        if (geometry.isEmpty()) {
            return Json.MAPPER.nullNode();
        }
        ObjectNode json = GeoJson.of(geometry);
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
}
