package dev.fenceline.bench.files;

import dev.fenceline.bench.load.Figures;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.formats.fencefile.FenceFile;
import dev.fenceline.formats.fencefile.FenceOptions;
import dev.fenceline.formats.file.Source;
import dev.fenceline.formats.pingfile.PingFile;
import dev.fenceline.formats.pingfile.PingOptions;
import dev.fenceline.formats.value.Json;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.ToIntFunction;

/** Reads a Shapefile and an NMEA log, each at one size and at ten times it, and prints how the CPU time grows. */
public final class Main {
    private static final int ROUNDS = 3;

    record Result(
            String benchmark,
            int records,
            double cpuSeconds,
            int moreRecords,
            double moreCpuSeconds,
            double timeRatio) {}

    private Main() {}

    public static void main(String[] args) {
        report(
                "shapefile",
                5_000,
                SampleFiles::shapefile,
                source -> FenceFile.read(source, FenceOptions.NONE, FenceRules.DEFAULTS)
                        .drafts()
                        .size());
        report(
                "nmea",
                50_000,
                SampleFiles::nmea,
                source -> PingFile.read(source, PingOptions.NONE).pings().size());
    }

    /** Of the whole process, so that the collector's work counts, and other programs' does not. */
    private static long cpuNanos() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }

    /** Each round reads new files. The first only warms the JVM, and of the others the quickest counts. */
    private static void report(
            String name, int records, BiFunction<Integer, Random, Source> files, ToIntFunction<Source> read) {
        var random = new Random(1);
        int[] sizes = {records, 10 * records};
        double[] seconds = {Double.MAX_VALUE, Double.MAX_VALUE};
        for (int round = 0; round <= ROUNDS; round++) {
            for (int i = 0; i < sizes.length; i++) {
                Source file = files.apply(sizes[i], random);
                System.gc();
                long startNanos = cpuNanos();
                if (read.applyAsInt(file) != sizes[i]) {
                    throw new IllegalStateException("Not every record of the " + name + " was read.");
                }
                seconds[i] = round == 0 ? seconds[i] : Math.min(seconds[i], (cpuNanos() - startNanos) / 1e9);
            }
        }
        System.out.println(Json.text(new Result(
                name,
                sizes[0],
                Figures.round(seconds[0]),
                sizes[1],
                Figures.round(seconds[1]),
                Figures.round(seconds[1] / seconds[0]))));
    }
}
