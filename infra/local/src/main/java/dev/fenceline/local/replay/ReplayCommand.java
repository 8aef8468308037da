package dev.fenceline.local.replay;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.journeys.CalendarPeriod;
import dev.fenceline.engine.journeys.DistanceByFence;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.formats.asset.ProfileTable;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.Routing;
import dev.fenceline.formats.fencefile.FenceFile;
import dev.fenceline.formats.output.RecordWriter;
import dev.fenceline.formats.pingfile.PingFile;
import dev.fenceline.formats.pingfile.PingTable;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Times;
import dev.fenceline.local.files.LocalFile;
import dev.fenceline.local.files.ReplayFiles;
import dev.fenceline.local.output.EventColumns;
import dev.fenceline.local.output.Progress;
import dev.fenceline.local.output.Words;
import dev.fenceline.service.api.journeys.DistanceView;
import dev.fenceline.service.api.journeys.TrackPartView;
import dev.fenceline.service.api.ledger.VisitColumns;
import dev.fenceline.service.delivery.Event;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.visits.VisitTotals;
import dev.fenceline.service.visits.VisitView;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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
            "  fenceline replay --fences zones.csv --pings may.csv --visits --format csv",
            "  fenceline replay --fences zones.csv --pings may.csv --visits --by month",
            "  fenceline replay --fences sites.csv --pings may.csv --trips",
            "  fenceline replay --fences states.zip --pings may.csv --distances --by month"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ReplayCommand implements Runnable {
    private static final int EVENTS_PRINTED_AT_ONCE = 4_000;
    private static final Routing NO_FENCE = new Routing(Transition.NO_FENCE, List.of());

    @Spec
    CommandSpec spec;

    @Mixin
    ReplayFiles files;

    @Option(names = "--assets", paramLabel = "FILE", description = "A table of profiles, as for 'assets import'.")
    @Nullable
    Path assetsPath;

    @Option(names = "--visits", description = "Print one record per visit, not per event.")
    boolean visits;

    @Mixin
    JourneyFlags journeyFlags;

    @Option(
            names = "--by",
            paramLabel = "day|month",
            description = "Print totals of --visits or --distances. --timezone says where the days begin.")
    @Nullable
    CalendarPeriod by;

    @Option(
            names = "--free-seconds",
            paramLabel = "N",
            description = "With --visits --by, leave the first N seconds of each visit out of the totals.")
    @Nullable
    Double freeSeconds;

    @Option(names = "--format", paramLabel = "FORMAT", description = RecordWriter.FORMAT_HELP)
    RecordWriter.Format format = RecordWriter.Format.JSON;

    @Mixin
    RuleFlags rules;

    /** What was read, and the replay of it. */
    private record Backtest(
            Replay replay, int pingCount, Map<String, Routing> routings, Map<String, AssetProfile> profiles) {
        Routing routing(String fenceId) {
            return routings.getOrDefault(fenceId, NO_FENCE);
        }

        StoredEvent event(String assetId, Transition transition) {
            return new StoredEvent(
                    new AssetKey(Authenticator.DEFAULT_OWNER, assetId),
                    transition,
                    routing(transition.fenceId()),
                    profiles.getOrDefault(assetId, AssetProfile.NONE));
        }
    }

    private record Found(String assetId, Transition transition) {}

    private record Outcome(Replay.Totals totals, String printed) {}

    @Override
    public void run() {
        PrintWriter err = spec.commandLine().getErr();
        journeyFlags.check(visits, by != null);
        if (freeMillis() > 0 && (by == null || journeyFlags.areAsked())) {
            throw Problem.invalid(null, "--free-seconds only changes the totals of --visits --by.");
        }
        Judge judge = rules.judge();
        Supplier<PingFile> readPings = files.startReadingPings(rules.judgesStraysAnew(), err);
        FenceFile fences = files.fences(rules.fenceDefaults(), err);
        Map<String, AssetProfile> profiles = profiles(err);
        PingFile pings = readPings.get();
        if (journeyFlags.areAsked()) {
            var journeys = new ReplayJourneys(fences.drafts(), pings.pings(), judge, profiles);
            int count = pings.pings().size();
            printSummary(
                    fences,
                    pings,
                    journeyFlags.trips ? printTrips(journeys, count) : printDistances(journeys, count),
                    err);
            return;
        }
        var replay = new Replay(fences.drafts(), pings.pings(), judge, profiles);
        var backtest = new Backtest(
                visits || by != null ? replay.withHindsight() : replay,
                pings.pings().size(),
                fences.drafts().stream().collect(Collectors.toMap(FenceDraft::id, FenceDraft::routing)),
                profiles);
        printSummary(fences, pings, visits || by != null ? printVisits(backtest) : printEvents(backtest), err);
    }

    private Map<String, AssetProfile> profiles(PrintWriter err) {
        if (assetsPath == null) {
            return Map.of();
        }
        ProfileTable table = LocalFile.read(assetsPath, source -> ProfileTable.read(source, files.layers()));
        table.notes().forEach(note -> err.println(note.message()));
        return table.profiles();
    }

    private Outcome printEvents(Backtest backtest) {
        Map<EventType, Long> counts = new EnumMap<>(EventType.class);
        try (var writer = new RecordWriter<>(spec.commandLine().getOut(), format, EventColumns.ALL);
                var progress = Progress.besideOutput("Judging", backtest.pingCount)) {
            List<Found> unprinted = new ArrayList<>();
            Runnable print = () -> {
                writer.writeAll(unprinted, found -> Event.of(backtest.event(found.assetId, found.transition)));
                unprinted.clear();
            };
            BiConsumer<String, Transition> take = (assetId, transition) -> {
                if (transition.published()) {
                    counts.merge(transition.type(), 1L, Long::sum);
                    unprinted.add(new Found(assetId, transition));
                }
                if (unprinted.size() == EVENTS_PRINTED_AT_ONCE) {
                    print.run();
                }
            };
            Replay.Totals totals = backtest.replay.run(new Replay.Listener(take, (assetId, state) -> {}), progress);
            print.run();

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

    private Outcome printVisits(Backtest backtest) {
        var found = new ReplayVisits();
        Replay.Totals totals;
        try (var progress = Progress.of("Judging", backtest.pingCount)) {
            totals = backtest.replay.run(new Replay.Listener(found::take, found::end), progress);
        }
        Stream<VisitView> views = found.byArrival(
                Authenticator.DEFAULT_OWNER,
                fenceId -> backtest.routing(fenceId).name());
        if (by == null) {
            print(views, VisitColumns.VISITS);
        } else {
            var sums = new VisitTotals(
                    new VisitTotals.Terms(by, zone(), 0, Long.MAX_VALUE, freeMillis()), VisitTotals.Part.ALL);
            views.forEach(sums::add);
            print(sums.totals(), VisitColumns.TOTALS);
        }
        return new Outcome(totals, Words.count(found.count(), "visit") + " (" + found.openCount() + " still open)");
    }

    private long freeMillis() {
        return VisitTotals.freeMillis("--free-seconds", freeSeconds);
    }

    private Outcome printTrips(ReplayJourneys journeys, int pingCount) {
        Map<TrackPartView.Kind, Long> counts = new EnumMap<>(TrackPartView.Kind.class);
        try (var writer = new RecordWriter<>(spec.commandLine().getOut(), format, TrackPartView.COLUMNS);
                var progress = Progress.besideOutput("Judging", pingCount)) {
            journeys.forEachPart(
                    journeyFlags.stopMillis(),
                    part -> {
                        counts.merge(part.kind(), 1L, Long::sum);
                        writer.write(part);
                    },
                    progress);
        }
        return new Outcome(
                journeys.totals(),
                Words.count(counts.getOrDefault(TrackPartView.Kind.STOP, 0L), "stop") + " and "
                        + Words.count(counts.getOrDefault(TrackPartView.Kind.TRIP, 0L), "trip"));
    }

    private Outcome printDistances(ReplayJourneys journeys, int pingCount) {
        var question = new DistanceByFence.Question(
                by == null ? CalendarPeriod.DAY : by,
                zone(),
                Long.MIN_VALUE,
                Long.MAX_VALUE,
                journeyFlags.stopMillis());
        List<DistanceView> distances;
        try (var progress = Progress.of("Judging", pingCount)) {
            distances = journeys.distances(question, progress);
        }
        print(distances.stream(), DistanceView.COLUMNS);
        return new Outcome(journeys.totals(), Words.count(distances.size(), "total"));
    }

    private ZoneId zone() {
        ZoneId zone = spec.findOption("--timezone").getValue();
        return zone == null ? ZoneOffset.UTC : zone;
    }

    private <T> void print(Stream<T> records, List<RecordWriter.Column<T>> columns) {
        try (var writer = new RecordWriter<>(spec.commandLine().getOut(), format, columns)) {
            records.forEach(writer::write);
        }
    }

    private static void printSummary(FenceFile fences, PingFile file, Outcome outcome, PrintWriter err) {
        PingTable pings = file.pings();
        Replay.Totals totals = outcome.totals;
        err.println("Replayed " + Words.count(pings.size(), "ping") + " of " + Words.count(pings.assetCount(), "asset")
                + ", from " + Times.iso(pings.timeMillis(0)) + " to " + Times.iso(pings.timeMillis(pings.size() - 1))
                + ", against " + Words.count(fences.activeFences().size(), "fence") + ".");
        err.println(outcome.printed + "; " + Words.count(file.refusals().count(), "ping") + " refused, "
                + Words.count(totals.repeats(), "repeat") + " skipped.");
        long strays = totals.strayPings() + file.strayCount();
        if (strays + totals.waitingPings() > 0) {
            err.println("Left out as jumps: " + Words.count(strays, "stray ping") + ", and "
                    + Words.count(totals.waitingPings(), "ping") + " still waiting at the end.");
        }
        if (totals.skippedEnters() > 0) {
            err.println("Warning: " + Words.count(totals.skippedEnters(), "enter") + " skipped, as an asset can be in "
                    + Words.count(Judge.MAX_FENCES_PER_ASSET, "fence") + " at most.");
        }
    }
}
