package dev.fenceline.bench.engine;

import dev.fenceline.bench.engine.Workload.Fix;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/**
 * Passes over fixes that the index has never seen. One operation is one slice of a pass, and every state is read back
 * from its bytes before each slice, outside the timing.
 */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class PassBenchmark {
    static final int SLICES_PER_PASS = 10;

    @Param("AUSTIN")
    public String workload;

    @Param("OURS")
    public String kind;

    @Param("")
    public String cityFences;

    @Param("")
    public String cityPings;

    @Param("")
    public String countries;

    private final Deque<List<Fix>> slices = new ArrayDeque<>();
    private Workloads source;
    private Workload loaded;
    private Contender contender;
    private List<Fix> slice;
    private int passes;

    @Setup
    public void load() {
        source = Workloads.valueOf(workload);
        loaded = source.load(new DataFiles(Path.of(cityFences), Path.of(cityPings), Path.of(countries)));
        contender = Contender.Kind.valueOf(kind).load(loaded.areas());
    }

    @Setup(Level.Iteration)
    public void prepareSlice() {
        if (slices.isEmpty()) {
            List<Fix> fixes = nextPass();
            for (int i = 0; i < SLICES_PER_PASS; i++) {
                slices.add(fixes.subList(i * fixes.size() / SLICES_PER_PASS, (i + 1) * fixes.size() / SLICES_PER_PASS));
            }
            contender.forgetAssets();
            // Or the first collection in a timed slice would copy the pass's input.
            System.gc();
        }
        slice = slices.remove();
        contender.reloadStates();
    }

    @Benchmark
    public void judgeSlice(Blackhole events) {
        contender.run(slice, events::consume);
    }

    /** Real pings cannot be drawn anew, so each pass starts a new index, and the fleet's halves change places. */
    private List<Fix> nextPass() {
        passes++;
        int earlierPasses = Contender.Kind.valueOf(kind).earlierPasses;

        if (!source.hasRealPings()) {
            for (int pass = 1; passes == 1 && pass <= earlierPasses; pass++) {
                contender.countEvents(source.walks(loaded.areas(), -pass));
            }

            return source.walks(loaded.areas(), passes);
        }
        contender.forgetPlaces();
        List<Fix> others = loaded.halfOfTheFleet(passes % 2);
        for (int pass = 0; pass < earlierPasses; pass++) {
            contender.countEvents(others);
        }
        return loaded.halfOfTheFleet(1 - passes % 2);
    }
}
