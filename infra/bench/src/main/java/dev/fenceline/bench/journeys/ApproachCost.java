package dev.fenceline.bench.journeys;

import dev.fenceline.bench.load.Figures;
import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.FenceSet;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Shape;
import dev.fenceline.formats.fence.FenceDraft;
import java.lang.management.ManagementFactory;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What {@code approach_seconds} costs the assets that it names, and those that it does not. There is one order for each
 * asset, where its track ends. Each ping is judged from a state that was stored, and the next state is stored.
 */
final class ApproachCost {
    private static final int ROUNDS = 15;

    private enum Orders {
        WITHOUT_THE_RULE,
        FOR_OTHER_ASSETS,
        FOR_THESE_ASSETS
    }

    /** The ratios are to the same orders without the rule, and each processor time is the best of the rounds. */
    record Result(String benchmark, String orders, double timeRatio, double bytesRatio, double bytesPerState) {}

    private record Pass(long nanos, double bytesPerState) {}

    private ApproachCost() {}

    static void report(Map<String, List<Ping>> tracks, List<FenceDraft> sites) {
        Map<Orders, FenceSet> fences = new EnumMap<>(Orders.class);
        Map<Orders, Pass> best = new EnumMap<>(Orders.class);
        for (int round = 0; round < ROUNDS; round++) {
            for (Orders orders : Orders.values()) {
                Pass pass = judge(tracks, fences.computeIfAbsent(orders, kind -> fences(kind, tracks, sites)));
                best.merge(orders, pass, (one, other) -> one.nanos < other.nanos ? one : other);
            }
        }
        Pass plain = best.values().iterator().next();
        best.forEach((orders, pass) -> Figures.print(new Result(
                "approach_cost",
                orders.name(),
                Figures.round((double) pass.nanos / plain.nanos),
                Figures.round(pass.bytesPerState / plain.bytesPerState),
                Figures.round(pass.bytesPerState))));
    }

    private static FenceSet fences(Orders orders, Map<String, List<Ping>> tracks, List<FenceDraft> sites) {
        var fences = new FenceSet();
        sites.forEach(site -> fences.put(new Fence(site.id(), site.shape(), site.rules())));
        tracks.forEach((assetId, track) -> {
            Ping end = track.get(track.size() - 1);
            FenceRules rules = FenceRules.DEFAULTS
                    .withAssets(Set.of(orders == Orders.FOR_THESE_ASSETS ? assetId : "other-" + assetId))
                    .withApproachMillis(orders == Orders.WITHOUT_THE_RULE ? 0 : 300_000);
            fences.put(new Fence("order-" + assetId, Shape.circle(new LonLat(end.lon(), end.lat()), 100), rules));
        });
        return fences;
    }

    private static long processorNanos() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    private static Pass judge(Map<String, List<Ping>> tracks, FenceSet fences) {
        var judge = new Judge(Judge.DEFAULT_ASSET_TTL_MILLIS);
        long bytes = 0;
        long pings = 0;
        long startNanos = processorNanos();
        for (Map.Entry<String, List<Ping>> track : tracks.entrySet()) {
            byte[] stored = AssetState.NEW.toBytes();
            for (Ping ping : track.getValue()) {
                stored = judge.ping(track.getKey(), AssetState.fromBytes(stored), ping, fences)
                        .state()
                        .toBytes();
                bytes += stored.length;
                pings++;
            }
        }
        return new Pass(processorNanos() - startNanos, (double) bytes / pings);
    }
}
