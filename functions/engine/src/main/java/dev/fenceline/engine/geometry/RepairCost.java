package dev.fenceline.engine.geometry;

import dev.fenceline.engine.InvalidFenceException;
import java.util.List;
import org.locationtech.jts.algorithm.LineIntersector;
import org.locationtech.jts.algorithm.RobustLineIntersector;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.LineString;
import org.locationtech.jts.noding.BasicSegmentString;
import org.locationtech.jts.noding.MCIndexNoder;
import org.locationtech.jts.noding.SegmentIntersector;
import org.locationtech.jts.noding.SegmentString;
import org.locationtech.jts.operation.valid.IsSimpleOp;

/**
 * Estimates the work of checking and repairing rings, which grows with the square of their size at worst. A scribble
 * can cross itself billions of times, so it has to be refused before JTS is given it.
 */
final class RepairCost implements SegmentIntersector {
    private static final int MAX_SELF_CROSSINGS = 10_000;

    // Work is counted in pairs of edges whose boxes overlap. The most allowed takes a few seconds.
    private static final long MAX_WORK = 100_000_000;
    private static final long WORK_PER_TOUCH = 50;
    private static final long WORK_PER_CROSSING = 500;

    private final LineIntersector intersector = new RobustLineIntersector();
    private int selfCrossings;
    private long work;

    private RepairCost() {}

    static void refuseIfTooHigh(List<Coordinate[]> rings) {
        RepairCost cost = new RepairCost();
        new MCIndexNoder(cost)
                .computeNodes(rings.stream()
                        .filter(ring -> ring.length > 1)
                        .map(ring -> new BasicSegmentString(ring, null))
                        .toList());
        if (cost.selfCrossings > MAX_SELF_CROSSINGS) {
            throw new InvalidFenceException("the outline crosses itself more than " + MAX_SELF_CROSSINGS
                    + " times, which is the limit for repair; are its vertices out of order?");
        }
        if (cost.work > MAX_WORK) {
            throw new InvalidFenceException("the outline is too intricate to check: very many of its edges overlap or"
                    + " run side by side; simplify it, or split it into several fences");
        }
    }

    /** Whether a ring meets itself anywhere but at a pole or on the antimeridian. */
    static boolean meetsItselfAwayFromCuts(LineString ring) {
        IsSimpleOp check = new IsSimpleOp(ring);
        check.setFindAllLocations(true);
        return check.getNonSimpleLocations().stream().anyMatch(at -> Math.abs(at.y) != 90 && Math.abs(at.x) != 180);
    }

    @Override
    public void processIntersections(SegmentString one, int oneEdge, SegmentString other, int otherEdge) {
        intersector.computeIntersection(
                one.getCoordinate(oneEdge),
                one.getCoordinate(oneEdge + 1),
                other.getCoordinate(otherEdge),
                other.getCoordinate(otherEdge + 1));
        work += 1 + (intersector.hasIntersection() ? WORK_PER_TOUCH : 0);
        if (intersector.isProper()) {
            work += WORK_PER_CROSSING;
            selfCrossings += one.equals(other) ? 1 : 0;
        }
    }

    @Override
    public boolean isDone() {
        return selfCrossings > MAX_SELF_CROSSINGS || work > MAX_WORK;
    }
}
