package dev.fenceline.bench.pipeline;

import static dev.fenceline.bench.load.Figures.round;

import dev.fenceline.bench.load.Load;

/**
 * The time per ping of one rig, in two ways.
 *
 * @param history the events stored when it was measured
 * @param flatOutMicros wall time, at full speed
 * @param steadyCpuMicros the server's CPU time at 10,000 pings a second, where batches are small
 */
record Scaling(long history, double flatOutMicros, double steadyCpuMicros) {
    private static final int STEADY_PINGS_PER_SECOND = 10_000;

    record Result(String benchmark, Scaling base, Scaling scaled, double flatOutRatio, double steadyCpuRatio) {}

    static Scaling of(Rig rig) throws InterruptedException {
        long history = rig.history();
        Load.Outcome flatOut = rig.atFullSpeed();
        Load.Outcome steady = rig.atRate(STEADY_PINGS_PER_SECOND);
        return new Scaling(history, round(1e6 * flatOut.seconds() / flatOut.pings()), steady.cpuMicrosPerPing());
    }

    Result against(Scaling base, String benchmark) {
        return new Result(
                benchmark,
                base,
                this,
                round(flatOutMicros / base.flatOutMicros),
                round(steadyCpuMicros / base.steadyCpuMicros));
    }
}
