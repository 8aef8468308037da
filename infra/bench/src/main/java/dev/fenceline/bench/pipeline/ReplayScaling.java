package dev.fenceline.bench.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.bench.load.Build;
import dev.fenceline.bench.load.Figures;
import dev.fenceline.bench.load.Scratch;
import dev.fenceline.engine.Ping;
import dev.fenceline.formats.pingfile.PingTable;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Times {@code ./fenceline replay}, launch to exit, on the real day repeated day after day. */
final class ReplayScaling {
    private static final int HEAP_MEGABYTES = 900;
    private static final long DAY_SECONDS = 86_400;

    record Result(String benchmark, int pings, long events, int heapMegabytes, double seconds, double microsPerPing) {}

    private ReplayScaling() {}

    static Result run(Build build, Path fences, PingTable day, int pings) throws IOException, InterruptedException {
        try (var scratch = new Scratch()) {
            Path input = scratch.file("pings.csv");
            Path output = scratch.file("events.jsonl");
            write(input, day, pings);
            ProcessBuilder command = build.command("replay", "--fences=" + fences, "--pings=" + input)
                    .redirectOutput(output.toFile());
            command.environment().put("JAVA_OPTS", "-Xmx" + HEAP_MEGABYTES + "m");
            // Once untimed, in case the launcher has to build.
            build.command("--version").start().waitFor();
            long startNanos = System.nanoTime();
            if (command.start().waitFor() != 0) {
                throw new IOException("replay failed.");
            }
            double seconds = (System.nanoTime() - startNanos) / 1e9;
            try (Stream<String> events = Files.lines(output)) {
                return new Result(
                        "replay",
                        pings,
                        events.count(),
                        HEAP_MEGABYTES,
                        Figures.round(seconds),
                        Figures.round(1e6 * seconds / pings));
            }
        }
    }

    /** The days lie before the real one, because a ping from the future is refused. */
    private static void write(Path file, PingTable day, int pings) throws IOException {
        try (BufferedWriter out = Files.newBufferedWriter(file, UTF_8)) {
            out.write("device_id,lat,lng,ts\n");
            for (int i = 0; i < pings; i++) {
                int row = i % day.size();
                Ping ping = day.ping(row);
                long seconds = ping.timeMillis() / 1000 - (pings / day.size() - i / day.size()) * DAY_SECONDS;
                out.write(
                        day.assetId(day.assetIndex(row)) + "," + ping.lat() + "," + ping.lon() + "," + seconds + "\n");
            }
        }
    }
}
