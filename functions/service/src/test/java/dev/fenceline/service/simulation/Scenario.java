package dev.fenceline.service.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.MemoryBackend;
import dev.fenceline.service.testing.Samples;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** What devices and users do in one run. It depends on the seed alone, so a run without faults can repeat it. */
final class Scenario {
    /** With no track, events do not depend on when ticks come, so a run can be compared with one without faults. */
    static final Settings SETTINGS = Settings.DEFAULTS
            .withAssetTtl(Duration.ofMinutes(30))
            .withTrackRetention(Duration.ZERO)
            .withMaxSpeedKph(0);

    static final byte[] POISON = "not a record of any kind".getBytes(UTF_8);
    static final List<String> ASSETS = List.of("a", "b", "c");
    static final int PLOTS = 4;

    private static final List<String> RULES = List.of(
            "",
            "'consumers':['ops']",
            "'debounce_seconds':30,'consumers':['ops']",
            "'dwell_seconds':120",
            "'detect_cross':true",
            "'debounce_seconds':45,'dwell_seconds':60");
    private static final int[] GAP_SECONDS = {1, 5, 20, 20, 40, 40, 90, 90, 400, 2000};

    /** The plot of each fence that should exist. */
    final Map<String, Integer> fences = new TreeMap<>();

    final Set<String> everDeleted = new HashSet<>();
    /** The times of each asset's pings that were answered with 202. */
    final Map<String, TreeSet<Long>> acceptedMillis = new TreeMap<>();

    boolean poisoned;

    private final Deployment deployment;
    private final Random script;
    private final Chaos chaos;
    private final boolean withEdits;
    private final Set<String> beingEdited = new HashSet<>();

    Scenario(long seed, boolean withEdits, Chaos chaos, Deployment deployment) {
        // Neighbouring seeds give java.util.Random nearly the same first numbers.
        this.script = new Random(seed * 0x9E3779B97F4A7C15L);
        this.chaos = chaos;
        this.withEdits = withEdits;
        this.deployment = deployment;
    }

    void play(int steps) {
        Subscribers.subscribe(deployment, Subscribers.ALL);
        // Now and then, enough fences on one plot that a ping needs several writes.
        int crowd = script.nextInt(40) == 0 ? 103 : 0;
        IntStream.range(0, PLOTS + 1 + crowd).forEach(i -> fences.put("f" + i, i < PLOTS ? i : 1));
        deployment.request(
                "POST",
                "/fences",
                Samples.collection(fences.entrySet().stream()
                        .map(each -> Samples.fence(each.getKey(), each.getValue(), pick(script, RULES)))));
        chaos.rival = this::race;
        for (int step = 0; step < steps; step++) {
            int gapSeconds = GAP_SECONDS[script.nextInt(GAP_SECONDS.length)];
            deployment.advance(Duration.ofSeconds(gapSeconds));
            report(gapSeconds * 1000L);
            if (script.nextInt(15) == 0) {
                deployment.request("DELETE", "/assets/" + pick(script, ASSETS), "");
            }
            if (withEdits && script.nextInt(3) == 0) {
                edit(script);
            }
            poison();
            work();
        }
    }

    /** Each request ends with a ping at the present, so every asset's clock is the wall clock, whenever ticks come. */
    private void report(long gapMillis) {
        long nowMillis = deployment.nowMillis();
        List<String> pings = new ArrayList<>();
        Map<String, List<Long>> times = new TreeMap<>();
        for (String asset : ASSETS) {
            TreeSet<Long> earlier = acceptedMillis.get(asset);
            times.put(
                    asset,
                    switch (script.nextInt(8)) {
                        case 0, 1 -> List.of();
                        case 2 -> List.of(nowMillis, nowMillis - gapMillis / 2);
                        case 3 -> List.of(nowMillis, nowMillis);
                        case 4 -> earlier == null ? List.of() : List.of(earlier.last() - 1);
                        default -> List.of(nowMillis);
                    });
            times.get(asset).forEach(time -> pings.add(Samples.ping(asset, script.nextInt(PLOTS + 1), time)));
        }
        for (int sends = script.nextInt(6) == 0 ? 2 : 1; sends > 0 && !pings.isEmpty(); sends--) {
            assertThat(deployment
                            .request("POST", "/locations", Samples.updates(pings.toArray(String[]::new)))
                            .json()
                            .path("accepted")
                            .asInt())
                    .isEqualTo(pings.size());
        }
        times.forEach((asset, list) -> list.forEach(time ->
                acceptedMillis.computeIfAbsent(asset, key -> new TreeSet<>()).add(time)));
    }

    private void edit(Random random) {
        String id = "f" + random.nextInt(PLOTS + 2);
        if (!beingEdited.add(id)) {
            return;
        }
        if (random.nextInt(3) == 0) {
            everDeleted.add(id);
            deployment.request("DELETE", "/fences/" + id, "");
            fences.remove(id);
        } else {
            int plot = random.nextInt(PLOTS);
            assertThat(deployment
                            .request("PUT", "/fences/" + id, Samples.fence(id, plot, pick(random, RULES)))
                            .status())
                    .isEqualTo(200);
            fences.put(id, plot);
        }
        beingEdited.remove(id);
    }

    private void poison() {
        if (deployment instanceof Cluster cluster && chaos.strikes(Fault.POISON_RECORD, 2)) {
            poisoned = true;
            var key = new AssetKey("nobody", "nothing");
            MemoryBackend memory = cluster.memory;
            memory.stream.append(List.of(new RecordStream.Entry(key, POISON)));
            memory.assets.write(List.of(new AssetStore.Write(
                    new AssetStore.Item(
                            key, memory.assets.version(key) + 1, POISON, AssetStore.NEVER, AssetStore.NEVER),
                    POISON)));
            memory.queue.enqueue(
                    List.of(new DeliveryQueue.Message("lane", "group", "poison", new String(POISON, UTF_8))));
        }
    }

    /** Each stage runs only now and then, so that backlogs form. */
    private void work() {
        for (Runnable stage : List.<Runnable>of(
                deployment::sweep, deployment::evaluate, deployment::dispatch, () -> deployment.send(15))) {
            if (chaos.random.nextInt(3) > 0) {
                stage.run();
            }
        }
    }

    private void race() {
        if (!deployment.hasIdleProcess()) {
            return;
        }
        int rival = chaos.random.nextInt(withEdits ? 6 : 4);
        chaos.count(rival < 4 ? Fault.RACING_WORKER : Fault.RACING_EDIT);
        switch (rival) {
            case 0, 1 -> deployment.evaluate();
            case 2 -> deployment.dispatch();
            case 3 -> deployment.send(3);
            default -> edit(chaos.random);
        }
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
