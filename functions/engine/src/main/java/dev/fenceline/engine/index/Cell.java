package dev.fenceline.engine.index;

import static dev.fenceline.engine.index.NearFences.DEEP;
import static dev.fenceline.engine.index.NearFences.MAPPED;
import static dev.fenceline.engine.index.NearFences.NOT_DEEP;
import static dev.fenceline.engine.index.NearFences.NOT_FAR;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.geometry.Ruler;
import dev.fenceline.engine.geometry.Scale;
import java.util.Arrays;
import java.util.List;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.LineSegment;

/**
 * The fences as seen from one square of the map. A cell is one array of ints, some of them the bits of floats, so that a
 * ping reads one short stretch of memory:
 *
 * <pre>
 * cell   = header, fence...          in id order
 * fence  = entry [map]               see {@link NearFences}; a map follows if a margin's line may run through the cell
 * map    = its header, edge...
 * edge   = east and north of its start, then of its end
 * </pre>
 *
 * Edges lie on a plane in metres. A point is on the same side of a boundary as the cell's <em>anchor</em> if the line
 * between them crosses it an even number of times.
 */
final class Cell {
    /** The visits left before the cell splits, or 0 if it never will. */
    static final int VISITS_LEFT = 0;

    /** No point of a box is farther from its anchor than this share of the diagonal. */
    static final double RADIUS_PER_DIAGONAL = 0.503;

    private static final int ORIGIN_LON = 1;
    private static final int ORIGIN_LAT = 2;
    private static final int METERS_PER_LON = 3;
    private static final int METERS_PER_LAT = 4;
    private static final int ANCHOR_EAST = 5;
    private static final int ANCHOR_NORTH = 6;
    private static final int HEADER = 7;

    /** From a fence's entry. The number of its edges, complemented if the anchor is inside it. */
    private static final int EDGE_COUNT = 1;

    /** 0 for an area. */
    private static final int RADIUS = 2;

    /** Out to the exit margin, a depth on the plane is within this of the true one. */
    private static final int ERROR = 3;

    /** The parts of a shape can have different enter margins. */
    private static final int LEAST_ENTER_MARGIN = 4;

    private static final int MOST_ENTER_MARGIN = 5;
    private static final int EXIT_MARGIN = 6;
    private static final int MAP_HEADER = 7;
    private static final int INTS_PER_EDGE = 4;

    /** A fence that is left to its shape costs about as much as this many edges. */
    private static final int EDGES_PER_UNMAPPED_FENCE = 32;

    /** An edge, clipped to the cell's surroundings, and the enter margin of its part. */
    record Stretch(LineSegment segment, double enterMarginMeters) {}

    /** What a look-up in a cell has to do. */
    record Load(int fences, int edges, boolean isAllMapped) {}

    private Cell() {}

    /** A little off centre, where edges at round coordinates do not pass. */
    static LonLat anchorOf(Envelope box) {
        return new LonLat(box.getMinX() + 0.5013 * box.getWidth(), box.getMinY() + 0.4979 * box.getHeight());
    }

    /** A cell with no fences, whose plane touches the globe at its anchor. */
    static int[] empty(LonLat anchor) {
        Scale scale = Scale.around(anchor.lat(), anchor.lat(), 0);
        int[] cell = new int[HEADER];
        cell[ORIGIN_LON] = bits(anchor.lon());
        cell[ORIGIN_LAT] = bits(anchor.lat());
        cell[METERS_PER_LON] = bits(scale.minPerLon());
        cell[METERS_PER_LAT] = bits(scale.minPerLat());
        cell[ANCHOR_EAST] = bits(east(cell, anchor.lon()));
        cell[ANCHOR_NORTH] = bits(north(cell, anchor.lat()));
        return cell;
    }

    /** A fence's entry and map, on the plane of a cell. */
    static int[] mapped(
            int[] cell, int entry, Fence fence, List<Stretch> stretches, boolean holdsAnchor, double errorMeters) {
        int[] map = new int[MAP_HEADER + INTS_PER_EDGE * stretches.size()];
        double leastMargin = Double.POSITIVE_INFINITY;
        double mostMargin = 0;
        int at = MAP_HEADER;
        for (Stretch stretch : stretches) {
            map[at++] = bits(east(cell, stretch.segment.p0.x));
            map[at++] = bits(north(cell, stretch.segment.p0.y));
            map[at++] = bits(east(cell, stretch.segment.p1.x));
            map[at++] = bits(north(cell, stretch.segment.p1.y));
            leastMargin = Math.min(leastMargin, stretch.enterMarginMeters);
            mostMargin = Math.max(mostMargin, stretch.enterMarginMeters);
        }
        map[0] = entry | MAPPED;
        map[EDGE_COUNT] = holdsAnchor ? ~stretches.size() : stretches.size();
        map[RADIUS] = bits(fence.shape().radiusMeters());
        map[ERROR] = bits(errorMeters);
        map[LEAST_ENTER_MARGIN] = bits(leastMargin);
        map[MOST_ENTER_MARGIN] = bits(mostMargin);
        map[EXIT_MARGIN] = bits(fence.rules().exitMarginMeters());
        return map;
    }

