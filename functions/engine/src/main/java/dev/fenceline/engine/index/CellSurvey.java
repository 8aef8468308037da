package dev.fenceline.engine.index;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Shape;
import dev.fenceline.engine.geometry.Ruler;
import dev.fenceline.engine.geometry.Scale;
import dev.fenceline.engine.index.Cell.Stretch;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.LineSegment;

/** Makes a {@link Cell} from the shapes of the fences round it. */
final class CellSurvey {
    /** A cell with more edges near it than this is split at once. */
    private static final int MAX_EDGES_PER_CELL = 256;

    /** In a cell too small to split at once, a fence with more edges near than this is left to its shape's own index. */
    private static final int MAX_EDGES_PER_FENCE = 64;

    /** A cell that its plane distorts by more than this is split at once. */
    private static final double MAX_ERROR_METERS = 0.5;

    /** What a float may lose, with room to spare, as a share of the number that it holds. */
    private static final double FLOAT_ERROR = 1e-6;

    private final Envelope box;
    private final boolean canSplit;
    private final FenceHandles handles;
    private final LonLat anchor;
    private final int[] header;

    /** No point of the cell is farther from the anchor. */
    private final double radiusMeters;

    /** By id, each fence's entry, and its map if it has one. */
    private final Map<String, int[]> found = new TreeMap<>();

    private int edgesInCell;

    private CellSurvey(Envelope box, boolean canSplit, FenceHandles handles) {
        this.box = box;
        this.canSplit = canSplit;
        this.handles = handles;
        anchor = Cell.anchorOf(box);
        header = Cell.empty(anchor);
        radiusMeters = Cell.RADIUS_PER_DIAGONAL * Scale.of(box).atMostMeters(box.getWidth(), box.getHeight());
    }

    /** The cell of a box on the map, or null if it can be split and should be. */
    static int @Nullable [] of(Envelope box, FenceTree fences, FenceHandles handles, boolean canSplit) {
        var survey = new CellSurvey(box, canSplit, handles);
        return fences.visit(box, survey::add) ? Cell.part(survey.joined(), box) : null;
    }

    private int[] joined() {
        int length = header.length;
        for (int[] fence : found.values()) {
            length += fence.length;
        }
        IntBuffer cell = IntBuffer.allocate(length).put(header);
        found.values().forEach(cell::put);
        return cell.array();
    }

    /** Returns false if the fence makes the cell too complex. */
    private boolean add(Fence fence) {
        Shape shape = fence.shape();
        FenceRules rules = fence.rules();
        if (!shape.isArea()) {
            // A wide circle is distorted on any plane, so is measured on the globe first.
            double slackMeters = radiusMeters + 2 * Ruler.ERROR_METERS;
            double depth = shape.depthMeters(anchor.lon(), anchor.lat(), slackMeters + rules.exitMarginMeters() + 1);
            if (depth + slackMeters < -rules.exitMarginMeters()) {
                return true;
            }
            if (depth - slackMeters > rules.enterMarginMeters()) {
                return addCovering(fence);
            }
        }
        double reachMeters = shape.radiusMeters() + rules.exitMarginMeters() + 0.1;
        Scale scale = Scale.around(box.getMinY(), box.getMaxY(), 2 * reachMeters);
        double roundingMeters = FLOAT_ERROR * (radiusMeters + reachMeters);
        double errorMeters = reachMeters * scale.spread() + roundingMeters + 2 * Ruler.ERROR_METERS;
        int maxEdges =
                !canSplit ? MAX_EDGES_PER_FENCE : errorMeters > MAX_ERROR_METERS ? 0 : MAX_EDGES_PER_CELL - edgesInCell;
        List<Stretch> near = gather(fence, scale.widen(box, reachMeters), maxEdges);
        if (near == null) {
            return !canSplit && addUnmapped(fence);
        }
        boolean holdsAnchor = shape.isArea() && shape.edges().encloses(anchor.lon(), anchor.lat());
        if (near.isEmpty()) {
            return !holdsAnchor || addCovering(fence);
        }
        int[] map = Cell.mapped(header, entryOf(fence), fence, near, holdsAnchor, errorMeters);
        // An anchor on the boundary cannot tell the sides apart.
        if (Cell.metersFromAnchor(header, map) < roundingMeters) {
            return addUnmapped(fence);
        }
        edgesInCell += near.size();
        found.put(fence.id(), map);
        return true;
    }

    private boolean addCovering(Fence fence) {
        found.put(fence.id(), new int[] {entryOf(fence) | NearFences.DEEP | NearFences.NOT_FAR});
        return true;
    }

    /** Every question will go to the shape. */
    private boolean addUnmapped(Fence fence) {
        found.put(fence.id(), new int[] {entryOf(fence)});
        return true;
    }

    private int entryOf(Fence fence) {
        return NearFences.entryOf(handles.of(fence), fence);
    }

    /** The fence's edges within a box, or null if they are too many. */
    private static @Nullable List<Stretch> gather(Fence fence, Envelope within, int maxEdges) {
        Shape shape = fence.shape();
        List<Stretch> near = new ArrayList<>();
        boolean few = shape.edges().visitAroundGlobe(within, (edge, lonShift) -> {
            LineSegment clipped =
                    shape.edges().isAlongPole(edge) ? null : shape.edges().clip(edge, lonShift, within);
            if (clipped != null) {
                near.add(new Stretch(
                        clipped, shape.enterMarginAt(edge, fence.rules().enterMarginMeters())));
            }
            return near.size() <= maxEdges;
        });
        return few ? near : null;
    }
}
