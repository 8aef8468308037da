package dev.fenceline.engine.geometry;

import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Shape;
import java.util.ArrayList;
import java.util.List;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.LineSegment;

/** The straight way between two pings. Like an edge, it is straight in longitude and latitude and takes the short way. */
public final class StraightPath {
    private static final double TOLERANCE_METERS = 0.01;
    private static final Envelope MAP = new Envelope(-180, 180, -90, 90);

    private final Edges line;

    /** Two if the path crosses the antimeridian. */
    private final List<LineSegment> legs = new ArrayList<>(1);

    public StraightPath(Ping from, Ping to) {
        double toLon = Math.abs(to.lon() - from.lon()) == 360 ? from.lon() : to.lon();
        line = Antimeridian.cut(new double[] {from.lon(), from.lat(), toLon, to.lat()});
        line.visit(MAP, (edge, lonShift) -> legs.add(line.segment(edge, lonShift)));
    }

    public List<Envelope> boxes() {
        return line.chainBoxes();
    }

    /** Whether some point of the path reaches the enter margin of a shape. Both ends must lie outside the shape. */
    public boolean reachesEnterMargin(Shape shape, double askedMeters) {
        return legs.stream()
                .anyMatch(leg ->
                        shape.isArea() ? entersArea(leg, shape, askedMeters) : nearsLine(leg, shape, askedMeters));
    }

    /** Two segments that do not cross are nearest at an end of one, and the path's own ends are too far. */
    private boolean nearsLine(LineSegment leg, Shape shape, double askedMeters) {
        double reachMeters = shape.radiusMeters() - shape.enterMarginAt(0, askedMeters);
        return !shape.edges()
                .visitAroundGlobe(Scale.grow(new Envelope(leg.p0, leg.p1), reachMeters), (edge, lonShift) -> {
                    LineSegment segment = shape.edges().segment(edge, lonShift);
                    return leg.intersection(segment) == null
                            && !passes(segment.p0, lonShift, reachMeters)
                            && !passes(segment.p1, lonShift, reachMeters);
                });
    }

    private boolean passes(Coordinate vertex, double lonShift, double reachMeters) {
        return new Ruler(vertex.x - lonShift, vertex.y, reachMeters + 1).metersToNearest(line) <= reachMeters;
    }

    private static boolean entersArea(LineSegment leg, Shape shape, double askedMeters) {
        List<Double> cuts = new ArrayList<>(List.of(0.0, 1.0));
        shape.edges().visit(new Envelope(leg.p0, leg.p1), (edge, lonShift) -> {
            Coordinate crossing = leg.intersection(shape.edges().segment(edge, lonShift));
            return crossing == null || cuts.add(leg.segmentFraction(crossing));
        });
        cuts.sort(null);
        for (int i = 1; i < cuts.size(); i++) {
            Coordinate from = leg.pointAlong(cuts.get(i - 1));
            Coordinate to = leg.pointAlong(cuts.get(i));
            Coordinate middle = LineSegment.midPoint(from, to);
            if (shape.contains(middle.x, middle.y) && goesDeep(from, to, shape, askedMeters)) {
                return true;
            }
        }
        return false;
    }

    /** Halves a stretch that lies inside the area, until it is deep somewhere or each piece keeps close to one edge. */
    private static boolean goesDeep(Coordinate from, Coordinate to, Shape shape, double askedMeters) {
        Coordinate middle = LineSegment.midPoint(from, to);
        Ruler ruler = new Ruler(middle.x, middle.y, askedMeters);
        double depthMeters = ruler.metersToNearest(shape.edges());
        int edge = ruler.nearestEdge();
        if (edge < 0) {
            return true;
        }
        double marginMeters = shape.enterMarginAt(edge, askedMeters);
        if (depthMeters >= marginMeters) {
            return true;
        }
        Scale scale = Scale.of(new Envelope(from, to));
        double fromMeters = new Ruler(from.x, from.y, askedMeters + 1).metersTo(shape.edges(), edge);
        double toMeters = new Ruler(to.x, to.y, askedMeters + 1).metersTo(shape.edges(), edge);
        double atMostMeters = Math.min(
                Math.max(fromMeters, toMeters) * (1 + scale.spread()),
                depthMeters + scale.atMostMeters(to.x - from.x, to.y - from.y) / 2);
        return atMostMeters > marginMeters + TOLERANCE_METERS
                && (goesDeep(from, middle, shape, askedMeters) || goesDeep(middle, to, shape, askedMeters));
    }
}
