package dev.fenceline.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.index.FenceLookup;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.locationtech.jts.geom.Envelope;

/** Asking for a reason takes every rule in turn and stops at every fence, so it shows whatever a shortcut misses. */
class OrdinaryPingTest {
    @Property(tries = 60, seed = "23", shrinking = ShrinkingMode.OFF)
    void anAssetThatStaysInMemoryGetsTheSameStepsAsTheLongWayGives(@ForAll Random random) {
        Site site = Site.random(random);
        List<FenceSet> sets = List.of(new FenceSet(), new FenceSet(30_000));
        var judge = new Judge(Judge.DEFAULT_ASSET_TTL_MILLIS);
        AssetState state = AssetState.NEW;
        Site place = site;
        FenceSet fences = sets.get(0);
        int transitions = 0;
        for (FenceSet set : sets) {
            set.put(new Fence(
                    "region", Shape.circle(new LonLat(site.lon(), site.lat()), 300_000), FenceRules.DEFAULTS));
        }
        for (int turn = 0; turn < 1_500; turn++) {
            switch (turn < 10 ? -1 : random.nextInt(150)) {
                case 0, 1, 2 ->
                    fences.put(new Fence(
                            "f" + random.nextInt(6), place.within(random, 500).shape(random, 1_500), rules(random)));
                case 3 -> fences.forget("f" + random.nextInt(6));
                case 4 -> fences = sets.get(random.nextInt(sets.size()));
                case 5 -> state = AssetState.fromBytes(state.toBytes());
                case 6, 7 ->
                    state = state.withProfile(new Profile(Set.of(random.nextBoolean() ? "cold" : "dry"), null, null));
                case 8, 9, 10 -> place = site.within(random, 1_000);
                default -> place = place.within(random, random.nextBoolean() ? 5 : 60);
            }
            var ping = new Ping(
                    place.lon(), place.lat(), Journey.START_MILLIS + 10_000L * turn, random.nextInt(40) == 0 ? 300 : 0);

            Step step = judge.ping("van", state, ping, fences);

            assertThat(step)
                    .isEqualTo(judge.explain("van", state, ping, ping.timeMillis(), fences, "f0")
                            .step());
            state = step.state();
            transitions += step.transitions().size();
        }
        assertThat(transitions).isPositive();
    }

    @Test
    void onlyAPathThatComesNearAFenceIsSearchedForCrosses() {
        Shape yard = Shape.circle(new LonLat(20, 10), 200);
        FenceLookup fences = FenceSet.of(List.of(new Fence("yard", yard, FenceRules.DEFAULTS.withDetectCross(true))))
                .index();

        assertThat(fences.mayHaveCrossable(new Envelope(19.9, 20.1, 10, 10))).isTrue();
        assertThat(fences.mayHaveCrossable(new Envelope(19.9, 20.1, 10.1, 10.1)))
                .isFalse();
    }

    private static FenceRules rules(Random random) {
        return switch (random.nextInt(12)) {
            case 0 -> FenceRules.DEFAULTS.withDebounceMillis(30_000);
            case 1 -> FenceRules.DEFAULTS.withDwellMillis(100_000);
            case 2 -> FenceRules.DEFAULTS.withDetectCross(true);
            case 3 -> FenceRules.DEFAULTS.withSpeedLimitKph(10);
            case 4, 5 -> FenceRules.DEFAULTS.withAssetTags(Set.of("cold"));
            default -> FenceRules.DEFAULTS;
        };
    }
}
