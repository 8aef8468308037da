package dev.fenceline.engine.geometry;

import dev.fenceline.engine.InvalidFenceException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.geom.LineString;
import org.locationtech.jts.geom.LinearRing;
import org.locationtech.jts.geom.Point;
import org.locationtech.jts.geom.Polygon;
import org.locationtech.jts.geom.util.AffineTransformation;
import org.locationtech.jts.geom.util.PolygonExtracter;
import org.locationtech.jts.operation.overlayng.OverlayNG;
import org.locationtech.jts.operation.overlayng.OverlayNGRobust;
import org.locationtech.jts.operation.polygonize.Polygonizer;
import org.locationtech.jts.operation.relateng.RelateNG;
import org.locationtech.jts.operation.relateng.RelatePredicate;

/** Turns rings as users draw them into valid, disjoint polygons within ±180°, without losing area. */
public final class PolygonRepair {
    private static final GeometryFactory FACTORY = new GeometryFactory();

    /** About a micrometre: what rounding leaves between points that lie on one line. */
    private static final double NO_WIDTH_DEGREES = 1e-11;

    private static final int MAX_TURNS = 4;

    private final Set<String> warnings = new LinkedHashSet<>();

    private PolygonRepair() {}

    public static List<Polygon> repair(List<List<double[]>> polygons, Consumer<String> warnings) {
        List<List<Coordinate[]>> unwrapped = polygons.stream()
                .filter(rings -> !rings.isEmpty())
                .map(rings -> rings.stream()
                        .map(ring -> Coordinates.unwrap(ring, true))
                        .toList())
                .toList();
        RepairCost.refuseIfTooHigh(unwrapped.stream().flatMap(List::stream).toList());
        List<Polygon> asDrawn = asDrawn(unwrapped);
        if (!asDrawn.isEmpty()) {
            return asDrawn;
        }
        PolygonRepair repair = new PolygonRepair();
        List<Polygon> parts = new ArrayList<>();
        unwrapped.forEach(rings -> parts.addAll(polygonsOf(repair.polygon(rings))));
        Geometry whole = collect(parts);
        if (whole.isEmpty()) {
            throw new InvalidFenceException(
                    "the shape has no area: it needs three corners that are not on one line, and holes must leave some of it");
        }
        if (!whole.isValid()) {
            repair.warnings.add("parts that overlap or adjoin were merged");
            whole = union(parts);
        }
        repair.warnings.forEach(warnings);
        return polygonsOf(whole);
    }

    /** The polygons if they need no work, as most do, and otherwise none. */
    private static List<Polygon> asDrawn(List<List<Coordinate[]>> polygons) {
        List<Polygon> parts = new ArrayList<>();
        for (List<Coordinate[]> rings : polygons) {
            if (!rings.stream().allMatch(ring -> ring.length >= 4 && turns(ring) == 0)) {
                return List.of();
            }
            LinearRing[] holes =
                    rings.stream().skip(1).map(FACTORY::createLinearRing).toArray(LinearRing[]::new);
            parts.add(FACTORY.createPolygon(FACTORY.createLinearRing(rings.get(0)), holes));
        }
        boolean fits = parts.stream().allMatch(part -> hasArea(part) && isOnMap(part.getEnvelopeInternal()));
        return fits && collect(parts).isValid() ? parts : List.of();
    }

    private Geometry polygon(List<Coordinate[]> rings) {
        Geometry shell = region(rings.get(0));
        if (rings.size() == 1 || shell.isEmpty()) {
            return shell;
        }
        RelateNG prepared = RelateNG.prepare(shell);
        List<Polygon> holes = new ArrayList<>();
        List<Polygon> strays = new ArrayList<>();
        for (Coordinate[] ring : rings.subList(1, rings.size())) {
            Geometry hole = region(ring);
            if (hole.isEmpty()) {
                continue;
            }
            if (prepared.evaluate(hole, RelatePredicate.covers())) {
                holes.addAll(polygonsOf(hole));
            } else if (prepared.evaluate(hole, "T********")) {
                warnings.add("a hole crosses the outline; what lies within the outline was cut out");
                holes.addAll(polygonsOf(hole));
            } else {
                warnings.add("a hole lies outside the outline, and was kept as a part of the fence");
                strays.addAll(polygonsOf(hole));
            }
        }
        strays.addAll(polygonsOf(OverlayNGRobust.overlay(shell, union(holes), OverlayNG.DIFFERENCE)));
        return union(strays);
    }

