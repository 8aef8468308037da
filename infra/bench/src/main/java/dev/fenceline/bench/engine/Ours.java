package dev.fenceline.bench.engine;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceSet;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Step;
import dev.fenceline.engine.Transition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The engine, driven through its public API with a map of states. */
final class Ours implements Contender {
    private static final int PASSES_TO_SETTLE = 150;
    private static final long MAX_SETTLE_NANOS = 15_000_000_000L;

    private final Judge judge = new Judge(Judge.DEFAULT_ASSET_TTL_MILLIS);
    private final Map<String, Asset> assets = new HashMap<>();
    private final List<Fence> loaded;
    FenceSet fences;

    private static final class Asset {
        AssetState state = AssetState.NEW;
    }

    Ours(List<Fence> fences) {
        this.loaded = fences;
        this.fences = FenceSet.of(fences);
    }

    static List<Fence> fencesOf(List<Workload.Area> areas) {
        return areas.stream()
                .map(area -> new Fence(area.id(), area.toShape(), area.rules()))
                .toList();
    }

    @Override
    public void forgetAssets() {
        assets.clear();
    }

    @Override
    public void reloadStates() {
        assets.values().forEach(asset -> asset.state = AssetState.fromBytes(asset.state.toBytes()));
    }

    @Override
    public void forgetPlaces() {
        fences = FenceSet.of(loaded);
    }

    /** Cells split after a number of visits, so one pass is not enough. */
    @Override
    public Contender settle(List<Workload.Fix> fixes) {
        long start = System.nanoTime();
        for (int pass = 0; pass < PASSES_TO_SETTLE && System.nanoTime() - start < MAX_SETTLE_NANOS; pass++) {
            countEvents(fixes);
        }
        return this;
    }

    @Override
    public void run(List<Workload.Fix> fixes, Consumer<Object> events) {
        for (Workload.Fix fix : fixes) {
            Asset asset = assets.computeIfAbsent(fix.assetId(), id -> new Asset());
            Step step = judge.ping(fix.assetId(), asset.state, fix.ping(), fences);
            asset.state = step.state();
            List<Transition> transitions = step.transitions();
            for (int i = 0; i < transitions.size(); i++) {
                events.accept(transitions.get(i));
            }
        }
    }
}
