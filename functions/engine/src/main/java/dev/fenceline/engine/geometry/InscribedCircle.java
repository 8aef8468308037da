package dev.fenceline.engine.geometry;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.LineSegment;

/**
 * Finds the radius of the largest circle in one part of an area, by halving the box that could hold the deepest point.
 * Unlike JTS's planar search it works in true metres, stops as soon as the part proves large, and settles a strip of
 * even width in a few steps.
 */
public final class InscribedCircle {
    private static final double TOLERANCE_METERS = 0.02;
    private static final int MAX_CORNERS_FOR_STRIP_BOUND = 32;
    private static final double[] PROBES = {0.5, 0.25, 0.75};

    private record Candidate(Envelope box, double atMostMeters) {}

    private final Edges part;
    private final double ceilingMeters;
    private final PriorityQueue<Candidate> queue =
            new PriorityQueue<>(Comparator.comparingDouble(candidate -> -candidate.atMostMeters));
    private double bestMeters;

    private InscribedCircle(Edges part, double floorMeters, double ceilingMeters) {
        this.part = part;
        this.ceilingMeters = ceilingMeters;
        bestMeters = floorMeters;
    }

    /** The radius, clamped to a range. It is never too large, so a fence stays reachable even if the search is cut short. */
    public static double radiusMeters(Edges part, double floorMeters, double ceilingMeters) {
        return new InscribedCircle(part, floorMeters, ceilingMeters).search();
    }

    private double search() {
        Envelope whole = new Envelope();
        part.chainBoxes().forEach(whole::expandToInclude);
        if (isPlainlyLarge(whole)) {
            return ceilingMeters;
        }
        examine(whole);
        int steps = Math.min(20_000, 2_000 + 50 * part.vertexCount());
        while (steps-- > 0
                && bestMeters < ceilingMeters
                && !queue.isEmpty()
                && canImprove(queue.element().atMostMeters)) {
            Envelope box = queue.remove().box;
            Coordinate middle = box.centre();
            Scale scale = Scale.of(box);
            if (box.getWidth() * scale.maxPerLon() > box.getHeight() * scale.maxPerLat()) {
                examine(new Envelope(box.getMinX(), middle.x, box.getMinY(), box.getMaxY()));
                examine(new Envelope(middle.x, box.getMaxX(), box.getMinY(), box.getMaxY()));
            } else {
                examine(new Envelope(box.getMinX(), box.getMaxX(), box.getMinY(), middle.y));
                examine(new Envelope(box.getMinX(), box.getMaxX(), middle.y, box.getMaxY()));
            }
        }
        return Math.min(bestMeters, ceilingMeters);
    }

    /** Most parts are, and a few probes show it without a pass over all the edges. */
    private boolean isPlainlyLarge(Envelope box) {
        for (double across : PROBES) {
            for (double up : PROBES) {
                Coordinate probe =
                        new Coordinate(box.getMinX() + across * box.getWidth(), box.getMinY() + up * box.getHeight());
                if (measure(probe, new Ruler(probe.x, probe.y, ceilingMeters)) >= ceilingMeters) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean canImprove(double atMostMeters) {
        return atMostMeters > bestMeters + TOLERANCE_METERS;
    }

    private void examine(Envelope box) {
        List<Coordinate> corners = cornersOfPartWithin(box);
        if (corners.isEmpty()) {
            return;
        }
        Coordinate probe = new Coordinate();
        for (Coordinate corner : corners) {
            probe.x += corner.x / corners.size();
            probe.y += corner.y / corners.size();
        }
        Ruler ruler = new Ruler(probe.x, probe.y, ceilingMeters);
        double depthMeters = measure(probe, ruler);

        Scale scale = Scale.of(box);
        double farthestMeters = 0;
        for (Coordinate corner : corners) {
            farthestMeters = Math.max(farthestMeters, scale.atMostMeters(corner.x - probe.x, corner.y - probe.y));
        }
        double atMostMeters = depthMeters + farthestMeters;
        if (canImprove(atMostMeters) && ruler.nearestEdge() >= 0 && corners.size() <= MAX_CORNERS_FOR_STRIP_BOUND) {
            double stripMeters = stripBound(corners, ruler.nearestEdge());
            if (stripMeters < atMostMeters && depthMeters > 0) {
                Coordinate middle = awayFromEdge(probe, ruler.nearestEdge(), stripMeters / depthMeters, scale);
                measure(middle, new Ruler(middle.x, middle.y, ceilingMeters));
            }
            atMostMeters = Math.min(atMostMeters, stripMeters * (1 + scale.spread()));
        }
        if (canImprove(atMostMeters)) {
            queue.add(new Candidate(box, atMostMeters));
        }
    }

    /** The depth of a point, which also counts as a candidate for the centre. */
    private double measure(Coordinate point, Ruler ruler) {
        double meters = Math.min(ceilingMeters, ruler.metersToNearest(part));
        double depthMeters = part.encloses(point.x, point.y) ? meters : -meters;
        bestMeters = Math.max(bestMeters, depthMeters);
        return depthMeters;
    }

    /** The point moved straight away from an edge, to a multiple of its distance. */
    private Coordinate awayFromEdge(Coordinate point, int edge, double multiple, Scale scale) {
        double aspect = scale.maxPerLon() / scale.maxPerLat();
        Coordinate foot = new LineSegment(
                        part.lon(edge) * aspect, part.lat(edge), part.lon(edge + 1) * aspect, part.lat(edge + 1))
                .closestPoint(new Coordinate(point.x * aspect, point.y));
        double lon = point.x + (multiple - 1) * (point.x - foot.x / aspect);
        double lat = point.y + (multiple - 1) * (point.y - foot.y);
        return new Coordinate(Math.IEEEremainder(lon, 360), Math.max(-90, Math.min(90, lat)));
    }

    /** Points whose convex hull holds all of the part that lies in the box. */
    private List<Coordinate> cornersOfPartWithin(Envelope box) {
        List<Coordinate> corners = new ArrayList<>();
        part.visit(box, (edge, lonShift) -> {
            LineSegment within = part.clip(edge, lonShift, box);
            if (within != null) {
                corners.add(within.p0);
                corners.add(within.p1);
            }
            return true;
        });
        for (double lon : new double[] {box.getMinX(), box.getMaxX()}) {
            for (double lat : new double[] {box.getMinY(), box.getMaxY()}) {
                if (part.encloses(lon, lat)) {
                    corners.add(new Coordinate(lon, lat));
                }
            }
        }
        return corners;
    }

    /** No depth exceeds the mean distance to two edges, and that mean is convex, so is greatest at a corner. */
    private double stripBound(List<Coordinate> corners, int oneSide) {
        Ruler[] rulers = new Ruler[corners.size()];
        double[] toOneSide = new double[rulers.length];
        int opposite = 0;
        for (int i = 0; i < rulers.length; i++) {
            rulers[i] = new Ruler(corners.get(i).x, corners.get(i).y, 2 * ceilingMeters);
            toOneSide[i] = rulers[i].metersTo(part, oneSide);
            opposite = toOneSide[i] > toOneSide[opposite] ? i : opposite;
        }
        if (Double.isInfinite(toOneSide[opposite]) || Double.isInfinite(rulers[opposite].metersToNearest(part))) {
            return Double.POSITIVE_INFINITY;
        }
        int otherSide = rulers[opposite].nearestEdge();
        double bound = 0;
        for (int i = 0; i < rulers.length; i++) {
            bound = Math.max(bound, (toOneSide[i] + rulers[i].metersTo(part, otherSide)) / 2);
        }
        return Math.min(bound, toOneSide[opposite]);
    }
}
