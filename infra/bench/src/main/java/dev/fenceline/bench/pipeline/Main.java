package dev.fenceline.bench.pipeline;

import dev.fenceline.bench.engine.DataFiles;
import dev.fenceline.bench.engine.Postgis;
import dev.fenceline.bench.engine.Workloads;
import dev.fenceline.bench.load.Build;
import dev.fenceline.bench.load.Figures;
import dev.fenceline.bench.load.Trip;
import dev.fenceline.formats.pingfile.PingTable;
import dev.fenceline.local.files.LocalFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "infra/bench/run pipeline",
        mixinStandardHelpOptions = true,
        description = "Loads './fenceline serve' and './fenceline replay', and prints one JSON object a result.")
public final class Main implements Callable<Integer> {
    private static final Path DATA = Path.of(System.getProperty("fenceline.root", "."), "../shared/data/austin");
    private static final int MILLION = 1_000_000;

    enum Part {
        LOAD,
        SINGLE,
        EVENTS,
        SLOW,
        LATE,
        BACKDATE,
        WINDOW,
        SCALE,
        TRACKS,
        REPLAY
    }

    private interface Measurement<T> {
        T of(Build build) throws IOException, InterruptedException;
    }

    private record Result<T>(String benchmark, T result) {}

    /** @param ratio how many times as fast this build is as the other */
    private record Beside<T>(String benchmark, T result, T other, double ratio) {}

    private record Rate(String benchmark, long pingsPerSecond) {}

    private record Comparison(String benchmark, long pingsPerSecond, long postgisPingsPerSecond, double ratio) {}

    @Parameters(paramLabel = "PART", description = "${COMPLETION-CANDIDATES}, in any case (default: all).")
    List<Part> parts = List.of(Part.values());

    @Option(names = "--fences", paramLabel = "FILE", description = "GeoJSON polygons (default: ${DEFAULT-VALUE}).")
    Path fences = DATA.resolve("fences.geojson").normalize();

    @Option(
            names = "--pings",
            paramLabel = "FILE",
            description = "A day of pings among them, as CSV (default: ${DEFAULT-VALUE}).")
    Path pings = DATA.resolve("pings.csv").normalize();

    @Option(
            names = "--no-postgis",
            description = "Leave out the comparison with PostGIS, which must otherwise be installed.")
    boolean withoutPostgis;

    @Option(
            names = "--beside",
            paramLabel = "COMMAND",
            description = "Another build's fenceline command, to measure in the same run.")
    @Nullable
    Path other;

    @Option(names = "--build", paramLabel = "COMMAND", description = "The build to measure (default: this checkout).")
    Path launcher = Build.CHECKOUT.launcher();

    @Option(
            names = "--seconds",
            description = "How long to warm up, and to measure each rate (default: ${DEFAULT-VALUE}).")
    int seconds = 20;

