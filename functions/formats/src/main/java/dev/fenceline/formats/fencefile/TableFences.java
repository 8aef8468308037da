package dev.fenceline.formats.fencefile;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.cell.LengthUnit;
import dev.fenceline.formats.fence.FenceProperties;
import dev.fenceline.formats.file.FileNote;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.gis.GeoJson;
import dev.fenceline.formats.gis.Wkt;
import dev.fenceline.formats.table.Column;
import dev.fenceline.formats.table.CoordinateColumn;
import dev.fenceline.formats.table.Header;
import dev.fenceline.formats.table.LengthColumn;
import dev.fenceline.formats.table.Row;
import dev.fenceline.formats.table.Table;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Fences from a table: circles by centre and radius, or any shape as WKT. Other columns are properties. */
final class TableFences {
    private static final String REMEDY = "Rename or remove one.";
    private static final List<Column> KNOWN = List.of(
            Column.FENCE_ID,
            Column.FENCE_NAME,
            Column.LATITUDE,
            Column.LONGITUDE,
            Column.RADIUS,
            Column.WKT,
            Column.AREA);
    private static final Map<String, String> UNITS_BY_ENDING = Map.of("_meters", "m", "_seconds", "s", "_kph", "km/h");

    private final Table table;
    private final FenceCollector collector;
    private final Header header;
    private final int id;
    private final int name;
    private final int lat;
    private final int lon;
    private final int wkt;
    private final int traccarArea;
    private final CoordinateColumn latitudes;
    private final CoordinateColumn longitudes;
    private final LengthColumn radii;
    private final TotalRows totals = new TotalRows();

    /** By column. Those that make the shape or the id have none. */
    private final Map<Integer, String> propertyNames = new TreeMap<>();

    private TableFences(Table table, FenceCollector collector) throws IOException {
        this.table = table;
        this.collector = collector;
        header = table.header();
        id = header.find(Column.FENCE_ID, REMEDY);
        name = header.find(Column.FENCE_NAME, REMEDY);
        lat = header.find(Column.LATITUDE, REMEDY);
        lon = header.find(Column.LONGITUDE, REMEDY);
        latitudes = new CoordinateColumn(header, lat, Column.NORTH_SOUTH);
        longitudes = new CoordinateColumn(header, lon, Column.EAST_WEST);
        wkt = header.find(Column.WKT, REMEDY);
        traccarArea = traccarArea(table, wkt);
        int radius = header.find(Column.RADIUS, REMEDY);
        int unit = radius == Header.NONE ? Header.NONE : radiusUnit(header, table.sample());
        radii = new LengthColumn(FenceProperties.RADIUS, header, radius, unit);
        if (wkt == Header.NONE
                && traccarArea == Header.NONE
                && (lat == Header.NONE || lon == Header.NONE || radius == Header.NONE)) {
            throw FileProblem.COLUMN_MISSING.refusal(
                    "As a table of fences, this needs the columns center_lat, center_lng and radius_meters, or WKT with"
                            + " longitude first. It has " + header + ".");
        }
        List<Integer> spent = List.of(id, lat, lon, wkt, traccarArea, radius, unit);
        for (int i = 0; i < header.size(); i++) {
            if (!spent.contains(i) && !header.name(i).isEmpty()) {
                propertyNames.put(i, i == name ? "name" : propertyName(header.name(i), collector));
            }
        }
    }

    static int score(Header header) {
        return header.recognises(KNOWN);
    }

    static boolean fits(Header header) {
        return header.recognises(List.of(Column.WKT)) == 1
                || (header.has("area") && header.has("attributes"))
                || header.recognises(List.of(Column.LATITUDE, Column.LONGITUDE, Column.RADIUS)) == 3;
    }

    static void read(Table table, FenceCollector collector) throws IOException {
        table.forEachRow(new TableFences(table, collector)::add);
    }

    /** Only Traccar puts latitude first, so its table must be told from others that have WKT under "area". */
    private static int traccarArea(Table table, int wkt) throws IOException {
        Header header = table.header();
        boolean hasItsColumns = header.has("calendarid") || header.has("attributes") || header.has("traccar_area");
        if (wkt != Header.NONE && header.has("calendarid") && header.has("attributes")) {
            throw axesInDoubt(header.name(wkt), "Remove the column calendarid");
        }
        int area = wkt == Header.NONE ? header.find(Column.AREA, REMEDY) : Header.NONE;
        if (area == Header.NONE) {
            return Header.NONE;
        }
        Set<Boolean> circleOrNot = new HashSet<>();
        table.forEachRow(row -> {
            if (Traccar.isArea(row.cell(area))) {
                circleOrNot.add(Traccar.isCircle(row.cell(area)));
            }
        });
        if (circleOrNot.equals(Set.of(false)) && !hasItsColumns) {
            throw axesInDoubt(header.name(area), "Name it WKT");
        }
        return circleOrNot.isEmpty() ? Header.NONE : area;
    }

