package dev.fenceline.bench.engine;

import dev.fenceline.bench.engine.Contender.Kind;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Pings a second under JMH. The things compared take turns, each in a new JVM, and the median round counts. */
record Rates(DataFiles files, boolean quick) {
    /** The collector that Lambda uses, which also keeps all the work on one thread, and a heap of 1 GB. */
    private static final List<String> JVM_OPTIONS = List.of("-XX:+UseSerialGC", "-Xms1g", "-Xmx1g");

    record Comparison(String workload, long ours, long baseline, double ratio) {}

    record FarCross(String measure, long pingsPerSecondWith, long pingsPerSecondWithout, double timeRatio) {}

    record Scale(String measure, long pingsPerSecondWith2500, long pingsPerSecondWith250000, double timeRatio) {}

    Comparison againstBaseline(Workloads workload) throws RunnerException {
        double[] rates = interleave(workload, Kind.OURS, workload, Kind.BASELINE);
        return new Comparison(
                workload.label(), Math.round(rates[0]), Math.round(rates[1]), Figures.ratio(rates[0], rates[1]));
    }

    FarCross withFarCross() throws RunnerException {
        double[] rates = interleave(Workloads.AUSTIN_FAR_CROSS, Kind.OURS, Workloads.AUSTIN, Kind.OURS);
        return new FarCross("far_cross", Math.round(rates[0]), Math.round(rates[1]), Figures.ratio(rates[1], rates[0]));
    }

    Scale acrossScale() throws RunnerException {
        double[] rates = interleave(Workloads.FEW, Kind.OURS, Workloads.MANY, Kind.OURS);
        return new Scale("scale", Math.round(rates[0]), Math.round(rates[1]), Figures.ratio(rates[0], rates[1]));
    }

    private double[] interleave(Workloads one, Kind oneKind, Workloads other, Kind otherKind) throws RunnerException {
        double onePings = pingsPerSlice(one);
        double otherPings = one == other ? onePings : pingsPerSlice(other);
        double[][] rates = new double[2][quick ? 2 : 5];
        for (int round = 0; round < rates[0].length; round++) {
            rates[0][round] = onePings * slicesPerSecond(one, oneKind);
            rates[1][round] = otherPings * slicesPerSecond(other, otherKind);
            System.err.printf(
                    "%s, round %d: %,.0f and %,.0f pings a second%n",
                    one.label(), round + 1, rates[0][round], rates[1][round]);
        }
        return new double[] {Figures.median(rates[0]), Figures.median(rates[1])};
    }

    /** Austin's passes take turns between the halves of its fleet, and an even number of them is timed. */
    private double pingsPerSlice(Workloads workload) {
        double pings = workload.load(files).fixes().size();
        return pings / (workload.hasRealPings() ? 2 : 1) / PassBenchmark.SLICES_PER_PASS;
    }

    private double slicesPerSecond(Workloads workload, Kind kind) throws RunnerException {
        int passes = (workload.hasRealPings() ? 8 : kind == Kind.OURS ? 2 : 1) * (quick ? 1 : 2);
        int slices = passes * PassBenchmark.SLICES_PER_PASS;
        return 1
                / new Runner(new OptionsBuilder()
                                .include(PassBenchmark.class.getName())
                                .param("workload", workload.name())
                                .param("kind", kind.name())
                                .param("cityFences", files.cityFences().toString())
                                .param("cityPings", files.cityPings().toString())
                                .param("countries", files.countries().toString())
                                .mode(Mode.SingleShotTime)
                                .timeUnit(TimeUnit.SECONDS)
                                .forks(1)
                                .jvmArgs(JVM_OPTIONS.toArray(String[]::new))
                                .warmupIterations(slices)
                                .measurementIterations(slices)
                                .shouldFailOnError(true)
                                .verbosity(VerboseMode.SILENT)
                                .build())
                        .runSingle()
                        .getPrimaryResult()
                        .getScore();
    }
}