    @Option(
            names = "--parked",
            description = "The assets of WINDOW, which also runs a tenth as many (default: ${DEFAULT-VALUE}).")
    int parked = 100_000;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    System.err.println("The benchmark failed: " + failure.getMessage());
                    return 1;
                })
                .execute(args));
    }

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException {
        var ours = new Build(launcher);
        for (Part part : parts) {
            switch (part) {
                case LOAD -> load(ours, plan());
                case SINGLE ->
                    compare(
                            "single pings",
                            build -> Throughput.of(build, plan(), Rig.Traffic.SINGLE_PINGS),
                            Throughput.Rate::pingsPerSecond);
                case EVENTS ->
                    compare(
                            "events",
                            build -> Throughput.ofEvents(build, plan()),
                            result -> result.rate().webhooksPerSecond());
                case SLOW ->
                    compare(
                            "slow subscriber",
                            build -> Throughput.of(build, plan(), Rig.Traffic.SLOW_SUBSCRIBER),
                            Throughput.Rate::webhooksPerSecond);
                case LATE -> LatePings.run(ours);
                case BACKDATE -> Figures.print(Backdating.run(ours, fences, day()));
                case WINDOW -> Figures.print(WindowOpening.run(ours, parked, Duration.ofSeconds(seconds)));
                case SCALE -> scale(ours, plan());
                case TRACKS -> Figures.print(TrackSize.run(ours, fences, day()));
                case REPLAY -> replay(ours, day());
            }
        }
        return 0;
    }

    private PingTable day() throws IOException {
        return LocalFiles.pings(pings).pings();
    }

    private Rig.Plan plan() throws IOException {
        List<Trip> trips = Trips.in(LocalFiles.fences(fences).activeFences(), day());
        System.err.printf(
                "%d trips, with %.2f events a crossing.%n",
                trips.size(),
                trips.stream().mapToInt(Trip::eventsPerCrossing).average().orElseThrow());
        return new Rig.Plan(fences, trips, Duration.ofSeconds(seconds));
    }

    private void load(Build ours, Rig.Plan plan) throws IOException, SQLException, InterruptedException {
        long postgis = withoutPostgis ? 0 : postgisRate();
        Throughput.Rate result = Throughput.ofBatchesWithDelays(ours, plan);
        long rate = result.pingsPerSecond();
        Figures.print(
                withoutPostgis
                        ? new Rate("throughput", rate)
                        : new Comparison("throughput", rate, postgis, Figures.round((double) rate / postgis)));
        printBeside(
                "batches",
                result,
                build -> Throughput.of(build, plan, Rig.Traffic.BATCHES),
                Throughput.Rate::pingsPerSecond);
    }

    private void replay(Build ours, PingTable day) throws IOException, InterruptedException {
        ReplayScaling.Result million = ReplayScaling.run(ours, fences, day, MILLION);
        Figures.print(million);
        Figures.print(ReplayScaling.run(ours, fences, day, 5 * MILLION / 2));
        Figures.print(ReplayScaling.run(ours, fences, day, 5 * MILLION));
        printBeside(
                "replay of a million",
                million,
                build -> ReplayScaling.run(build, fences, day, MILLION),
                result -> 1 / result.seconds());
    }

    private <T> void compare(String name, Measurement<T> measurement, ToDoubleFunction<T> speed)
            throws IOException, InterruptedException {
        T result = measurement.of(new Build(launcher));
        if (other == null) {
            Figures.print(new Result<>(name, result));
        }
        printBeside(name, result, measurement, speed);
    }

    private <T> void printBeside(String name, T result, Measurement<T> measurement, ToDoubleFunction<T> speed)
            throws IOException, InterruptedException {
        if (other != null) {
            T theirs = measurement.of(new Build(other));
            double ratio = speed.applyAsDouble(result) / speed.applyAsDouble(theirs);
            Figures.print(new Beside<>(name, result, theirs, Figures.round(ratio)));
        }
    }

    /** The better of two runs, one query a ping. It judges the real pings, and stores and sends nothing. */
    private long postgisRate() throws IOException, SQLException {
        try (var postgis = new Postgis(Workloads.AUSTIN.load(new DataFiles(fences, pings, fences)))) {
            return Math.round(Math.max(postgis.perPingRate(), postgis.perPingRate()));
        }
    }

    private static void scale(Build build, Rig.Plan plan) throws IOException, InterruptedException {
        Scaling base;
        try (var rig = new Rig(build, plan, Rig.Traffic.BATCHES, Throughput.ASSETS)) {
            base = Scaling.of(rig);
            rig.growHistoryTo(10 * base.history());
            Figures.print(Scaling.of(rig).against(base, "ten times the history"));
        }
        try (var rig = new Rig(build, plan, Rig.Traffic.BATCHES, 10 * Throughput.ASSETS)) {
            Figures.print(Scaling.of(rig).against(base, "ten times the assets"));
        }
    }
}
