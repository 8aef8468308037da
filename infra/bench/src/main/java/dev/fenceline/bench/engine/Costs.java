package dev.fenceline.bench.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.bench.engine.Workload.Fix;
import dev.fenceline.engine.Bounds;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** What the rates leave out: building, memory, the first pass of a new index, and edits. */
record Costs(DataFiles files) {
    private static final int ROUNDS = 5;
    private static final long JIT_WARM_UP_NANOS = 3_000_000_000L;
    private static final int EDITS = 3_000;

    /**
     * @param loadSeconds from geometry in memory until the first ping is judged
     * @param buildSeconds that, and what the first pass over all pings takes longer than a warm one
     * @param megabytes the heap kept when warm, with all that is held of the geometry
     */
    record Side(double loadSeconds, double buildSeconds, double megabytes, long firstPassPingsPerSecond, long events) {}

    /** Validation is what saving a fence costs us, once; it is not repeated when an index is built. */
    record Build(
            String measure,
            String workload,
            Side ours,
            Side baseline,
            double validationSeconds,
            double buildRatio,
            double memoryRatio) {}

    record Edit(
            String measure,
            double loadMillis,
            double medianMillis,
            double meanMillis,
            double worstMillis,
            double meanRatio) {}

    record Heap(String measure, int fences, double loadedMegabytes, double warmMegabytes) {}

    Build build(Workloads source) {
        Workload workload = source.load(files);
        Supplier<List<Fence>> stored = stored(workload);
        List<Baseline.Source> geometry =
                workload.areas().stream().map(Baseline.Source::of).toList();
        Side ours = side(() -> new Ours(stored.get()), workload.fixes());
        Side baseline = side(() -> new Baseline(geometry), workload.fixes());
        double validation = Figures.seconds(() -> Ours.fencesOf(workload.areas()));
        return new Build(
                "build",
                source.label(),
                ours,
                baseline,
                Figures.rounded(validation),
                Figures.ratio(ours.buildSeconds, baseline.buildSeconds),
                Figures.ratio(ours.megabytes, baseline.megabytes));
    }

    private static Side side(Supplier<Contender> load, List<Fix> fixes) {
        for (long start = System.nanoTime(); System.nanoTime() - start < JIT_WARM_UP_NANOS; ) {
            load.get().countEvents(fixes);
        }
        Contender[] latest = new Contender[1];
        double[] loads = new double[ROUNDS];
        double[] firstPasses = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            loads[round] = Figures.seconds(() -> latest[0] = after(load.get(), fixes.subList(0, 1)));
            firstPasses[round] = Figures.seconds(() -> latest[0].countEvents(fixes));
        }
        Contender warm = latest[0].settle(fixes);
        double warmPass = Figures.median(IntStream.range(0, ROUNDS)
                .mapToDouble(round -> Figures.seconds(() -> warm.countEvents(fixes)))
                .toArray());
        double firstPass = Figures.median(firstPasses);
        return new Side(
                Figures.rounded(Figures.median(loads)),
                Figures.rounded(Figures.median(loads) + Math.max(0, firstPass - warmPass)),
                Figures.retainedMegabytes(() -> load.get().settle(fixes)),
                Math.round(fixes.size() / firstPass),
                warm.countEvents(fixes));
    }

    /** Among 100,000 fences, one is moved and a ping inside it is judged. The edits pile up, as in a running service. */
    Edit edit() {
        Random random = new Random(2);
        Workload workload = Workloads.scattered(100_000, random);
        Supplier<List<Fence>> stored = stored(workload);
        List<Fix> first = workload.fixes().subList(0, 1);
        double load = Figures.median(IntStream.range(0, ROUNDS)
                .mapToDouble(round -> Figures.seconds(() -> new Ours(stored.get()).countEvents(first)))
                .toArray());
        List<Fence> fences = stored.get();
        Ours ours = after(new Ours(fences), workload.fixes());
        double[] edits = new double[EDITS];
        for (int i = 0; i < EDITS; i++) {
            Shape shape = fences.get(random.nextInt(fences.size())).shape();
            Fence moved = new Fence(fences.get(random.nextInt(fences.size())).id(), shape, FenceRules.DEFAULTS, i + 1);
            Bounds box = shape.bounds();
            Ping ping = new Ping((box.west() + box.east()) / 2, (box.south() + box.north()) / 2, 1, 0);
            edits[i] = 1000
                    * Figures.seconds(() -> {
                        ours.fences.put(moved);
                        ours.countEvents(List.of(new Fix("probe", ping)));
                    });
        }
        double mean = Arrays.stream(edits).average().orElseThrow();
        return new Edit(
                "edit",
                Figures.rounded(1000 * load),
                Figures.rounded(Figures.median(edits)),
                Figures.rounded(mean),
                Figures.rounded(Arrays.stream(edits).max().orElseThrow()),
                Figures.ratio(mean, 1000 * load));
    }

    Heap heap() {
        Workload workload = Workloads.MANY.load(files);
        Supplier<List<Fence>> stored = stored(workload);
        return new Heap(
                "heap",
                workload.areas().size(),
                Figures.retainedMegabytes(() -> new Ours(stored.get())),
                Figures.retainedMegabytes(() -> new Ours(stored.get()).settle(workload.fixes())));
    }

    /** Fences read anew from their stored form, as the service loads them. */
    private static Supplier<List<Fence>> stored(Workload workload) {
        List<Map.Entry<byte[], byte[]>> rows = workload.areas().stream()
                .map(area -> Map.entry(area.id().getBytes(UTF_8), area.toShape().toBytes()))
                .toList();
        return () -> rows.stream()
                .map(row -> new Fence(
                        new String(row.getKey(), UTF_8), Shape.fromBytes(row.getValue()), FenceRules.DEFAULTS))
                .toList();
    }

    private static <C extends Contender> C after(C contender, List<Fix> fixes) {
        contender.countEvents(fixes);
        return contender;
    }
}
