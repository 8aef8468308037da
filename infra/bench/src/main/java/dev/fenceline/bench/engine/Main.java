package dev.fenceline.bench.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of the engine benchmark. */
@Command(
        name = "infra/bench/run engine",
        mixinStandardHelpOptions = true,
        description =
                "Prints pings a second on unseen fixes, ours against the JTS baseline: one JSON line for each workload."
                        + " A last line gives what a far fence that detects crosses costs.")
public final class Main implements Callable<Integer> {
    private static final List<Workloads> USUAL = List.of(Workloads.AUSTIN, Workloads.SYNTHETIC, Workloads.WORLD);
    private static final List<Workloads> HARD = List.of(Workloads.NESTED, Workloads.SPIRAL, Workloads.DIAGONALS);
    private static final DataFiles DEFAULT_FILES =
            DataFiles.in(Path.of(System.getProperty("fenceline.root", "."), "../shared/data"));
    private static final ObjectMapper JSON = new ObjectMapper();

    enum Measure {
        RATES,
        BUILD,
        SCALE,
        EDIT,
        HARD
    }

    record AgainstPostgis(
            String measure,
            String workload,
            long perPing,
            long bulk,
            double oursToPerPing,
            double oursToBulk,
            long bulkEvents) {}

    @Option(names = "--quick", description = "Fewer and shorter rounds.")
    boolean quick;

    @Option(
            names = "--postgis",
            description = "Adds PostGIS to the rates, per ping and as a bulk join. Needs Debian's postgresql-postgis.")
    boolean postgis;

    @Option(
            names = "--measure",
            split = ",",
            paramLabel = "NAME",
            description = {
                "rates (the default); build: build time, memory and the first pass;",
                "scale: 250,000 fences against 2,500;",
                "edit: one edit among 100,000 fences; hard: rates and build for hard shapes."
            })
    List<Measure> measures = List.of(Measure.RATES);

    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "FENCES",
            description = "A city's polygons. Default: ${DEFAULT-VALUE}")
    Path cityFences = DEFAULT_FILES.cityFences();

    @Parameters(index = "1", arity = "0..1", paramLabel = "PINGS", description = "Its pings. Default: ${DEFAULT-VALUE}")
    Path cityPings = DEFAULT_FILES.cityPings();

    @Parameters(
            index = "2",
            arity = "0..1",
            paramLabel = "COUNTRIES",
            description = "Large polygons. Default: ${DEFAULT-VALUE}")
    Path countries = DEFAULT_FILES.countries();

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, RunnerException, SQLException {
        boolean readsFiles = Stream.of(Measure.RATES, Measure.BUILD).anyMatch(measures::contains);
        for (Path file : List.of(cityFences, cityPings, countries)) {
            if (readsFiles && !Files.isReadable(file)) {
                System.err.println(
                        "Cannot read " + file.normalize() + ". Name the data files as arguments: see --help.");
                return CommandLine.ExitCode.USAGE;
            }
        }
        DataFiles files = new DataFiles(cityFences, cityPings, countries);
        for (Measure measure : measures) {
            run(measure, new Rates(files, quick), new Costs(files));
        }
        return CommandLine.ExitCode.OK;
    }

    private void run(Measure measure, Rates rates, Costs costs) throws IOException, RunnerException, SQLException {
        switch (measure) {
            case RATES -> {
                for (Workloads workload : USUAL) {
                    Rates.Comparison comparison = rates.againstBaseline(workload);
                    print(comparison);
                    if (postgis) {
                        print(againstPostgis(workload.load(rates.files()), comparison));
                    }
                }
                print(rates.withFarCross());
            }
            case BUILD -> USUAL.forEach(workload -> print(costs.build(workload)));
            case SCALE -> {
                print(rates.acrossScale());
                print(costs.heap());
            }
            case EDIT -> print(costs.edit());
            case HARD -> {
                for (Workloads workload : HARD) {
                    print(rates.againstBaseline(workload));
                    print(costs.build(workload));
                }
            }
        }
    }

    private static AgainstPostgis againstPostgis(Workload workload, Rates.Comparison rates)
            throws IOException, SQLException {
        try (Postgis database = new Postgis(workload)) {
            double perPing = database.perPingRate();
            Postgis.Bulk bulk = database.bulk();
            return new AgainstPostgis(
                    "postgis",
                    rates.workload(),
                    Math.round(perPing),
                    Math.round(bulk.pingsPerSecond()),
                    Figures.ratio((double) rates.ours(), perPing),
                    Figures.ratio((double) rates.ours(), bulk.pingsPerSecond()),
                    bulk.events());
        }
    }

    private static void print(Object line) {
        System.out.println(JSON.<JsonNode>valueToTree(line));
    }
}
