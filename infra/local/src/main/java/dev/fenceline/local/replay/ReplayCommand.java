package dev.fenceline.local.replay;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.InvalidFenceException;
import dev.fenceline.engine.Transition;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.Routing;
import dev.fenceline.formats.fencefile.FenceFile;
import dev.fenceline.formats.pingfile.PingFile;
import dev.fenceline.formats.pingfile.PingTable;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Times;
import dev.fenceline.local.files.ReplayFiles;
import dev.fenceline.local.output.EventColumns;
import dev.fenceline.local.output.Progress;
import dev.fenceline.local.output.RecordWriter;
import dev.fenceline.local.output.Words;
import dev.fenceline.service.codec.StoredEvent;
import dev.fenceline.service.delivery.Event;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Settings;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code fenceline replay}. */
@Command(
        name = "replay",
        sortOptions = false,
        abbreviateSynopsis = true,
        header = "Backtest: print the events that a file of pings would cause.",
        description = "Needs no running service. Rows may be in any order. The clock is the file's, and stops at its"
                + " last ping. Margins and debounce are defaults for fences that set none.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  fenceline replay --fences zones.geojson --pings day.csv",
            "  fenceline replay --fences zones.kmz --pings walk.gpx --debounce 30",
            "  fenceline replay --fences zones.csv --pings may.csv --visits --format csv"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ReplayCommand implements Runnable {
    private static final String OWNER = "default";
    private static final Map<String, String> FLAGS_BY_PROPERTY = Map.of(
            "enter_margin_meters",
            "--enter-margin",
            "exit_margin_meters",
            "--exit-margin",
            "debounce_seconds",
            "--debounce");

    @Spec
    CommandSpec spec;

    @Mixin
    ReplayFiles files;

    @Option(names = "--visits", description = "Print one record per stay, not per event.")
    boolean visits;

    @Option(names = "--format", paramLabel = "FORMAT", description = RecordWriter.FORMAT_HELP)
    RecordWriter.Format format = RecordWriter.Format.JSON;

    @Option(names = "--enter-margin", paramLabel = "METRES", description = "Default: ${DEFAULT-VALUE}.")
    double enterMarginMeters = FenceRules.DEFAULTS.enterMarginMeters();

    @Option(names = "--exit-margin", paramLabel = "METRES", description = "Default: ${DEFAULT-VALUE}.")
    double exitMarginMeters = FenceRules.DEFAULTS.exitMarginMeters();

    @Option(names = "--debounce", paramLabel = "SECONDS", description = "Default: 0. 30 suits noisy phones.")
    double debounceSeconds;

    @Option(
            names = "--asset-ttl",
            paramLabel = "SECONDS",
            description = "The silence after which an asset leaves its fences. Default: 30 days.")
    long assetTtlSeconds = Settings.DEFAULTS.assetTtl().toSeconds();

    @Override
    public void run() {
        PrintWriter err = spec.commandLine().getErr();
        long assetTtlMillis = assetTtlMillis();
        FenceFile fences = files.fences(defaults(), err);
        PingFile pings = files.pings(false, err);

        Map<String, Routing> routings =
                fences.drafts().stream().collect(Collectors.toMap(FenceDraft::id, FenceDraft::routing));
        Function<String, Routing> routingOf = id -> requireNonNull(routings.get(id));
        Function<BiConsumer<String, Transition>, Replay> replay = listener -> new Replay(
                fences.activeFences(),
                new dev.fenceline.local.files.PingTable(pings.pings()),
                assetTtlMillis,
                listener);
        Outcome outcome = visits
                ? printVisits(replay, pings.pings().size(), routingOf)
                : printEvents(replay, pings.pings().size(), routingOf);
        printSummary(fences, pings, outcome, err);
    }

    private record Outcome(Replay.Totals totals, String printed) {}

    private Outcome printEvents(
            Function<BiConsumer<String, Transition>, Replay> replay,
            int pingCount,
            Function<String, Routing> routings) {
        Map<EventType, Long> counts = new EnumMap<>(EventType.class);
        try (var writer = new RecordWriter<>(spec.commandLine().getOut(), format, EventColumns.ALL);
                var progress = Progress.besideOutput("Judging", pingCount)) {
            Replay.Totals totals = replay.apply((asset, transition) -> {
                        if (transition.published()) {
                            counts.merge(transition.type(), 1L, Long::sum);
                            writer.write(Event.of(new StoredEvent(
                                    new AssetKey(OWNER, asset),
                                    transition,
                                    routings.apply(transition.fenceId()),
                                    AssetProfile.NONE)));
                        }
                    })
                    .run(progress);
            String kinds = counts.entrySet().stream()
                    .map(count -> String.format(
                            Locale.ROOT,
                            "%,d %s",
                            count.getValue(),
                            count.getKey().name().toLowerCase(Locale.ROOT)))
                    .collect(Collectors.joining(", ", " (", ")"));
            return new Outcome(totals, Words.count(writer.written(), "event") + (counts.isEmpty() ? "" : kinds));
        }
    }

    private Outcome printVisits(
            Function<BiConsumer<String, Transition>, Replay> replay,
            int pingCount,
            Function<String, Routing> routings) {
        var stays = new Visits();
        Replay.Totals totals;
        try (var progress = Progress.of("Judging", pingCount)) {
            totals = replay.apply(stays::accept).run(progress);
        }
        try (var writer = new RecordWriter<>(spec.commandLine().getOut(), format, Visits.COLUMNS)) {
            stays.byArrival(routings).forEach(writer::write);
        }
        return new Outcome(totals, Words.count(stays.count(), "visit") + " (" + stays.openCount() + " still open)");
    }

    private static void printSummary(FenceFile fences, PingFile file, Outcome outcome, PrintWriter err) {
        PingTable pings = file.pings();
        err.println("Replayed " + Words.count(pings.size(), "ping") + " of " + Words.count(pings.assetCount(), "asset")
                + ", from " + Times.iso(pings.timeMillis(0)) + " to " + Times.iso(pings.timeMillis(pings.size() - 1))
                + ", against " + Words.count(fences.activeFences().size(), "fence") + ".");
        err.println(outcome.printed + "; " + Words.count(file.refusals().count(), "ping") + " refused, "
                + Words.count(outcome.totals.repeats(), "repeat") + " skipped.");
        if (outcome.totals.skippedEnters() > 0) {
            err.println("Warning: " + Words.count(outcome.totals.skippedEnters(), "enter")
                    + " skipped, as an asset can be in 1,000 fences at most.");
        }
    }

    private FenceRules defaults() {
        try {
            return FenceRules.DEFAULTS
                    .withMargins(enterMarginMeters, exitMarginMeters)
                    .withDebounceMillis(Double.isNaN(debounceSeconds) ? -1 : Math.round(debounceSeconds * 1000));
        } catch (InvalidFenceException e) {
            String flag = FLAGS_BY_PROPERTY.get(e.property());
            throw Problem.invalid(flag, flag + ": " + e.getMessage());
        }
    }

    private long assetTtlMillis() {
        try {
            return Settings.DEFAULTS
                    .withAssetTtl(Duration.ofSeconds(assetTtlSeconds))
                    .assetTtl()
                    .toMillis();
        } catch (IllegalArgumentException e) {
            throw Problem.invalid(null, "--asset-ttl: " + e.getMessage());
        }
    }
}
