package dev.fenceline.bench.journeys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.bench.load.Figures;
import dev.fenceline.engine.Approach;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Shape;
import dev.fenceline.engine.geometry.Distances;
import dev.fenceline.engine.state.Pace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * How many arrivals are told 2.5 to 10 minutes ahead when five are asked for. Each order is 25 minutes of one vehicle, and
 * is due where those end, over 3 km away. The map is scaled to change the pace.
 */
final class Arrivals {
    private static final long ORDER_MILLIS = 25 * 60_000;
    private static final double MIN_ORDER_METERS = 3_000;
    private static final long MAX_GAP_MILLIS = 300_000;
    private static final double DOOR_RADIUS_METERS = 100;

    /** @param heldOut whether these are the vehicles that the estimate's constants were not fitted to */
    record Result(
            String benchmark, double scale, boolean heldOut, int orders, double inTime, double early, double late) {}

    private Arrivals() {}

    static void report(Map<String, List<Ping>> tracks) {
        for (double scale : new double[] {0.25, 1, 3}) {
            for (boolean heldOut : new boolean[] {false, true}) {
                List<Long> leads = tracks.entrySet().stream()
                        .filter(track -> isHeldOut(track.getKey()) == heldOut)
                        .flatMap(track -> orders(track.getValue()).stream())
                        .map(order -> leadSeconds(scaled(order, scale)))
                        .toList();
                Figures.print(new Result(
                        "arrivals",
                        scale,
                        heldOut,
                        leads.size(),
                        share(leads, 150, 600),
                        share(leads, 601, Long.MAX_VALUE),
                        share(leads, 0, 149)));
            }
        }
    }

    private static boolean isHeldOut(String assetId) {
        var checksum = new CRC32();
        checksum.update(assetId.getBytes(UTF_8));
        return checksum.getValue() % 2 == 1;
    }

    private static List<List<Ping>> orders(List<Ping> track) {
        List<List<Ping>> orders = new ArrayList<>();
        int first = 0;
        boolean hasGap = false;
        for (int last = 1; last < track.size(); last++) {
            Ping fix = track.get(last);
            hasGap |= last > first && fix.timeMillis() - track.get(last - 1).timeMillis() > MAX_GAP_MILLIS;
            if (fix.timeMillis() - track.get(first).timeMillis() >= ORDER_MILLIS) {
                if (!hasGap && Distances.meters(track.get(first), fix) > MIN_ORDER_METERS) {
                    orders.add(track.subList(first, last + 1));
                }
                first = last + 1;
                hasGap = false;
            }
        }
        return orders;
    }

    private static List<Ping> scaled(List<Ping> order, double scale) {
        Ping end = order.get(order.size() - 1);
        return order.stream()
                .map(fix -> new Ping(
                        end.lon() + scale * (fix.lon() - end.lon()),
                        end.lat() + scale * (fix.lat() - end.lat()),
                        fix.timeMillis(),
                        0))
                .toList();
    }

    /** From the first approach to the enter, or 0 if none came before it. */
    private static long leadSeconds(List<Ping> order) {
        Ping end = order.get(order.size() - 1);
        Shape door = Shape.circle(new LonLat(end.lon(), end.lat()), DOOR_RADIUS_METERS);
        Pace pace = Pace.startingAt(order.get(0));
        Ping told = null;
        for (Ping fix : order) {
            if (door.reachesEnterMargin(fix.lon(), fix.lat(), FenceRules.DEFAULTS.enterMarginMeters())) {
                return told == null ? 0 : (fix.timeMillis() - told.timeMillis()) / 1000;
            }
            told = told == null && Approach.shownBy(fix, pace, door, 300).isPresent() ? fix : told;
            pace = pace.after(fix);
        }
        throw new IllegalStateException("An order never arrived.");
    }

    private static double share(List<Long> leads, long least, long most) {
        return Figures.round((double) leads.stream()
                        .filter(lead -> lead >= least && lead <= most)
                        .count()
                / leads.size());
    }
}
