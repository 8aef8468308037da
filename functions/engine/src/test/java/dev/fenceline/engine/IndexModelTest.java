package dev.fenceline.engine;

import static dev.fenceline.engine.Site.HOME;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.index.NearFences;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

class IndexModelTest {
    /** Edits are many enough to rebuild the tree, and the memory is sometimes small enough to drop the cells. */
    @Property(tries = 120, seed = "7", shrinking = ShrinkingMode.OFF)
    void theIndexAgreesWithAskingEveryShape(@ForAll Random random) {
        Site site = random.nextInt(10) == 0 ? new Site(0, -90) : Site.random(random);
        double size = Math.pow(10, random.nextDouble(2, 4));
        FenceSet set = new FenceSet(random.nextBoolean() ? 20_000 : FenceSet.DEFAULT_CELL_BYTES);
        Map<String, Fence> all = new TreeMap<>();
        Site busy = site.within(random, size);
        for (int edit = 0; edit < 100; edit++) {
            String id = "f" + edit;
            if (all.size() > 6) {
                id = List.copyOf(all.keySet()).get(random.nextInt(all.size()));
            }
            if (all.size() > 6 && random.nextInt(4) > 0) {
                all.remove(id);
                set.forget(id);
            } else {
                double enter = new double[] {0, 15, 15, size / 5}[random.nextInt(4)];
                Site centre = site.within(random, size);
                Shape shape = random.nextInt(5) > 0
                        ? centre.shape(random, size)
                        : Site.parts(centre.box(-size, -size, 0, size), centre.box(5, 0, 45, 40));
                all.put(id, new Fence(id, shape, FenceRules.DEFAULTS.withMargins(enter, enter * 5 / 3)));
                set.put(all.get(id));
            }
            for (int i = 0; i < 4; i++) {
                assertAgreement(set, all, site.within(random, 1.5 * size));
                assertAgreement(set, all, busy.within(random, 30));
            }
        }
    }

    @Property(tries = 100, seed = "8", shrinking = ShrinkingMode.OFF)
    void theIndexAgreesRightAtEachThreshold(@ForAll Random random) {
        Site site = Site.random(random);
        double size = Math.pow(10, random.nextDouble(2, 4));
        Fence fence = new Fence("f", site.shape(random, size), FenceRules.DEFAULTS);
        FenceSet set = FenceSet.of(List.of(fence));
        for (double threshold :
                new double[] {fence.shape().shrunkEnterMarginMeters(15).orElse(15), 0, -25}) {
            double angle = random.nextDouble(2 * Math.PI);
            double near = size * random.nextDouble(0.4);
            double far = 2 * size;
            for (int i = 0; i < 45; i++) {
                double meters = (near + far) / 2;
                LonLat point = site.at(meters * Math.cos(angle), meters * Math.sin(angle));
                assertAgreement(set, Map.of("f", fence), new Site(point.lon(), point.lat()));
                boolean deeper = fence.shape().depthMeters(point.lon(), point.lat(), 30) > threshold;
                near = deeper ? meters : near;
                far = deeper ? far : meters;
            }
        }
    }

    @Property(tries = 150, seed = "10", shrinking = ShrinkingMode.OFF)
    void theIndexAgreesAllOverCellsThatTrafficHasSplit(@ForAll Random random) {
        Site site = random.nextInt(10) == 0 ? new Site(0, random.nextBoolean() ? 90 : -90) : Site.random(random);
        double size = Math.pow(10, random.nextDouble(1.5, 3));
        Map<String, Fence> all = new TreeMap<>();
        for (String id : List.of("a", "b", "c")) {
            all.put(id, new Fence(id, site.within(random, size).shape(random, size), FenceRules.DEFAULTS));
        }
        FenceSet set = FenceSet.of(all.values());
        for (int i = 0; i < 20_000; i++) {
            Site point = site.within(random, size);
            set.index().near(point.lon(), point.lat());
            if (i % 100 == 0) {
                assertAgreement(set, all, point);
            }
        }
        assertAgreement(set, all, site);

        set.forget("a");
        for (int i = 0; i < 2_000; i++) {
            Site point = site.within(random, size);
            NearFences near = set.index().near(point.lon(), point.lat());
            assertThat(IntStream.range(0, near.size()).mapToObj(near::fenceId)).doesNotContain("a");
        }
    }

    @Test
    void cellsKeepWithinTheirMemory() {
        Random random = new Random(9);
        FenceSet set = new FenceSet(50_000);
        for (int i = 0; i < 200; i++) {
            set.put(new Fence("f" + i, HOME.within(random, 5000).shape(random, 500), FenceRules.DEFAULTS));
        }
        long most = 0;
        for (int i = 0; i < 5000; i++) {
            Site point = HOME.within(random, 5000);
            set.index().near(point.lon(), point.lat());
            most = Math.max(most, set.cellBytes());
        }
        assertThat(most).isBetween(50_000L, 60_000L);
    }

    private static void assertAgreement(FenceSet set, Map<String, Fence> all, Site point) {
        double lon = point.lon();
        double lat = point.lat();
        List<String> expected = new ArrayList<>();
        for (Fence fence : all.values()) {
            if (!fence.shape().isOutsideBy(lon, lat, fence.rules().exitMarginMeters())) {
                expected.add(fence.id()
                        + (fence.shape().contains(lon, lat) ? " in" : " out")
                        + (fence.shape()
                                        .reachesEnterMargin(
                                                lon, lat, fence.rules().enterMarginMeters())
                                ? " deep"
                                : ""));
            }
        }
        List<String> found = new ArrayList<>();
        // Enough visits that a few questions about one place split its cell.
        for (int visit = 0; visit < 60; visit++) {
            set.index().near(lon, lat);
        }
        NearFences near = set.index().near(lon, lat);
        for (int index = 0; index < near.size(); index++) {
            if (!near.passesExitMargin(index)) {
                found.add(near.fenceId(index)
                        + (near.contains(index) ? " in" : " out")
                        + (near.reachesEnterMargin(index) ? " deep" : ""));
            }
        }
        assertThat(found).as("at %s", point).isEqualTo(expected);
    }
}
