package dev.fenceline.bench.pipeline;

import dev.fenceline.bench.load.Trip;
import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceSet;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Stay;
import dev.fenceline.formats.pingfile.PingTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds trips among real pings: two positions of one vehicle, one after the other, with a boundary between them. */
final class Trips {
    /** About 4 m. */
    private static final double WANDER_DEGREES = 4e-5;

    /** Under 1.9 km in all. The load makes trips faster than the vehicles did, and none may count as a jump. */
    private static final double MAX_TRIP_DEGREES = 0.017;

    private final Judge judge = new Judge(Judge.DEFAULT_ASSET_TTL_MILLIS);
    private final FenceSet fences;

    private Trips(FenceSet fences) {
        this.fences = fences;
    }

    static List<Trip> in(List<Fence> fences, PingTable pings) {
        var finder = new Trips(FenceSet.of(fences));
        List<Trip> trips = new ArrayList<>();
        Map<Integer, Ping> previous = new HashMap<>();
        for (int row = 0; row < pings.size(); row++) {
            Ping before = previous.put(pings.assetIndex(row), pings.ping(row));
            if (before != null && isNear(before, pings.ping(row))) {
                finder.between(around(before), around(pings.ping(row))).ifPresent(trips::add);
            }
        }
        return trips;
    }

    private static boolean isNear(Ping a, Ping b) {
        return Math.hypot(a.lon() - b.lon(), a.lat() - b.lat()) < MAX_TRIP_DEGREES;
    }

    /** Empty unless the events are the same wherever the asset has wandered and however it came. */
    private Optional<Trip> between(List<LonLat> here, List<LonLat> there) {
        Set<String> inHere = fencesAfter(here.get(0));
        Set<String> inThere = fencesAfter(there.get(0));
        if (inHere.equals(inThere)) {
            return Optional.empty();
        }
        for (LonLat a : here) {
            for (LonLat b : there) {
                if (!fencesAfter(a).equals(inHere)
                        || !fencesAfter(b).equals(inThere)
                        || !fencesAfter(a, b).equals(inThere)
                        || !fencesAfter(b, a).equals(inHere)) {
                    return Optional.empty();
                }
            }
        }
        long inBoth = inHere.stream().filter(inThere::contains).count();
        return Optional.of(new Trip(here, there, inHere.size(), (int) (inHere.size() + inThere.size() - 2 * inBoth)));
    }

    private Set<String> fencesAfter(LonLat... track) {
        AssetState state = AssetState.NEW;
        long timeMillis = 1_750_000_000_000L;
        for (LonLat place : track) {
            state = judge.ping("probe", state, new Ping(place.lon(), place.lat(), timeMillis++, 0), fences)
                    .state();
        }
        return state.stays().stream().map(Stay::fenceId).collect(Collectors.toSet());
    }

    private static List<LonLat> around(Ping ping) {
        return List.of(moved(ping, 1, 0), moved(ping, -1, 0), moved(ping, 0, 1), moved(ping, 0, -1));
    }

    private static LonLat moved(Ping ping, int east, int north) {
        return new LonLat(
                Math.round(1e6 * (ping.lon() + east * WANDER_DEGREES)) / 1e6,
                Math.round(1e6 * (ping.lat() + north * WANDER_DEGREES)) / 1e6);
    }
}
