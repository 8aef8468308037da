package dev.fenceline.formats.gis;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.crs.CoordinateSystem;
import dev.fenceline.formats.file.FileLimits;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.file.OtherFormats;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteLimits;

/** Reads the feature tables of a GeoPackage. SQLite opens only files, so this works on a scratch copy. */
public final class GeoPackage implements Closeable {
    /** Views and virtual tables are left out, since they run the file's own SQL. */
    private static final String LAYERS = """
            SELECT g.table_name, substr(g.column_name, 1, 256), substr(g.geometry_type_name, 1, 32), g.srs_id
            FROM gpkg_geometry_columns g JOIN pragma_table_list t ON t.name = g.table_name COLLATE NOCASE
            WHERE t.type = 'table' AND length(t.name) <= 256 ORDER BY g.rowid LIMIT 10000""";

    private static final String CATALOGUE_TABLES = """
            SELECT count(*) FROM pragma_table_list
            WHERE type = 'table' AND name IN ('gpkg_geometry_columns', 'gpkg_spatial_ref_sys')""";

    private static final int UNDEFINED_CARTESIAN = -1;
    private static final int UNDEFINED_GEOGRAPHIC = 0;
    private static final String GDAL_NO_SYSTEM = "LOCAL_CS[\"Undefined SRS\"";

    public record Layer(String name, String geometryColumn, String geometryType, int systemId) {
        public boolean mayHoldAreas() {
            return !geometryType.matches("(?i)(MULTI)?(POINT|LINESTRING|CURVE)");
        }
    }

    private record Attribute(String name, boolean isFlag) {}

    private final Path copy;
    private final Connection connection;

    private GeoPackage(Path copy, Connection connection) {
        this.copy = copy;
        this.connection = connection;
    }

    /** It stays open for as long as the file. */
    public static GeoPackage open(InputFile file) throws IOException {
        Path copy = Files.createTempFile("fenceline", ".gpkg");
        try (OutputStream out = Files.newOutputStream(copy)) {
            file.bytes().transferTo(out);
            var config = new SQLiteConfig();
            config.setReadOnly(true);
            Connection connection = config.createConnection("jdbc:sqlite:" + copy.toUri() + "?immutable=1");
            GeoPackage opened = file.closedAtEnd(new GeoPackage(copy, connection));
            connection.unwrap(SQLiteConnection.class).setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, (int)
                    FileLimits.bytes(FileLimits.RECORD_MEGABYTES));
            return opened;
        } catch (SQLException e) {
            Files.delete(copy);
            throw damaged();
        } catch (IOException | RuntimeException e) {
            Files.delete(copy);
            throw e;
        }
    }

    /** At least one. */
    public List<Layer> layers() {
        List<Layer> layers = new ArrayList<>();
        List<Integer> tables = new ArrayList<>();
        query(CATALOGUE_TABLES, row -> tables.add(row.getInt(1)));
        if (tables.get(0) == 2) {
            query(LAYERS, row -> layers.add(new Layer(text(row, 1), text(row, 2), text(row, 3), row.getInt(4))));
        }
        if (layers.isEmpty()) {
            throw OtherFormats.convertible("an SQLite database with no GeoPackage table of features");
        }
        return layers;
    }

    public void read(Layer layer, FeatureSink sink) {
        CoordinateSystem system = system(layer.systemId);
        List<Attribute> attributes = attributes(layer);
        String columns = Stream.concat(
                        Stream.of(layer.geometryColumn), attributes.stream().map(Attribute::name))
                .map(name -> "t." + quoted(name))
                .collect(Collectors.joining(", "));
        query("SELECT " + columns + " FROM " + quoted(layer.name) + " t", row -> {
            ObjectNode properties = Json.MAPPER.createObjectNode();
            long characters = 0;
            for (int i = 0; i < attributes.size(); i++) {
                Object value = row.getObject(i + 2);
                characters += value instanceof String text ? text.length() : 0;
                FileLimits.requireAtMost(
                        FileLimits.RECORD_MEGABYTES,
                        characters,
                        "The text of a feature",
                        "Leave out its longest columns.");
                put(properties, attributes.get(i), value);
            }
            sink.accept(
                    row.getRow(),
                    GeoJson.feature(GeoPackageShape.read(row.getBytes(1), row.getRow()), properties),
                    system);
        });
    }

    @Override
    public void close() throws IOException {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new IOException(e);
        } finally {
            Files.deleteIfExists(copy);
        }
    }

    /** The key only numbers the rows, unless it is named "id", as GDAL names it when features came with ids. */
    private List<Attribute> attributes(Layer layer) {
        List<Attribute> attributes = new ArrayList<>();
        query(
                "SELECT name, type, pk FROM pragma_table_info(?)",
                row -> {
                    String name = text(row, 1);
                    if (!name.equalsIgnoreCase(layer.geometryColumn)
                            && (row.getInt(3) == 0 || name.equalsIgnoreCase("id"))) {
                        attributes.add(new Attribute(name, text(row, 2).equalsIgnoreCase("BOOLEAN")));
                    }
                },
                layer.name);
        return attributes;
    }

    private static void put(ObjectNode properties, Attribute attribute, @Nullable Object value) {
        if (value instanceof String text) {
            properties.put(attribute.name, text);
        } else if (value instanceof Double real && Double.isFinite(real)) {
            properties.put(attribute.name, BigDecimal.valueOf(real));
        } else if ((value instanceof Integer || value instanceof Long) && attribute.isFlag) {
            properties.put(attribute.name, ((Number) value).longValue() != 0);
        } else if (value instanceof Integer || value instanceof Long) {
            properties.put(attribute.name, ((Number) value).longValue());
        } else if (value == null) {
            properties.putNull(attribute.name);
        }
    }

    private @Nullable CoordinateSystem system(int id) {
        List<CoordinateSystem> found = new ArrayList<>();
        query(
                "SELECT organization, organization_coordsys_id, definition FROM gpkg_spatial_ref_sys WHERE srs_id = ? LIMIT 1",
                row -> {
                    String definition = text(row, 3);
                    Optional<CoordinateSystem> listed = CoordinateSystem.ifListed(text(row, 1) + ":" + row.getInt(2));
                    if (listed.isPresent()) {
                        found.add(listed.get());
                    } else if (id == UNDEFINED_CARTESIAN) {
                        found.add(CoordinateSystem.local("Undefined Cartesian"));
                    } else if (id != UNDEFINED_GEOGRAPHIC && !definition.startsWith(GDAL_NO_SYSTEM)) {
                        found.add(CoordinateSystem.described(definition));
                    }
                },
                id);
        return found.isEmpty() ? null : found.get(0);
    }

    @FunctionalInterface
    private interface RowAction {
        void accept(ResultSet row) throws SQLException;
    }

    private void query(String sql, RowAction action, Object... arguments) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < arguments.length; i++) {
                statement.setObject(i + 1, arguments[i]);
            }
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    action.accept(rows);
                }
            }
        } catch (SQLException e) {
            throw damaged();
        }
    }

    private static String text(ResultSet row, int column) throws SQLException {
        return requireNonNullElse(row.getString(column), "");
    }

    private static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    private static Problem damaged() {
        return FileProblem.FILE_DAMAGED.refusal("The GeoPackage is cut short or damaged, or holds a value of over "
                + FileLimits.RECORD_MEGABYTES + " MB. Close it in your GIS tool, and export it again.");
    }
}
