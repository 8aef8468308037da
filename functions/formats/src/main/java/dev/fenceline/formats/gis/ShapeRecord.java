package dev.fenceline.formats.gis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.OtherFormats;
import dev.fenceline.formats.value.Json;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.locationtech.jts.algorithm.Area;
import org.locationtech.jts.algorithm.locate.IndexedPointInAreaLocator;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.CoordinateList;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.geom.LinearRing;
import org.locationtech.jts.geom.Location;
import org.locationtech.jts.index.strtree.STRtree;

/** Decodes one record of a .shp. Heights and measures follow the plain coordinates, and are not read. */
final class ShapeRecord {
    private static final GeometryFactory GEOMETRIES = new GeometryFactory();
    private static final int BOX_BYTES = 32;
    private static final int MIN_RING_POINTS = 4;

    private record Shell(LinearRing ring, double area, IndexedPointInAreaLocator locator, List<LinearRing> holes) {
        Shell(LinearRing ring) {
            this(ring, Area.ofRing(ring.getCoordinates()), new IndexedPointInAreaLocator(ring), new ArrayList<>());
        }

        boolean holds(LinearRing hole) {
            return Stream.of(hole.getCoordinates())
                    .map(locator::locate)
                    .filter(location -> location != Location.BOUNDARY)
                    .findFirst()
                    .equals(Optional.of(Location.INTERIOR));
        }
    }

    private ShapeRecord() {}

    static boolean isArea(int type) {
        return type == 5 || type == 15 || type == 25;
    }

    /** A JSON null if it has no shape. */
    static JsonNode read(ByteBuffer record, long number) {
        try {
            int type = record.getInt();
            Geometry geometry = switch (type) {
                case 0 -> GEOMETRIES.createGeometryCollection();
                case 1, 11, 21 -> GEOMETRIES.createPoint(points(record, 1)[0]);
                case 8, 18, 28 -> GEOMETRIES.createMultiPointFromCoords(points(record, count(pastBox(record))));
                case 3, 13, 23 ->
                    GEOMETRIES.buildGeometry(parts(record).stream()
                            .map(GEOMETRIES::createLineString)
                            .toList());
                case 5, 15, 25 -> polygons(parts(record));
                case 31 -> throw OtherFormats.convertible("a Shapefile of 3D surfaces (MultiPatch)");
                default -> throw new IllegalArgumentException();
            };
            return geometry.isEmpty() ? Json.MAPPER.nullNode() : GeoJson.of(geometry);
        } catch (BufferUnderflowException | IllegalArgumentException e) {
            throw FileProblem.FILE_DAMAGED.refusal("Shape " + number + " of the Shapefile is damaged.");
        }
    }

    private static List<Coordinate[]> parts(ByteBuffer record) {
        int partCount = count(pastBox(record));
        int pointCount = count(record);
        int[] starts = new int[partCount + 1];
        for (int part = 0; part < partCount; part++) {
            starts[part] = record.getInt();
        }
        starts[partCount] = pointCount;
        List<Coordinate[]> parts = new ArrayList<>();
        for (int part = 0; part < partCount; part++) {
            if (starts[0] != 0 || starts[part + 1] < starts[part] || starts[part + 1] > pointCount) {
                throw new IllegalArgumentException();
            }
            parts.add(points(record, starts[part + 1] - starts[part]));
        }
        return parts;
    }

    /** Clockwise rings are outlines. Each other ring is a hole in the smallest outline around it, or else an outline too. */
    private static Geometry polygons(List<Coordinate[]> parts) {
        List<Shell> shells = new ArrayList<>();
        List<LinearRing> holes = new ArrayList<>();
        var index = new STRtree();
        for (Coordinate[] part : parts) {
            var closed = new CoordinateList(part);
            closed.closeRing();
            if (closed.size() < MIN_RING_POINTS) {
                continue; // It encloses nothing.
            }
            LinearRing ring = GEOMETRIES.createLinearRing(closed.toCoordinateArray());
            if (Area.ofRingSigned(ring.getCoordinates()) >= 0) {
                shells.add(new Shell(ring));
                index.insert(ring.getEnvelopeInternal(), shells.get(shells.size() - 1));
            } else {
                holes.add(ring);
            }
        }
        for (LinearRing hole : holes) {
            List<?> near = index.query(hole.getEnvelopeInternal());
            near.stream()
                    .map(Shell.class::cast)
                    .filter(shell ->
                            shell.ring.getEnvelopeInternal().covers(hole.getEnvelopeInternal()) && shell.holds(hole))
                    .min(Comparator.comparingDouble(Shell::area))
                    .ifPresentOrElse(shell -> shell.holes.add(hole), () -> shells.add(new Shell(hole)));
        }
        return GEOMETRIES.buildGeometry(shells.stream()
                .map(shell -> GEOMETRIES.createPolygon(shell.ring, shell.holes.toArray(LinearRing[]::new)))
                .toList());
    }

    private static ByteBuffer pastBox(ByteBuffer record) {
        return record.position(record.position() + BOX_BYTES);
    }

    private static int count(ByteBuffer record) {
        int count = record.getInt();
        if (count < 0 || count > record.remaining()) {
            throw new IllegalArgumentException();
        }
        GeoJson.requireFewVertices(count);
        return count;
    }

    private static Coordinate[] points(ByteBuffer record, int count) {
        var points = new Coordinate[count];
        for (int i = 0; i < count; i++) {
            points[i] = new Coordinate(record.getDouble(), record.getDouble());
            if (!points[i].isValid()) {
                throw new IllegalArgumentException();
            }
        }
        return points;
    }
}