    /** All that one ring goes round, cut at the antimeridian and moved onto the map. */
    private Geometry region(Coordinate[] ring) {
        Envelope extent = new Envelope();
        Arrays.stream(ring).forEach(extent::expandToInclude);
        if (extent.getWidth() > 360 * MAX_TURNS) {
            throw new InvalidFenceException("a ring goes round the globe more than " + MAX_TURNS + " times");
        }
        int turns = ring.length == 0 ? 0 : Math.abs(turns(ring));
        Geometry flat = fill(turns == 0 ? ring : PolarRing.closeOverPole(ring, extent));
        if (flat.isEmpty()) {
            warnings.add("a ring with no area was left out");
            return flat;
        }
        if (isOnMap(extent) && turns == 0) {
            return flat;
        }
        int first = turns > 0 ? 0 : (int) Math.floor((extent.getMinX() + 180) / 360);
        int last = turns > 0 ? turns - 1 : (int) Math.floor((extent.getMaxX() + 180) / 360);
        List<Polygon> pieces = new ArrayList<>();
        for (int turn = first; turn <= last; turn++) {
            Geometry map = FACTORY.toGeometry(new Envelope(360.0 * turn - 180, 360.0 * turn + 180, -91, 91));
            Geometry piece = OverlayNGRobust.overlay(flat, map, OverlayNG.INTERSECTION);
            pieces.addAll(polygonsOf(
                    AffineTransformation.translationInstance(-360.0 * turn, 0).transform(piece)));
        }
        return union(pieces);
    }

    /** Every face that a closed ring winds round, in either direction and however often. */
    private Geometry fill(Coordinate[] ring) {
        if (ring.length < 4) {
            return collect(List.of());
        }
        Polygon simple = FACTORY.createPolygon(ring);
        if (simple.isValid()) {
            return collect(polygonsOf(simple));
        }
        // Rings that are cut along a pole often double back there, which is no fault on the globe.
        LineString line = FACTORY.createLineString(ring);
        if (RepairCost.meetsItselfAwayFromCuts(line)) {
            warnings.add("a ring crosses or touches itself; all that it goes round was kept");
        }
        Polygonizer faces = new Polygonizer();
        faces.add(OverlayNGRobust.overlay(line, FACTORY.createLineString(), OverlayNG.UNION));
        Edges edges = Edges.of(List.<Coordinate[]>of(ring));
        return union(polygonsOf(faces.getGeometry()).stream()
                .filter(face -> {
                    Point within = face.getInteriorPoint();
                    return edges.winding(within.getX(), within.getY()) != 0;
                })
                .toList());
    }

    private static int turns(Coordinate[] ring) {
        return (int) Math.rint((ring[ring.length - 1].x - ring[0].x) / 360);
    }

    private static boolean isOnMap(Envelope box) {
        return box.getMinX() >= -180 && box.getMaxX() <= 180;
    }

    private static boolean hasArea(Polygon polygon) {
        return polygon.getArea() > NO_WIDTH_DEGREES * polygon.getLength();
    }

    private static List<Polygon> polygonsOf(Geometry geometry) {
        List<?> polygons = PolygonExtracter.getPolygons(geometry);
        return polygons.stream()
                .map(Polygon.class::cast)
                .filter(PolygonRepair::hasArea)
                .toList();
    }

    private static Geometry collect(List<Polygon> polygons) {
        return FACTORY.createMultiPolygon(polygons.toArray(Polygon[]::new));
    }

    private static Geometry union(List<Polygon> polygons) {
        return polygons.size() < 2 ? collect(polygons) : OverlayNGRobust.union(collect(polygons));
    }
}
