package dev.fenceline.engine.geometry;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.LineSegment;

/**
 * Chains of edges that are straight in longitude and latitude, in one array. Edge {@code i} joins vertices {@code i}
 * and {@code i + 1}; a vertex of NaNs separates two chains. Thread-safe.
 *
 * <p>Consecutive edges lie close together, so boxing runs of them, level upon level, gives an index that needs no
 * sorting and about five bytes an edge.
 */
public final class Edges {
    private static final int RUN = 8;

    /** Receives an edge, and the degrees to add to its longitudes to bring it to the box asked about. */
    public interface Visitor {
        /** Returns false to stop. */
        boolean visit(int edge, double lonShift);
    }

    private final double[] lonLats;

    /** West, south, east and north of each run, finest level first. Built on first use. */
    private volatile double @Nullable [][] levels;

    public Edges(double[] lonLats) {
        this.lonLats = lonLats;
    }

    public static Edges of(List<Coordinate[]> chains) {
        double[] lonLats = new double
                [2 * (chains.stream().mapToInt(chain -> chain.length + 1).sum() - 1)];
        Arrays.fill(lonLats, Double.NaN);
        int at = 0;
        for (Coordinate[] chain : chains) {
            for (Coordinate vertex : chain) {
                lonLats[at++] = vertex.x;
                lonLats[at++] = vertex.y;
            }
            at += 2;
        }
        return new Edges(lonLats);
    }

    /** The array itself, which must not be changed. */
    public double[] lonLats() {
        return lonLats;
    }

    public int vertexCount() {
        return lonLats.length / 2;
    }

    double lon(int vertex) {
        return lonLats[2 * vertex];
    }

    double lat(int vertex) {
        return lonLats[2 * vertex + 1];
    }

    LineSegment segment(int edge, double lonShift) {
        return new LineSegment(lon(edge) + lonShift, lat(edge), lon(edge + 1) + lonShift, lat(edge + 1));
    }

    /** An edge along a pole closes a ring on the map, but on the globe it is no boundary. */
    public boolean isAlongPole(int edge) {
        return Math.abs(lat(edge)) == 90 && lat(edge + 1) == lat(edge);
    }

    public List<double[]> chains() {
        List<double[]> chains = new ArrayList<>();
        int start = 0;
        for (int end = 0; end <= lonLats.length; end += 2) {
            if (end == lonLats.length || Double.isNaN(lonLats[end])) {
                chains.add(Arrays.copyOfRange(lonLats, start, end));
                start = end + 2;
            }
        }
        return chains;
    }

    public List<Envelope> chainBoxes() {
        List<Envelope> boxes = new ArrayList<>(1);
        Envelope box = new Envelope();
        boxes.add(box);
        for (int vertex = 0; vertex < vertexCount(); vertex++) {
            if (Double.isNaN(lon(vertex))) {
                box = new Envelope();
                boxes.add(box);
            } else {
                box.expandToInclude(lon(vertex), lat(vertex));
            }
        }
        return boxes;
    }

    /** The part of an edge within a box, or null. An end that lies in the box is kept exactly. */
    @Nullable
    public LineSegment clip(int edge, double lonShift, Envelope box) {
        LineSegment whole = segment(edge, lonShift);
        double from = 0;
        double to = 1;
        for (int axis = Coordinate.X; axis <= Coordinate.Y; axis++) {
            double start = whole.p0.getOrdinate(axis);
            double span = whole.p1.getOrdinate(axis) - start;
            double low = (axis == Coordinate.X ? box.getMinX() : box.getMinY()) - start;
            double high = (axis == Coordinate.X ? box.getMaxX() : box.getMaxY()) - start;
            if (span != 0) {
                from = Math.max(from, Math.min(low / span, high / span));
                to = Math.min(to, Math.max(low / span, high / span));
            } else if (low > 0 || high < 0) {
                return null;
            }
        }
        return from > to ? null : new LineSegment(whole.pointAlong(from), to == 1 ? whole.p1 : whole.pointAlong(to));
    }