    private static Problem axesInDoubt(String column, String remedy) {
        return FileProblem.AXIS_ORDER_AMBIGUOUS.refusal("The column " + Cells.shown(column)
                + " may be Traccar's, which has latitude first. If so, name it traccar_area. " + remedy
                + " if longitude comes first.");
    }

    /** A column named only "unit" may as well be a flat's number or a department. */
    static int radiusUnit(Header header, List<Row> sample) {
        int named = header.find(Column.RADIUS_UNIT, REMEDY);
        return named != Header.NONE
                ? named
                : header.candidates(Column.BARE_UNIT).stream()
                        .filter(index -> sample.stream()
                                .anyMatch(row -> row.cell(index).matches("\\D+")
                                        && LengthUnit.named(row.cell(index)).isPresent()))
                        .findFirst()
                        .orElse(Header.NONE);
    }

    /** "Exit margin (meters)" is exit_margin_meters. A name that is not ours stays as it is. */
    private static String propertyName(String column, FenceCollector collector) {
        String setting = Cells.plainForm(column)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[\\W_]+", " ")
                .strip()
                .replace(' ', '_')
                .replaceFirst("_(m|metres)$", "_meters")
                .replaceFirst("_km_?h$", "_kph")
                .replaceFirst("_s$", "_seconds");
        if (!FenceProperties.isSetting(setting)) {
            return column;
        }
        collector.rules().comesFrom(setting, column);
        return setting;
    }

    private void add(Row row) {
        String place = "line " + row.line();
        if (isTotal(row)) {
            collector.skip(FileNote.TOTAL_ROW, place, "it is a row of totals");
            return;
        }
        ObjectNode feature;
        try {
            feature = feature(row);
        } catch (Problem problem) {
            throw problem.withDetail("At " + place + ": " + problem.detail());
        }
        collector.add(place, feature, null);
    }

    private boolean isTotal(Row row) {
        boolean labelled = IntStream.of(0, id, name).mapToObj(row::cell).anyMatch(TotalRows::isLabel);
        if (!row.cell(wkt).isEmpty() || !row.cell(traccarArea).isEmpty()) {
            return labelled && !(row.cell(wkt) + row.cell(traccarArea)).contains("(");
        }
        try {
            return totals.isTotal(labelled, centre(row));
        } catch (Problem noCentre) {
            return labelled;
        }
    }

    private ObjectNode feature(Row row) {
        row.requireFits(header);
        ObjectNode feature = traccarArea == Header.NONE
                ? GeoJson.feature(geometry(row), properties(row))
                : Traccar.feature(row.cell(traccarArea), properties(row), collector);
        return row.cell(id).isEmpty() ? feature : feature.put("id", Cells.id("id", row.cell(id)));
    }

    private JsonNode geometry(Row row) {
        if (!row.cell(wkt).isEmpty()) {
            if (Traccar.isCircle(row.cell(wkt))) {
                throw FileProblem.AXIS_ORDER_AMBIGUOUS.refusal(
                        "CIRCLE is Traccar's, whose areas have latitude first. Name the column traccar_area.");
            }
            return Wkt.toGeoJson(row.cell(wkt));
        }
        if (row.cell(lat).isEmpty() && row.cell(lon).isEmpty()) {
            return Json.MAPPER.nullNode();
        }
        TotalRows.Centre centre = centre(row);
        return GeoJson.geometry("Point", GeoJson.position(centre.lon(), centre.lat()));
    }

    private TotalRows.Centre centre(Row row) {
        return new TotalRows.Centre(Cells.longitude(longitudes.cell(row)), Cells.latitude(latitudes.cell(row)));
    }

    private ObjectNode properties(Row row) {
        String centre = row.cell(lat) + row.cell(lon);
        boolean decimalComma = centre.contains(",") || (table.suggestsDecimalComma() && !centre.contains("."));
        ObjectNode properties = Json.MAPPER.createObjectNode();
        propertyNames.forEach((column, property) -> {
            String cell = row.cell(column);
            String unit =
                    FenceProperties.isSetting(property) ? UNITS_BY_ENDING.get(property.replaceFirst(".*_", "_")) : null;
            if (unit == null && !cell.isEmpty()) {
                properties.put(property, cell);
            } else if (unit != null && !Cells.hasNoValue(cell)) {
                properties.put(property, Cells.amount(property, cell, unit, decimalComma));
            } else if (FenceProperties.isSetting(property) && !property.equals("name")) {
                // An import then clears the stored rule, which it would keep if there were no such column.
                properties.putNull(property);
            }
        });
        radii.meters(row, decimalComma).ifPresent(meters -> properties.put(FenceProperties.RADIUS, meters));
        return properties;
    }
}
