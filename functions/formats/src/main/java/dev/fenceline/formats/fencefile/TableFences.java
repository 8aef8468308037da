package dev.fenceline.formats.fencefile;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.fence.FenceProperties;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.gis.GeoJson;
import dev.fenceline.formats.gis.Wkt;
import dev.fenceline.formats.table.Column;
import dev.fenceline.formats.table.CoordinateColumn;
import dev.fenceline.formats.table.Header;
import dev.fenceline.formats.table.Row;
import dev.fenceline.formats.table.Table;
import dev.fenceline.formats.table.Tables;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Fences from CSV or TSV: circles by centre and radius, or any shape as WKT. Other columns are properties. */
final class TableFences {
    private static final String REMEDY = "Rename or remove one.";
    private static final List<Column> KNOWN =
            List.of(Column.FENCE_ID, Column.FENCE_NAME, Column.LATITUDE, Column.LONGITUDE, Column.RADIUS, Column.WKT);

    private final Table table;
    private final Header header;
    private final int id;
    private final int lat;
    private final int lon;
    private final int wkt;
    private final CoordinateColumn latitudes;
    private final CoordinateColumn longitudes;
    private final List<String> propertyNames = new ArrayList<>();

    private TableFences(Table table) {
        this.table = table;
        header = table.header();
        id = header.find(Column.FENCE_ID, REMEDY);
        lat = header.find(Column.LATITUDE, REMEDY);
        lon = header.find(Column.LONGITUDE, REMEDY);
        latitudes = new CoordinateColumn(header, lat, Column.NORTH_SOUTH);
        longitudes = new CoordinateColumn(header, lon, Column.EAST_WEST);
        wkt = header.find(Column.WKT, REMEDY);
        int name = header.find(Column.FENCE_NAME, REMEDY);
        int radius = header.find(Column.RADIUS, REMEDY);
        header.requireMeters(radius);
        if (wkt == Header.NONE && (lat == Header.NONE || lon == Header.NONE || radius == Header.NONE)) {
            throw Problem.invalid(
                    null,
                    "This is not GeoJSON or KML, and as a table it needs the columns center_lat, center_lng and"
                            + " radius_meters, or WKT. It has " + header + ".");
        }
        for (int i = 0; i < header.size(); i++) {
            propertyNames.add(i == name ? "name" : i == radius ? FenceProperties.RADIUS : propertyName(header.name(i)));
        }
    }

    static void read(InputFile file, FenceCollector collector) throws IOException {
        Table table = Tables.in(file, header -> header.recognises(KNOWN)).get(0);
        var fences = new TableFences(table);
        table.forEachRow(row -> collector.add("line " + row.line(), fences.feature(row)));
    }

    /** "Exit margin (meters)" is exit_margin_meters. A name that is not ours stays as it is. */
    private static String propertyName(String column) {
        String setting = Cells.plainForm(column)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[\\W_]+", " ")
                .strip()
                .replace(' ', '_')
                .replaceFirst("_(m|metres)$", "_meters")
                .replaceFirst("_s$", "_seconds");
        return FenceProperties.isSetting(setting) ? setting : column;
    }

    private ObjectNode feature(Row row) {
        try {
            row.requireFits(header);
            ObjectNode feature = GeoJson.feature(geometry(row), properties(row));
            return row.cell(id).isEmpty() ? feature : feature.put("id", Cells.id("id", row.cell(id)));
        } catch (Problem problem) {
            throw Problem.invalid(problem.field(), "At line " + row.line() + ": " + problem.detail());
        }
    }

    private JsonNode geometry(Row row) {
        if (!row.cell(wkt).isEmpty()) {
            return Wkt.toGeoJson(row.cell(wkt));
        }
        return row.cell(lat).isEmpty() && row.cell(lon).isEmpty()
                ? Json.MAPPER.nullNode()
                : GeoJson.geometry(
                        "Point",
                        GeoJson.position(Cells.longitude(longitudes.cell(row)), Cells.latitude(latitudes.cell(row))));
    }

    private ObjectNode properties(Row row) {
        String centre = row.cell(lat) + row.cell(lon);
        boolean decimalComma = centre.contains(",") || (table.suggestsDecimalComma() && !centre.contains("."));
        ObjectNode properties = Json.MAPPER.createObjectNode();
        for (int i = 0; i < header.size(); i++) {
            String name = propertyNames.get(i);
            String cell = row.cell(i);
            if (i == id || i == lat || i == lon || i == wkt || name.isEmpty() || cell.isEmpty()) {
                continue;
            }
            boolean meters = name.endsWith("_meters");
            if (!FenceProperties.isSetting(name) || !(meters || name.endsWith("_seconds"))) {
                properties.put(name, cell);
            } else if (!Cells.hasNoValue(cell)) {
                properties.put(name, Cells.amount(name, cell, meters ? "m" : "s", decimalComma));
            }
        }
        return properties;
    }
}
