package dev.fenceline.engine;

import dev.fenceline.engine.geometry.Antimeridian;
import dev.fenceline.engine.geometry.Coordinates;
import dev.fenceline.engine.geometry.Edges;
import dev.fenceline.engine.geometry.InscribedCircle;
import dev.fenceline.engine.geometry.Outline;
import dev.fenceline.engine.geometry.PolygonRepair;
import dev.fenceline.engine.geometry.Ruler;
import dev.fenceline.engine.geometry.Scale;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;

/**
 * The ground that a fence covers: an area within its edges, or everything within a radius of them. Edges are straight
 * in longitude and latitude, distances are true metres on WGS84, and the boundary counts as inside. Immutable and
 * thread-safe. The factories throw {@link InvalidFenceException}.
 */
public final class Shape {
    public static final int MAX_VERTICES = 100_000;
    public static final int MAX_RADIUS_METERS = 10_000_000;

    private static final byte FORMAT_VERSION = 1;
    private static final int[] ONE_PART = {0};

    /** A point this near an edge is on it, whichever way the arithmetic rounds. */
    private static final double ON_LINE_METERS = 1e-6;

    /**
     * One connected piece of an area.
     *
     * @param lines its boundary, each lon0, lat0, lon1, lat1, ... They are closed rings, the shell first, except that a
     *     ring is left open where the antimeridian cuts it.
     */
    public record Part(List<double[]> lines, double enterMarginMeters) {}

    private final Edges edges;

    /** 0 for an area. */
    private final double radiusMeters;

    /** The first vertex of each part. */
    private final int[] partStarts;

    private @Nullable Bounds bounds;

    /** The enter margin last asked for, then the one that each part uses for it: NaN until it is needed. */
    private double @Nullable [] margins;

    private Shape(Edges edges, double radiusMeters, int[] partStarts) {
        this.edges = edges;
        this.radiusMeters = radiusMeters;
        this.partStarts = partStarts.length == 1 ? ONE_PART : partStarts;
    }

    /**
     * An area. Rings are closed, wrapped and repaired as needed.
     *
     * @param polygons each a list of rings, the shell first; a ring is lon0, lat0, lon1, lat1, ...
     * @param warnings told of each kind of repair that was made
     */
    public static Shape polygons(List<List<double[]>> polygons, Consumer<String> warnings) {
        Coordinates.check(polygons.stream().flatMap(List::stream).toList());
        List<List<Coordinate[]>> parts = Outline.parts(PolygonRepair.repair(polygons, warnings));
        int[] starts = new int[parts.size()];
        for (int part = 1; part < starts.length; part++) {
            starts[part] = starts[part - 1]
                    + parts.get(part - 1).stream()
                            .mapToInt(chain -> chain.length + 1)
                            .sum();
        }
        return new Shape(Edges.of(parts.stream().flatMap(List::stream).toList()), 0, starts);
    }

    public static Shape circle(LonLat center, double radiusMeters) {
        return around(new double[] {center.lon(), center.lat()}, radiusMeters);
    }

    /** Everything within a distance of the line lon0, lat0, lon1, lat1, ... */
    public static Shape corridor(double[] lonLats, double radiusMeters) {
        if (lonLats.length < 4) {
            throw new InvalidFenceException("a corridor's line needs at least two positions");
        }
        return around(lonLats, radiusMeters);
    }

    private static Shape around(double[] lonLats, double radiusMeters) {
        Coordinates.check(List.of(lonLats));
        if (!(radiusMeters > 0 && radiusMeters <= MAX_RADIUS_METERS)) {
            throw new InvalidFenceException("radius_meters must be above 0 and at most " + MAX_RADIUS_METERS);
        }
        return new Shape(Antimeridian.cut(lonLats), radiusMeters, ONE_PART);
    }

    public Bounds bounds() {
        Bounds known = bounds;
        if (known == null) {
            known = Antimeridian.toBounds(boxWithin(0));
            bounds = known;
        }
        return known;
    }

    public boolean boundsIntersect(Bounds view) {
        return bounds().intersects(view);
    }

    /** The smallest enter margin that any part uses, if a part is too small for the one asked for. */
    public OptionalDouble shrunkEnterMarginMeters(double enterMarginMeters) {
        return IntStream.of(partStarts)
                .mapToDouble(edge -> enterMarginAt(edge, enterMarginMeters))
                .filter(used -> used < enterMarginMeters)
                .min();
    }

    /** The enter margin of the part nearest to a point, or the one asked for if no boundary is within a kilometre of it. */
    public double enterMarginMetersAt(LonLat point, double askedMeters) {
        Ruler ruler = new Ruler(point.lon(), point.lat(), askedMeters + 1000);
        boolean farFromAll = isArea() && Double.isInfinite(ruler.metersToNearest(edges));
        return farFromAll ? askedMeters : enterMarginAt(ruler.nearestEdge(), askedMeters);
    }

    /** The parts of an area as they were repaired, for drawing. A circle or corridor has none. */
    public List<Part> parts(double askedEnterMarginMeters) {
        return IntStream.range(0, isArea() ? partStarts.length : 0)
                .mapToObj(part ->
                        new Part(edgesOf(part).chains(), enterMarginAt(partStarts[part], askedEnterMarginMeters)))
                .toList();
    }

