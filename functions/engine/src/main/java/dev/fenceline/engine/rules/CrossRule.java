package dev.fenceline.engine.rules;

import dev.fenceline.engine.Decision;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.geometry.StraightPath;
import dev.fenceline.engine.index.FenceLookup;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.locationtech.jts.geom.Envelope;

/** Finds the fences that lay between two pings. */
public final class CrossRule {
    /** Pings that are farther apart in time say too little of the way between them. */
    public static final long MAX_GAP_MILLIS = 600_000;

    private record Crossing(Fence fence, Ping start) {}

    private CrossRule() {}

    /** Whether no fence that detects crosses lies near the way between two pings. */
    static boolean isIdle(FenceLookup fences, Ping from, Ping to) {
        if (!fences.mayDetectCrosses()) {
            return true;
        }
        // Sorted here, since the box would do it with branches that no processor can predict.
        var box = new Envelope(
                Math.min(from.lon(), to.lon()),
                Math.max(from.lon(), to.lon()),
                Math.min(from.lat(), to.lat()),
                Math.max(from.lat(), to.lat()));
        // So wide a box does not hold the short way, which is across the antimeridian.
        return box.getWidth() < 180 && !fences.mayHaveCrossable(box);
    }

    static boolean isIdle(FenceLookup fences, EarlierPings earlier, Ping ping) {
        Ping previous = earlier.previous();
        return previous == null
                || (earlier.recent().trail().isEmpty() ? isIdle(fences, previous, ping) : !fences.mayDetectCrosses());
    }

    /** The earlier pings that a later cross could still start from, if this poor fix is ignored. */
    static List<Ping> trailBehind(Ping poorFix, List<Ping> earlier) {
        return earlier.stream()
                .skip(Math.max(0, earlier.size() - EarlierPings.MAX_POOR_FIXES))
                .filter(start -> isRecent(start, poorFix))
                .toList();
    }

    static void judge(StepInProgress step, EarlierPings earlier, Ping ping, Predicate<String> mayBeCrossed) {
        for (Crossing crossing : crossings(step, earlier.all(), ping, mayBeCrossed)) {
            Fence fence = crossing.fence;
            if (fence.rules().schedule().isActiveAt(ping.timeMillis())) {
                var details = Transition.Details.ofPing(ping).withSinceMillis(crossing.start.timeMillis());
                step.record(EventType.CROSS, earlier.reason(step, fence), fence.id(), ping, null, details, true);
                step.decide(fence.id(), Decision.CROSSES);
            } else {
                step.decide(fence.id(), Decision.CLOSED_WINDOW);
            }
        }
    }

    /** In fence-id order. For each fence, the path starts at the last ping that counted for it. */
    private static Collection<Crossing> crossings(
            StepInProgress step, List<Ping> earlier, Ping ping, Predicate<String> mayBeCrossed) {
        Map<String, Crossing> crossings = new TreeMap<>();
        for (int i = earlier.size() - 1; i >= 0 && isRecent(earlier.get(i), ping); i--) {
            Ping start = earlier.get(i);
            List<Ping> between = earlier.subList(i + 1, earlier.size());
            var path = new StraightPath(start, ping);
            for (Envelope box : path.boxes()) {
                step.fences.visitCrossable(box, fence -> {
                    if (mayBeCrossed.test(fence.id())
                            && fence.rules().appliesTo(step.assetId, step.tags())
                            && isClearlyOutside(ping, fence)
                            && isClearlyOutside(start, fence)
                            && between.stream().noneMatch(fix -> Accuracy.counts(fix, fence))
                            && path.reachesEnterMargin(
                                    fence.shape(), fence.rules().enterMarginMeters())) {
                        crossings.put(fence.id(), new Crossing(fence, start));
                    }
                });
            }
        }
        return crossings.values();
    }

    private static boolean isRecent(Ping start, Ping ping) {
        return ping.timeMillis() - start.timeMillis() <= MAX_GAP_MILLIS;
    }

    private static boolean isClearlyOutside(Ping fix, Fence fence) {
        return !fence.shape().contains(fix.lon(), fix.lat()) && Accuracy.counts(fix, fence);
    }
}
