package dev.fenceline.engine.journeys;

import dev.fenceline.engine.Ping;
import dev.fenceline.engine.journeys.Lookahead.Fix;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Divides a track into rests and the legs between them. Each fix in turn is tried as the anchor of a rest, and after a
 * rest the turn passes to the fix that follows it. Whose turn it is is all that one try hands to the next.
 */
final class Stretches {
    /** A stay this long adds no distance, even where stops are asked to be longer. */
    private static final long ALWAYS_A_REST_MILLIS = 300_000;

    private final Lookahead fixes;
    private final long minRestMillis;
    private final Deque<Stretch> found = new ArrayDeque<>();
    private int anchor;
    private @Nullable Ping reached;

    /** Reads a track from its first fix, unless {@link #skipUntilSure} is called. */
    Stretches(Iterator<Ping> fixes, long stopMillis) {
        this.fixes = new Lookahead(fixes);
        minRestMillis = Math.min(stopMillis, ALWAYS_A_REST_MILLIS);
    }

    /**
     * For a reading that begins within a track: skips to a fix from which on it finds what a reading of the whole track
     * would. Returns false, and is of no more use, if it cannot show that of any fix before a time.
     *
     * <p>Take two consecutive fixes, and a later two that are never in one rest with either of them. Two fixes in a row
     * that are away end a search, so any rest that is anchored at or before the earlier pair ends before the later. If no
     * rest is anchored between the pairs, the turn therefore comes to the later pair, wherever the reading began.
     */
    boolean skipUntilSure(long beforeMillis) {
        fixes.setHorizon(beforeMillis);
        List<Fix> earlier = null;
        for (anchor = 2; fixes.find(anchor + 1) != null && !fixes.hasMetHorizon(); ) {
            if (earlier == null) {
                earlier = pairAt(anchor - 2);
            }
            if (areNeverInOneRest(earlier, pairAt(anchor))) {
                fixes.setHorizon(Long.MAX_VALUE);
                return true;
            }
            RestSearch.Found rest = RestSearch.at(fixes, anchor, minRestMillis);
            if (rest == null) {
                fixes.forgetBefore(anchor++);
            } else {
                anchor = rest.last() + 1;
                earlier = null;
            }
        }
        return false;
    }

    /** Null at the end of the track. */
    @Nullable
    Stretch next() {
        while (found.isEmpty() && fixes.find(anchor) != null) {
            fixes.forgetBefore(anchor);
            RestSearch.Found rest = RestSearch.at(fixes, anchor, minRestMillis);
            if (rest == null) {
                moveTo(fixes.get(anchor++).ping());
            } else {
                rest.wayIn().forEach(this::moveTo);
                found.add(rest.rest());
                reached = rest.rest().to();
                anchor = rest.last() + 1;
            }
        }
        return found.poll();
    }

    private void moveTo(Ping fix) {
        if (reached != null) {
            found.add(new Stretch.Leg(reached, fix));
        }
        reached = fix;
    }

    private List<Fix> pairAt(int first) {
        return List.of(fixes.get(first), fixes.get(first + 1));
    }

    private static boolean areNeverInOneRest(List<Fix> some, List<Fix> others) {
        return some.stream().allMatch(a -> others.stream().allMatch(b -> RestSearch.areNeverInOneRest(a, b)));
    }
}
