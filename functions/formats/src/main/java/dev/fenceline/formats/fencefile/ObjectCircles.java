package dev.fenceline.formats.fencefile;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.fence.FenceProperties;
import dev.fenceline.formats.gis.GeoJson;
import dev.fenceline.formats.table.Column;
import dev.fenceline.formats.table.CoordinateColumn;
import dev.fenceline.formats.table.Header;
import dev.fenceline.formats.table.LengthColumn;
import dev.fenceline.formats.table.ObjectRow;
import dev.fenceline.formats.table.Row;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Circles as apps keep them: plain JSON objects, whose centre and radius are named as a table's columns are. */
final class ObjectCircles {
    private static final String REMEDY = "Rename or remove one.";

    private ObjectCircles() {}

    /** Empty if the object has a shape of another kind, or no centre. Its other members become the properties. */
    static Optional<ObjectNode> feature(ObjectNode given) {
        boolean isShorthand = given.path("type").asText().equalsIgnoreCase("circle") && given.has("center_lat");
        if (isShorthand || given.has("geometry") || given.has("coordinates") || given.has("properties")) {
            return Optional.empty();
        }
        ObjectRow members = ObjectRow.of(given);
        var header = new Header(members.names());
        var row = new Row(0, members.cells());
        int lat = header.find(Column.LATITUDE, REMEDY);
        int lon = header.find(Column.LONGITUDE, REMEDY);
        if (lat == Header.NONE || lon == Header.NONE) {
            return Optional.empty();
        }
        int radius = header.find(Column.RADIUS, REMEDY);
        int unit = TableFences.radiusUnit(header, List.of(row));
        var centre = GeoJson.position(
                Cells.longitude(new CoordinateColumn(header, lon, Column.EAST_WEST).cell(row)),
                Cells.latitude(new CoordinateColumn(header, lat, Column.NORTH_SOUTH).cell(row)));
        IntStream.of(lat, lon, radius, unit)
                .filter(index -> index != Header.NONE)
                .forEach(index -> given.remove(members.names().get(index)));
        new LengthColumn(FenceProperties.RADIUS, header, radius, unit)
                .meters(row, false)
                .ifPresent(meters -> given.put(FenceProperties.RADIUS, meters));
        int idIndex = header.find(Column.FENCE_ID, REMEDY);
        var id = idIndex == Header.NONE ? null : given.remove(members.names().get(idIndex));
        return Optional.of(
                GeoJson.feature(GeoJson.geometry("Point", centre), given).set("id", id));
    }
}
