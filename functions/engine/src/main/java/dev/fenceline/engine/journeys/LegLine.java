package dev.fenceline.engine.journeys;

import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Shape;
import dev.fenceline.engine.geometry.Scale;
import java.util.ArrayList;
import java.util.List;
import org.locationtech.jts.geom.Envelope;

/**
 * A leg on the map. Like an edge, it is straight in longitude and latitude and takes the short way. A point on it is
 * given by its share of the way, from 0 to 1.
 */
final class LegLine {
    record Piece(double fromShare, double toShare) {}

    /**
     * An area is asked about a point a tenth of a millimetre to the north-east. A leg that runs along the border of two
     * areas then counts for just one, whichever way the arithmetic rounds. Few borders run at this very angle.
     */
    private static final LonLat NUDGE_DEGREES = new LonLat(1e-9, 0.618e-9);

    /** A leg through a vertex must not slip between its two edges. A needless cut does no harm. */
    private static final double EDGE_OVERHANG = 1e-9;

    private static final double CUT_TOLERANCE_METERS = 0.01;

    /** A shorter brush with a circle or corridor may be missed. That bounds the work for a leg along its boundary. */
    private static final double MIN_BRUSH_METERS = 1;

    private static final double MIN_BRUSH_SHARE = 1e-4;

    private final double lon;
    private final double lat;
    private final double lonSpan;
    private final double latSpan;
    private final Envelope box;
    private final double atMostMeters;

    LegLine(Stretch.Leg leg) {
        lon = leg.from().lon();
        lat = leg.from().lat();
        lonSpan = wrapped(leg.to().lon() - lon);
        latSpan = leg.to().lat() - lat;
        box = new Envelope(lon, lon + lonSpan, lat, lat + latSpan);
        atMostMeters = Scale.of(box).atMostMeters(lonSpan, latSpan);
    }

    double atMostMeters() {
        return atMostMeters;
    }

    LonLat pointAt(double share) {
        return new LonLat(wrapped(lon + share * lonSpan), lat + share * latSpan);
    }

    /** The pieces within a shape's drawn boundary, in order. */
    List<Piece> piecesIn(Shape shape) {
        List<Double> cuts = new ArrayList<>(List.of(0.0, 1.0));
        if (shape.isArea()) {
            cutAtEdges(shape, cuts);
        } else {
            cutAtRadius(shape, 0, depthMeters(shape, 0), 1, depthMeters(shape, 1), cuts);
        }
        cuts.sort(null);
        List<Piece> pieces = new ArrayList<>(1);
        for (int i = 1; i < cuts.size(); i++) {
            var piece = new Piece(cuts.get(i - 1), cuts.get(i));
            if (piece.toShare > piece.fromShare && holds(shape, pointAt((piece.fromShare + piece.toShare) / 2))) {
                pieces.add(piece);
            }
        }
        return pieces;
    }

    private static boolean holds(Shape shape, LonLat point) {
        return shape.isArea()
                ? shape.edges().encloses(wrapped(point.lon() + NUDGE_DEGREES.lon()), point.lat() + NUDGE_DEGREES.lat())
                : shape.contains(point.lon(), point.lat());
    }

    private void cutAtEdges(Shape area, List<Double> cuts) {
        double[] lonLats = area.edges().lonLats();
        area.edges().visitAroundGlobe(box, (edge, lonShift) -> {
            double toEdgeLon = lonLats[2 * edge] + lonShift - lon;
            double toEdgeLat = lonLats[2 * edge + 1] - lat;
            double edgeLon = lonLats[2 * edge + 2] - lonLats[2 * edge];
            double edgeLat = lonLats[2 * edge + 3] - lonLats[2 * edge + 1];
            // For a parallel edge neither share is finite, and the edges beside it make the cuts.
            double cross = lonSpan * edgeLat - latSpan * edgeLon;
            double share = (toEdgeLon * edgeLat - toEdgeLat * edgeLon) / cross;
            double edgeShare = (toEdgeLon * latSpan - toEdgeLat * lonSpan) / cross;
            if (share > 0 && share < 1 && edgeShare >= -EDGE_OVERHANG && edgeShare <= 1 + EDGE_OVERHANG) {
                cuts.add(share);
            }
            return true;
        });
    }

    /** Halves a piece until its ends are too far from the boundary for it to get there between them. */
    private void cutAtRadius(Shape shape, double from, double fromDepth, double to, double toDepth, List<Double> cuts) {
        double meters = (to - from) * atMostMeters;
        double middle = (from + to) / 2;
        if ((fromDepth >= 0) == (toDepth >= 0)) {
            if (meters <= Math.max(MIN_BRUSH_METERS, Math.abs(fromDepth + toDepth)) || to - from <= MIN_BRUSH_SHARE) {
                return;
            }
        } else if (meters <= CUT_TOLERANCE_METERS) {
            cuts.add(middle);
            return;
        }
        double middleDepth = depthMeters(shape, middle);
        cutAtRadius(shape, from, fromDepth, middle, middleDepth, cuts);
        cutAtRadius(shape, middle, middleDepth, to, toDepth, cuts);
    }

    private double depthMeters(Shape shape, double share) {
        LonLat point = pointAt(share);
        return shape.depthMeters(point.lon(), point.lat(), atMostMeters + 1);
    }

    private static double wrapped(double degrees) {
        return Math.abs(degrees) > 180 ? degrees - Math.copySign(360, degrees) : degrees;
    }
}