    /** How far the anchor of a cell is from the boundary on a map that {@link #mapped} made for it. */
    static double metersFromAnchor(int[] cell, int[] map) {
        return Math.abs(depthMeters(map, 0, real(cell[ANCHOR_EAST]), real(cell[ANCHOR_NORTH]), 0, 0));
    }

    /** Finds the fences near a point of the cell. */
    static void measure(int[] cell, double lon, double lat, NearFences near) {
        double east = east(cell, lon);
        double north = north(cell, lat);
        near.moveTo(lon, lat);
        int at = HEADER;
        while (at < cell.length) {
            int entry = cell[at];
            if ((entry & MAPPED) == 0) {
                near.add(entry, 1);
                at++;
            } else {
                double depth = depthMeters(cell, at, east, north);
                near.add(entry | settled(cell, at, depth, 0), 1 - isFar(cell, at, depth, 0));
                at = endOfMap(cell, at);
            }
        }
    }

    /**
     * The cell of a box that lies within another cell. It keeps the plane, and drops the fences and edges that do not
     * matter there.
     */
    static int[] part(int[] whole, Envelope box) {
        LonLat anchor = anchorOf(box);
        int[] part = Arrays.copyOf(whole, whole.length);
        part[ANCHOR_EAST] = bits(east(whole, anchor.lon()));
        part[ANCHOR_NORTH] = bits(north(whole, anchor.lat()));
        double width = box.getWidth() * real(whole[METERS_PER_LON]);
        double height = box.getHeight() * real(whole[METERS_PER_LAT]);
        double radiusMeters = RADIUS_PER_DIAGONAL * Math.sqrt(width * width + height * height);
        int length = HEADER;
        for (int at = HEADER; at < whole.length; at = endOfFence(whole, at)) {
            if ((whole[at] & MAPPED) == 0) {
                part[length++] = whole[at];
                continue;
            }
            double depth = depthMeters(whole, at, real(part[ANCHOR_EAST]), real(part[ANCHOR_NORTH]));
            int settled = settled(whole, at, depth, radiusMeters);
            if (isSettled(settled)) {
                part[length++] = (whole[at] & ~MAPPED) | settled;
            } else if (Math.abs(depth) <= real(whole[at + ERROR]) && real(whole[at + RADIUS]) == 0) {
                // An anchor on a boundary could not tell its sides apart.
                return whole.clone();
            } else if (isFar(whole, at, depth, radiusMeters) == 0) {
                length = narrowMap(whole, at, depth, radiusMeters, part, length);
            }
        }
        return Arrays.copyOf(part, length);
    }

    /** Copies a map, without the edges that are nearest to no point of the part or too far to matter. Returns its end. */
    private static int narrowMap(int[] whole, int map, double anchorDepth, double radiusMeters, int[] part, int start) {
        double east = real(part[ANCHOR_EAST]);
        double north = real(part[ANCHOR_NORTH]);
        double shapeRadius = real(whole[map + RADIUS]);
        double nearest = Math.abs(anchorDepth - shapeRadius);
        double reach = shapeRadius + real(whole[map + EXIT_MARGIN]);
        double limit = Math.min(nearest + radiusMeters, reach) + radiusMeters + 2 * real(whole[map + ERROR]);
        System.arraycopy(whole, map, part, start, MAP_HEADER);
        int end = start + MAP_HEADER;
        for (int at = map + MAP_HEADER, until = endOfMap(whole, map); at < until; at += INTS_PER_EDGE) {
            double ax = real(whole[at]) - east;
            double ay = real(whole[at + 1]) - north;
            double bx = real(whole[at + 2]) - east;
            double by = real(whole[at + 3]) - north;
            if (Ruler.squaredToSegment(ax, ay, bx - ax, by - ay) <= limit * limit) {
                System.arraycopy(whole, at, part, end, INTS_PER_EDGE);
                end += INTS_PER_EDGE;
            }
        }
        int count = (end - start - MAP_HEADER) / INTS_PER_EDGE;
        part[start + EDGE_COUNT] = anchorDepth > 0 ? ~count : count;
        return end;
    }

