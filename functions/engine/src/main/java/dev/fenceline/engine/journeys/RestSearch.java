package dev.fenceline.engine.journeys;

import dev.fenceline.engine.Ping;
import dev.fenceline.engine.journeys.Lookahead.Fix;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tries whether a rest begins at one fix, the <i>anchor</i>. The answer depends on no earlier fix.
 *
 * <p>The fixes must keep near the anchor for the least time of a rest. From then on they must keep near their own mean
 * instead, since the anchor is often still on the way in. At last, the way in and the way out are given to the trips.
 */
final class RestSearch {
    /**
     * @param wayIn the fixes from the anchor to the rest's first
     * @param last the number of the rest's last fix
     */
    record Found(List<Ping> wayIn, Stretch.Rest rest, int last) {}

    private static final double RADIUS_METERS = 100;

    /** A fix that is beyond the radius by no more than this, or than its accuracy, is doubtful. Any farther one is away. */
    private static final double MIN_DOUBT_METERS = 50;

    private static final long STRAY_RETURNS_WITHIN_MILLIS = 120_000;
    private static final int MAX_FIXES_OUTSIDE_AT_FIRST = 3;
    private static final int MAX_FIXES_OUTSIDE_AT_REST = 120;

    /** The way in ends this near to the place, or where it gets slower than the least pace. So does the way out begin. */
    private static final double ARRIVED_METERS = 25;

    private static final double MIN_WAY_METERS_PER_MILLI = 0.0005;
    private static final long MAX_WAY_MILLIS = 150_000;

    private final Lookahead fixes;
    private final int anchor;
    private final long startMillis;
    private final long minMillis;
    private Spot center;
    private boolean hasLasted;
    private int last;

    /** The sum of the places within the radius, each weighted by the time around it. */
    private Spot weightedPlaces = Spot.ZERO;

    private RestSearch(Lookahead fixes, int anchor, long minMillis) {
        this.fixes = fixes;
        this.anchor = anchor;
        this.minMillis = minMillis;
        startMillis = fixes.get(anchor).timeMillis();
        center = fixes.get(anchor).spot();
        last = anchor;
    }

    /** If it finds a rest, it may forget all fixes but that rest's last two and those after them. */
    static @Nullable Found at(Lookahead fixes, int anchor, long minMillis) {
        return new RestSearch(fixes, anchor, minMillis).run();
    }

    /**
     * Whether no search can find both fixes anything but away. A search's two centres are at most a radius apart, and
     * each keeps what is within a radius and the doubt of it.
     */
    static boolean areNeverInOneRest(Fix a, Fix b) {
        return a.spot().metersTo(b.spot()) > 3 * RADIUS_METERS + doubtMeters(a) + doubtMeters(b);
    }

    private @Nullable Found run() {
        while (!hasLasted) {
            if (!extend()) {
                return null;
            }
        }
        center = place();
        List<Fix> head = IntStream.rangeClosed(anchor, last)
                .mapToObj(fixes::get)
                .takeWhile(fix -> fix.timeMillis() - startMillis <= MAX_WAY_MILLIS)
                .toList();
        int tailStart = anchor;
        do {
            while (fixes.get(last).timeMillis() - fixes.get(tailStart).timeMillis() > MAX_WAY_MILLIS) {
                tailStart++;
            }
            if (fixes.get(last).timeMillis() - startMillis >= minMillis + 2 * MAX_WAY_MILLIS) {
                fixes.forgetBefore(tailStart - 1);
            }
        } while (extend());
        return withoutWays(head, tailStart);
    }

    /** Takes in the next fix within the radius and those before it, unless the asset has left. */
    private boolean extend() {
        int maxOutside = hasLasted ? MAX_FIXES_OUTSIDE_AT_REST : MAX_FIXES_OUTSIDE_AT_FIRST;
        Fix away = null;
        for (int next = last + 1; next <= last + 1 + maxOutside; next++) {
            Fix fix = fixes.find(next);
            if (fix == null) {
                // Doubtful fixes at the end of the track do not show that the asset left.
                return hasLasted && away == null && next - 1 > last && take(next - 1, place());
            }
            if (away != null && fix.timeMillis() - away.timeMillis() > STRAY_RETURNS_WITHIN_MILLIS) {
                return false;
            }
            double meters = fix.spot().metersTo(center);
            if (meters <= RADIUS_METERS) {
                return take(next, fix.spot());
            }
            if (meters > RADIUS_METERS + doubtMeters(fix)) {
                if (away != null) {
                    return false;
                }
                away = fix;
            }
        }
        return false;
    }

    private boolean take(int number, Spot spot) {
        Fix before = fixes.get(last);
        long timeMillis = fixes.get(number).timeMillis();
        double halfMillis = (timeMillis - before.timeMillis()) / 2.0;
        weightedPlaces = weightedPlaces.plus(before.spot(), halfMillis).plus(spot, halfMillis);
        last = number;
        hasLasted = timeMillis - startMillis >= minMillis;
        return true;
    }

    private Spot place() {
        return weightedPlaces.dividedBy((double) (fixes.get(last).timeMillis() - startMillis));
    }

    /** Nothing is taken off at an end of the track, where drift would make a trip of its own. */
    private @Nullable Found withoutWays(List<Fix> head, int tailStart) {
        Spot place = place();
        List<Fix> tailBackwards = IntStream.rangeClosed(0, last - tailStart)
                .mapToObj(back -> fixes.get(last - back))
                .toList();
        int first = anchor == 0 ? 0 : legsOfWay(head, place);
        int end = fixes.find(last + 1) == null ? last : last - legsOfWay(tailBackwards, place);
        var rest = new Stretch.Rest(head.get(first).ping(), fixes.get(end).ping(), place.toLonLat());
        return rest.to().timeMillis() - rest.from().timeMillis() < minMillis
                ? null
                : new Found(head.subList(0, first + 1).stream().map(Fix::ping).toList(), rest, end);
    }

    /** How many legs from one end of the rest gain the most ground on its place, beyond what the least pace would. */
    private static int legsOfWay(List<Fix> fromEnd, Spot place) {
        int best = 0;
        double leastMeters = Double.POSITIVE_INFINITY;
        for (int legs = 0; legs < fromEnd.size(); legs++) {
            Fix fix = fromEnd.get(legs);
            double meters = Math.max(ARRIVED_METERS, fix.spot().metersTo(place))
                    + MIN_WAY_METERS_PER_MILLI
                            * Math.abs(fix.timeMillis() - fromEnd.get(0).timeMillis());
            if (meters < leastMeters) {
                best = legs;
                leastMeters = meters;
            }
        }
        return best;
    }

    private static double doubtMeters(Fix fix) {
        return Math.max(MIN_DOUBT_METERS, fix.ping().accuracyMeters());
    }
}
