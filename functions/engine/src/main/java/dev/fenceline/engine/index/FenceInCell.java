package dev.fenceline.engine.index;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.LonLat;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;

/**
 * One fence as seen from within one cell. It answers from what holds for the whole cell, else from a flat map of the
 * nearby edges, and asks the shape when a point is within that map's error of a threshold. So its answers are always
 * the shape's own.
 */
public final class FenceInCell {
    private final Fence fence;
    private final String fenceId;
    private final boolean forAllAssets;
    private final boolean alwaysDeep;
    private final boolean neverDeep;
    private final boolean neverFar;
    private final @Nullable NearbyEdges map;

    private FenceInCell(
            Fence fence, boolean alwaysDeep, boolean neverDeep, boolean neverFar, @Nullable NearbyEdges map) {
        this.fence = fence;
        this.fenceId = fence.id();
        this.forAllAssets = fence.rules().appliesToAll();
        this.alwaysDeep = alwaysDeep;
        this.neverDeep = neverDeep;
        this.neverFar = neverFar;
        this.map = map;
    }

    /** The whole cell reaches the enter margin. */
    static FenceInCell covering(Fence fence) {
        return new FenceInCell(fence, true, false, true, null);
    }

    /** Every question goes to the shape. */
    public static FenceInCell unsurveyed(Fence fence) {
        return new FenceInCell(fence, false, false, false, null);
    }

    /** For a cell whose points all have depths in a range. Null if all of them are beyond the exit margin. */
    static @Nullable FenceInCell of(Fence fence, NearbyEdges map, double leastDepthMeters, double mostDepthMeters) {
        double exitDepthMeters = -fence.rules().exitMarginMeters();
        if (mostDepthMeters < exitDepthMeters) {
            return null;
        }
        if (leastDepthMeters > map.mostMarginMeters) {
            return covering(fence);
        }
        boolean neverDeep = mostDepthMeters < map.leastMarginMeters;
        boolean neverFar = leastDepthMeters > exitDepthMeters;
        return new FenceInCell(fence, false, neverDeep, neverFar, neverDeep && neverFar ? null : map);
    }

    boolean isSurveyed() {
        return map != null || isUniform();
    }

    /** The view from a part of the cell, worked out from this one alone. Null if it is all beyond the exit margin. */
    @Nullable
    FenceInCell within(Envelope part) {
        if (map == null) {
            return this;
        }
        var centre = new LonLat(part.getMinX() + part.getWidth() / 2, part.getMinY() + part.getHeight() / 2);
        double radiusMeters = map.meters(part.getWidth() / 2, part.getHeight() / 2);
        double depth = map.depthMeters(centre.lon(), centre.lat());
        FenceInCell view =
                of(fence, map, depth - radiusMeters - map.errorMeters, depth + radiusMeters + map.errorMeters);
        return view == null || view.map == null
                ? view
                : new FenceInCell(fence, false, view.neverDeep, view.neverFar, map.around(centre, depth, radiusMeters));
    }

    /** Whether neither margin's line runs through the cell. */
    boolean isUniform() {
        return alwaysDeep || (neverDeep && neverFar);
    }

    boolean coversCell() {
        return alwaysDeep;
    }

    long bytes() {
        return 32 + (map == null ? 0 : map.bytes());
    }

    public Fence fence() {
        return fence;
    }

    public String fenceId() {
        return fenceId;
    }

    public boolean appliesTo(String assetId, Set<String> tags) {
        return forAllAssets || fence.rules().appliesTo(assetId, tags);
    }

    public boolean reachesEnterMargin(double lon, double lat) {
        return alwaysDeep || (!neverDeep && measuresDeep(lon, lat));
    }

    public boolean passesExitMargin(double lon, double lat) {
        return !neverFar && measuresOutsideBy(lon, lat, fence.rules().exitMarginMeters());
    }

    public boolean contains(double lon, double lat) {
        return alwaysDeep || !measuresOutsideBy(lon, lat, 0);
    }

    private boolean measuresDeep(double lon, double lat) {
        if (map != null) {
            double depth = map.depthMeters(lon, lat);
            if (depth < map.leastMarginMeters - map.errorMeters || depth > map.mostMarginMeters + map.errorMeters) {
                return depth > map.mostMarginMeters;
            }
        }
        return fence.shape().reachesEnterMargin(lon, lat, fence.rules().enterMarginMeters());
    }

    private boolean measuresOutsideBy(double lon, double lat, double meters) {
        if (map != null) {
            double beyond = -map.depthMeters(lon, lat) - meters;
            if (Math.abs(beyond) > map.errorMeters) {
                return beyond > 0;
            }
        }
        return fence.shape().isOutsideBy(lon, lat, meters);
    }
}