    static Load loadOf(int[] cell) {
        int fences = 0;
        int edges = 0;
        int unmapped = 0;
        for (int at = HEADER; at < cell.length; at = endOfFence(cell, at)) {
            fences++;
            if ((cell[at] & MAPPED) != 0) {
                edges += edgeCount(cell, at);
            } else if (!isSettled(cell[at])) {
                unmapped++;
            }
        }
        return new Load(fences, edges + EDGES_PER_UNMAPPED_FENCE * unmapped, unmapped == 0);
    }

    /** Clears the header of a cell that has no maps, after which it equals every other with the same entries. */
    static void dropPlane(int[] cell) {
        Arrays.fill(cell, 0, HEADER, 0);
    }

    private static boolean isSettled(int flags) {
        return (flags & DEEP) != 0 || (flags & (NOT_DEEP | NOT_FAR)) == (NOT_DEEP | NOT_FAR);
    }

    /** The flags that hold for every point within a distance of one that lies this deep. */
    private static int settled(int[] cell, int map, double depth, double meters) {
        double least = depth - meters - real(cell[map + ERROR]);
        double most = depth + meters + real(cell[map + ERROR]);
        return DEEP * isBelow(real(cell[map + MOST_ENTER_MARGIN]), least)
                | NOT_DEEP * isBelow(most, real(cell[map + LEAST_ENTER_MARGIN]))
                | NOT_FAR * isBelow(-real(cell[map + EXIT_MARGIN]), least);
    }

    /** 1 if every such point is beyond the exit margin, or else 0. */
    private static int isFar(int[] cell, int map, double depth, double meters) {
        return isBelow(depth + meters + real(cell[map + ERROR]), -real(cell[map + EXIT_MARGIN]));
    }

    private static double depthMeters(int[] cell, int map, double east, double north) {
        return depthMeters(cell, map, east, north, real(cell[ANCHOR_EAST]) - east, real(cell[ANCHOR_NORTH]) - north);
    }

    private static double depthMeters(
            int[] ints, int map, double east, double north, double eastToAnchor, double northToAnchor) {
        double nearestSquared = Double.POSITIVE_INFINITY;
        long isInside = ints[map + EDGE_COUNT];
        for (int at = map + MAP_HEADER, until = endOfMap(ints, map); at < until; at += INTS_PER_EDGE) {
            double ax = real(ints[at]) - east;
            double ay = real(ints[at + 1]) - north;
            double bx = real(ints[at + 2]) - east;
            double by = real(ints[at + 3]) - north;
            nearestSquared = Math.min(nearestSquared, Ruler.squaredToSegment(ax, ay, bx - ax, by - ay));
            double sideOfA = ax * northToAnchor - ay * eastToAnchor;
            double sideOfB = bx * northToAnchor - by * eastToAnchor;
            double sideOfPoint = ax * by - ay * bx;
            isInside ^= signsDiffer(sideOfA, sideOfB) & signsDiffer(sideOfPoint, sideOfPoint - sideOfA + sideOfB);
        }
        double meters = Math.sqrt(nearestSquared);
        double radiusMeters = real(ints[map + RADIUS]);
        return radiusMeters > 0 ? radiusMeters - meters : Math.copySign(meters, Double.longBitsToDouble(~isInside));
    }

    /** The answer is in the sign bit. Here and in {@link #isBelow}, a branch would be mispredicted half the time. */
    private static long signsDiffer(double one, double other) {
        return Double.doubleToRawLongBits(one) ^ Double.doubleToRawLongBits(other);
    }

    /** 1 or 0. */
    private static int isBelow(double one, double other) {
        return (int) (Double.doubleToRawLongBits(one - other) >>> (Long.SIZE - 1));
    }

    private static int edgeCount(int[] ints, int map) {
        int count = ints[map + EDGE_COUNT];
        return Math.max(count, ~count);
    }

    private static int endOfMap(int[] ints, int map) {
        return map + MAP_HEADER + INTS_PER_EDGE * edgeCount(ints, map);
    }

    private static int endOfFence(int[] cell, int at) {
        return (cell[at] & MAPPED) == 0 ? at + 1 : endOfMap(cell, at);
    }

    private static double east(int[] cell, double lon) {
        return (lon - real(cell[ORIGIN_LON])) * real(cell[METERS_PER_LON]);
    }

    private static double north(int[] cell, double lat) {
        return (lat - real(cell[ORIGIN_LAT])) * real(cell[METERS_PER_LAT]);
    }

    private static double real(int bits) {
        return Float.intBitsToFloat(bits);
    }

    private static int bits(double value) {
        return Float.floatToRawIntBits((float) value);
    }
}