    /** How often the chains wind round a point, counted along the meridian to its north. */
    int winding(double lon, double lat) {
        int[] winding = {0};
        visit(new Envelope(lon, lon, lat, 90), (edge, unshifted) -> {
            boolean eastward = lon(edge) <= lon;
            if (eastward != (lon(edge + 1) <= lon)) {
                double along = (lon - lon(edge)) / (lon(edge + 1) - lon(edge));
                if (lat(edge) + along * (lat(edge + 1) - lat(edge)) > lat) {
                    winding[0] += eastward ? 1 : -1;
                }
            }
            return true;
        });
        return winding[0];
    }

    /** Whether the rings of an area hold a point. Cuts along the antimeridian play no part, so may be left out. */
    public boolean encloses(double lon, double lat) {
        return (winding(lon == 180 ? -180 : lon, Math.min(lat, Math.nextDown(90.0))) & 1) != 0;
    }

    /** Visits the edges whose boxes meet this one, also beyond the antimeridian. Returns false if stopped. */
    public boolean visitAroundGlobe(Envelope box, Visitor visitor) {
        return visit(box, 0, visitor)
                && (box.getMaxX() < 180 || visit(box, 360, visitor))
                && (box.getMinX() > -180 || visit(box, -360, visitor));
    }

    boolean visit(Envelope box, Visitor visitor) {
        return visit(box, 0, visitor);
    }

    private boolean visit(Envelope box, double lonShift, Visitor visitor) {
        Envelope shifted = box;
        if (lonShift != 0) {
            shifted = box.copy();
            shifted.translate(-lonShift, 0);
        }
        if (vertexCount() <= 2 * RUN) {
            return visitEdges(0, 2 * RUN, shifted, lonShift, visitor);
        }
        double[][] index = levels;
        if (index == null) {
            index = buildLevels();
            levels = index;
        }
        return visitRuns(index, index.length - 1, 0, shifted, lonShift, visitor);
    }

    private boolean visitRuns(double[][] index, int level, int first, Envelope box, double lonShift, Visitor visitor) {
        double[] boxes = index[level];
        for (int run = first; run < Math.min(first + RUN, boxes.length / 4); run++) {
            if (meets(box, boxes[4 * run], boxes[4 * run + 1], boxes[4 * run + 2], boxes[4 * run + 3])
                    && !(level == 0
                            ? visitEdges(run * RUN, RUN, box, lonShift, visitor)
                            : visitRuns(index, level - 1, run * RUN, box, lonShift, visitor))) {
                return false;
            }
        }
        return true;
    }

    private boolean visitEdges(int first, int count, Envelope box, double lonShift, Visitor visitor) {
        for (int edge = first; edge < Math.min(first + count, vertexCount() - 1); edge++) {
            // A separator makes these NaN, which meets no box.
            double west = Math.min(lon(edge), lon(edge + 1));
            double east = Math.max(lon(edge), lon(edge + 1));
            double south = Math.min(lat(edge), lat(edge + 1));
            double north = Math.max(lat(edge), lat(edge + 1));
            if (meets(box, west, south, east, north) && !visitor.visit(edge, lonShift)) {
                return false;
            }
        }
        return true;
    }

    private static boolean meets(Envelope box, double west, double south, double east, double north) {
        return west <= box.getMaxX() && east >= box.getMinX() && south <= box.getMaxY() && north >= box.getMinY();
    }

    private double[][] buildLevels() {
        List<double[]> built = new ArrayList<>();
        double[] level = boxRuns(lonLats, RUN, 1);
        built.add(level);
        while (level.length > 4 * RUN) {
            level = boxRuns(level, 2 * RUN, 0);
            built.add(level);
        }
        return built.toArray(double[][]::new);
    }

    /** Boxes each run of points together with the {@code overlap} points after it. A box is itself two points. */
    private static double[] boxRuns(double[] points, int runLength, int overlap) {
        int count = points.length / 2;
        double[] boxes = new double[4 * ((count + runLength - 1) / runLength)];
        for (int run = 0; run < boxes.length / 4; run++) {
            Envelope box = new Envelope();
            for (int i = run * runLength; i < Math.min(count, (run + 1) * runLength + overlap); i++) {
                if (!Double.isNaN(points[2 * i])) {
                    box.expandToInclude(points[2 * i], points[2 * i + 1]);
                }
            }
            boxes[4 * run] = box.getMinX();
            boxes[4 * run + 1] = box.getMinY();
            boxes[4 * run + 2] = box.getMaxX();
            boxes[4 * run + 3] = box.getMaxY();
        }
        return boxes;
    }
}
