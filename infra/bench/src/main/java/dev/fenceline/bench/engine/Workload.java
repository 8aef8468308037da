package dev.fenceline.bench.engine;

import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Shape;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.CoordinateList;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.geom.LinearRing;

/** Fences, and pings in order of time. */
public record Workload(List<Area> areas, List<Fix> fixes) {

    public record Fix(String assetId, Ping ping) {}

    /** The fixes of every second asset in order of id: half 0 or half 1. */
    List<Fix> halfOfTheFleet(int half) {
        List<String> ids = fixes.stream().map(Fix::assetId).distinct().sorted().toList();
        return fixes.stream()
                .filter(fix -> Collections.binarySearch(ids, fix.assetId()) % 2 == half)
                .toList();
    }

    /** A fence as plain coordinates, from which each contender builds its own form. Rings are closed. */
    public record Area(String id, List<List<double[]>> polygons, boolean detectsCross) {
        private static final GeometryFactory FACTORY = new GeometryFactory();

        public Area(String id, List<List<double[]>> polygons) {
            this(id, polygons, false);
        }

        FenceRules rules() {
            return detectsCross ? FenceRules.DEFAULTS.withDetectCross(true) : FenceRules.DEFAULTS;
        }

        /** Longitudes and latitudes, ending on the first vertex. */
        static double[] closedRing(Stream<Coordinate> vertices) {
            CoordinateList ring = new CoordinateList(vertices.toArray(Coordinate[]::new));
            ring.closeRing();
            return Arrays.stream(ring.toCoordinateArray())
                    .flatMapToDouble(vertex -> DoubleStream.of(vertex.x, vertex.y))
                    .toArray();
        }

        Shape toShape() {
            return Shape.polygons(polygons, warning -> {});
        }

        Geometry toGeometry() {
            return FACTORY.buildGeometry(polygons.stream()
                    .map(rings -> FACTORY.createPolygon(
                            ring(rings.get(0)),
                            rings.stream().skip(1).map(Area::ring).toArray(LinearRing[]::new)))
                    .toList());
        }

        private static LinearRing ring(double[] lonLats) {
            Coordinate[] vertices = new Coordinate[lonLats.length / 2];
            Arrays.setAll(vertices, i -> new Coordinate(lonLats[2 * i], lonLats[2 * i + 1]));
            return FACTORY.createLinearRing(vertices);
        }
    }
}
