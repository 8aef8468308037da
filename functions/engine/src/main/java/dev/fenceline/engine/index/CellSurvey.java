package dev.fenceline.engine.index;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Shape;
import dev.fenceline.engine.geometry.Ruler;
import dev.fenceline.engine.geometry.Scale;
import dev.fenceline.engine.index.NearbyEdges.Stretch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.LineSegment;

/** Works out what each fence looks like from within one cell. */
final class CellSurvey {
    /** A cell with more edges near it than this is split at once. */
    private static final int MAX_EDGES_PER_CELL = 32;

    /** In a cell too small to split at once, a fence with more edges near than this is left to its shape's own index. */
    private static final int MAX_EDGES_PER_FENCE = 64;

    /** A cell that its flat map distorts by more than this is split at once. */
    private static final double MAX_ERROR_METERS = 0.5;

    /** What a float may lose, with room to spare, as a share of the number that it holds. */
    private static final double FLOAT_ERROR = 1e-6;

    private static final Envelope MAP = new Envelope(-180, 180, -90, 90);
    private static final Comparator<FenceInCell> BY_FENCE_ID = Comparator.comparing(view -> view.fenceId());

    private final Envelope box;
    private final boolean canSplit;
    private final LonLat origin;

    /** No point of the cell is farther from the origin. */
    private final double radiusMeters;

    private final List<FenceInCell> views = new ArrayList<>();
    private int edgesInCell;

    private CellSurvey(Envelope box, boolean canSplit) {
        this.box = box;
        this.canSplit = canSplit;
        // A little off centre, where edges at round coordinates do not pass.
        origin = new LonLat(box.getMinX() + 0.5013 * box.getWidth(), box.getMinY() + 0.4979 * box.getHeight());
        radiusMeters = 0.503 * Scale.of(box).atMostMeters(box.getWidth(), box.getHeight());
    }

    /** The fences as seen from a cell, in fence-id order, or null if it can be split and should be. */
    static FenceInCell @Nullable [] of(Envelope cell, FenceTree fences, boolean canSplit) {
        CellSurvey survey = new CellSurvey(cell.intersection(MAP), canSplit);
        if (!fences.visit(survey.box, survey::add)) {
            return null;
        }
        survey.views.sort(BY_FENCE_ID);
        return survey.views.toArray(new FenceInCell[0]);
    }

    /** The fences as seen from a square within a cell that has been surveyed. */
    static FenceInCell[] ofPart(FenceInCell[] whole, Envelope square) {
        Envelope part = square.intersection(MAP);
        if (part.isNull()) {
            return new FenceInCell[0];
        }
        FenceInCell[] views = new FenceInCell[whole.length];
        int count = 0;
        for (FenceInCell view : whole) {
            FenceInCell narrowed = view.within(part);
            if (narrowed != null) {
                views[count++] = narrowed;
            }
        }
        return count == views.length ? views : Arrays.copyOf(views, count);
    }

    /** Returns false if the fence makes the cell too complex. */
    private boolean add(Fence fence) {
        Shape shape = fence.shape();
        FenceRules rules = fence.rules();
        if (!shape.isArea()) {
            // A wide circle is distorted on any flat map, so is measured on the globe first.
            double slackMeters = radiusMeters + 2 * Ruler.ERROR_METERS;
            double depth = shape.depthMeters(origin.lon(), origin.lat(), slackMeters + rules.exitMarginMeters() + 1);
            if (depth + slackMeters < -rules.exitMarginMeters()) {
                return true;
            }
            if (depth - slackMeters > rules.enterMarginMeters()) {
                return views.add(FenceInCell.covering(fence));
            }
        }
        double reachMeters = shape.radiusMeters() + rules.exitMarginMeters() + 0.1;
        Scale scale = Scale.around(box.getMinY(), box.getMaxY(), 2 * reachMeters);
        List<Stretch> near = gather(fence, scale.widen(box, reachMeters));
        if (near == null) {
            return !canSplit && views.add(FenceInCell.unsurveyed(fence));
        }
        if (near.isEmpty()) {
            return !(shape.isArea() && shape.edges().encloses(origin.lon(), origin.lat()))
                    || views.add(FenceInCell.covering(fence));
        }
        double roundingMeters = FLOAT_ERROR * (radiusMeters + reachMeters);
        double errorMeters = reachMeters * scale.spread() + roundingMeters + 2 * Ruler.ERROR_METERS;
        if (errorMeters > MAX_ERROR_METERS && canSplit) {
            return false;
        }
        NearbyEdges map = new NearbyEdges(shape, near, origin, radiusMeters, errorMeters);
        double depth = map.depthMeters(origin.lon(), origin.lat());
        // An origin on the boundary cannot tell the sides apart.
        FenceInCell view = Math.abs(depth) < roundingMeters
                ? FenceInCell.unsurveyed(fence)
                : FenceInCell.of(fence, map, depth - radiusMeters - errorMeters, depth + radiusMeters + errorMeters);
        edgesInCell += view == null || view.isUniform() ? 0 : near.size();
        return view == null || views.add(view);
    }

    /** The fence's edges within a box, or null if they are too many. */
    private @Nullable List<Stretch> gather(Fence fence, Envelope within) {
        Shape shape = fence.shape();
        int limit = canSplit ? MAX_EDGES_PER_CELL - edgesInCell : MAX_EDGES_PER_FENCE;
        List<Stretch> near = new ArrayList<>();
        boolean few = shape.edges().visitAroundGlobe(within, (edge, lonShift) -> {
            LineSegment clipped =
                    shape.edges().isAlongPole(edge) ? null : shape.edges().clip(edge, lonShift, within);
            if (clipped != null) {
                near.add(new Stretch(
                        clipped, shape.enterMarginAt(edge, fence.rules().enterMarginMeters())));
            }
            return near.size() <= limit;
        });
        return few ? near : null;
    }
}