    /** The signed distance from a point to the boundary, positive inside, and clamped to ±{@code reachMeters}. */
    public double depthMeters(double lon, double lat, double reachMeters) {
        double meters = Ruler.metersToNearest(edges, lon, lat, radiusMeters + reachMeters + 1);
        double depth = isArea()
                ? (meters < ON_LINE_METERS || edges.encloses(lon, lat) ? meters : -meters)
                : radiusMeters - meters;
        return Math.max(-reachMeters, Math.min(reachMeters, depth));
    }

    /** For the engine's own packages. */
    public Edges edges() {
        return edges;
    }

    /** 0 for an area. */
    public double radiusMeters() {
        return radiusMeters;
    }

    public boolean isArea() {
        return radiusMeters == 0;
    }

    public boolean contains(double lon, double lat) {
        return depthMeters(lon, lat, 1) >= 0;
    }

    /** Whether a point is more than {@code meters} outside. */
    public boolean isOutsideBy(double lon, double lat, double meters) {
        return depthMeters(lon, lat, meters + 1) < -meters;
    }

    /** Whether a point is at least as deep as the enter margin of the part that it lies in. */
    public boolean reachesEnterMargin(double lon, double lat, double askedMeters) {
        Ruler ruler = new Ruler(lon, lat, radiusMeters + askedMeters + 1);
        double meters = ruler.metersToNearest(edges);
        if (!isArea()) {
            return radiusMeters - meters >= enterMarginAt(0, askedMeters);
        }
        // From inside, the nearest edge belongs to the part that holds the point.
        return (meters < ON_LINE_METERS || edges.encloses(lon, lat))
                && (meters >= askedMeters || meters >= enterMarginAt(ruler.nearestEdge(), askedMeters));
    }

    /** The enter margin of the part that an edge belongs to. It shrinks so that small parts stay reachable. */
    public synchronized double enterMarginAt(int edge, double askedMeters) {
        if (!isArea() || askedMeters == 0) {
            return Math.max(0, Math.min(askedMeters, radiusMeters - askedMeters));
        }
        if (margins == null || margins[0] != askedMeters) {
            margins = new double[1 + partStarts.length];
            Arrays.fill(margins, Double.NaN);
            margins[0] = askedMeters;
        }
        int found = Arrays.binarySearch(partStarts, edge);
        int part = found >= 0 ? found : -found - 2;
        if (Double.isNaN(margins[1 + part])) {
            margins[1 + part] = InscribedCircle.radiusMeters(edgesOf(part), askedMeters, 2 * askedMeters) - askedMeters;
        }
        return margins[1 + part];
    }

    private Edges edgesOf(int part) {
        if (partStarts.length == 1) {
            return edges;
        }
        int end = part + 1 < partStarts.length ? partStarts[part + 1] - 1 : edges.vertexCount();
        return new Edges(Arrays.copyOfRange(edges.lonLats(), 2 * partStarts[part], 2 * end));
    }

    /** A box that holds the shape and all within {@code meters} of it. It may pass the antimeridian. */
    public Envelope boxWithin(double meters) {
        return Scale.grow(Antimeridian.cover(edges.chainBoxes()), radiusMeters + meters);
    }

    /** The stored form, which starts with its format version. Equal shapes give equal bytes. */
    public byte[] toBytes() {
        ByteBuffer out = ByteBuffer.allocate(17 + 4 * partStarts.length + 8 * edges.lonLats().length);
        out.put(FORMAT_VERSION)
                .putDouble(radiusMeters)
                .putInt(partStarts.length)
                .putInt(edges.vertexCount());
        IntStream.of(partStarts).forEach(out::putInt);
        out.asDoubleBuffer().put(edges.lonLats());
        return out.array();
    }

    /**
     * Reads what {@link #toBytes} wrote, without validating the geometry again.
     *
     * @throws IllegalArgumentException if the version is unknown or the length is wrong
     */
    public static Shape fromBytes(byte[] bytes) {
        try {
            ByteBuffer in = ByteBuffer.wrap(bytes);
            if (in.get() != FORMAT_VERSION) {
                throw new IllegalArgumentException("unknown format version " + bytes[0] + " of a stored shape");
            }
            double radiusMeters = in.getDouble();
            int parts = in.getInt();
            int vertices = in.getInt();
            if (parts < 1 || vertices < 2 || in.remaining() != 4L * parts + 16L * vertices) {
                throw new BufferUnderflowException();
            }
            int[] partStarts = new int[parts];
            for (int part = 0; part < parts; part++) {
                partStarts[part] = in.getInt();
            }
            double[] lonLats = new double[2 * vertices];
            in.asDoubleBuffer().get(lonLats);
            return new Shape(new Edges(lonLats), radiusMeters, partStarts);
        } catch (BufferUnderflowException e) {
            throw new IllegalArgumentException("a stored shape has the wrong length", e);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Shape shape
                && radiusMeters == shape.radiusMeters
                && Arrays.equals(edges.lonLats(), shape.edges.lonLats());
    }

    @Override
    public int hashCode() {
        return 31 * Double.hashCode(radiusMeters) + Arrays.hashCode(edges.lonLats());
    }
}
