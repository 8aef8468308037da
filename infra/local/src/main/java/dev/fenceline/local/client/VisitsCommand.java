package dev.fenceline.local.client;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.journeys.CalendarPeriod;
import dev.fenceline.formats.output.RecordWriter;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.ValueProblem;
import dev.fenceline.service.api.ledger.VisitColumns;
import dev.fenceline.service.visits.VisitTotals;
import dev.fenceline.service.visits.VisitView;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code fenceline visits}. */
@Command(
        name = "visits",
        header = "Print the visits that overlap a time, by arrival, or their totals.",
        footer = {
            "  fenceline visits --asset van-7 --since 2024-05-20 --format csv",
            "  fenceline visits --by month --timezone America/Chicago --format csv"
        })
public final class VisitsCommand extends ClientCommand {
    @Option(names = "--asset", paramLabel = "ID", description = "Only this asset's.")
    @Nullable
    String asset;

    @Option(names = "--fence", paramLabel = "ID", description = "Only this fence's.")
    @Nullable
    String fence;

    @Mixin
    TimeOptions times = new TimeOptions();

    @Option(names = "--by", paramLabel = "PERIOD", description = "Print totals for each day or month instead.")
    @Nullable
    CalendarPeriod by;

    @Option(
            names = "--free-seconds",
            paramLabel = "N",
            description = "With --by, leave the first N seconds of each visit out of the totals.")
    @Nullable
    Double freeSeconds;

    @Option(names = "--format", paramLabel = "FORMAT", description = RecordWriter.FORMAT_HELP)
    RecordWriter.Format format = RecordWriter.Format.JSON;

    @Override
    void execute() {
        if (by != null) {
            printTotals(by);
            return;
        }
        if (freeSeconds != null) {
            throw new Problem(ValueProblem.MISSING_FIELD, "--by", "--free-seconds only changes totals. Add --by.");
        }
        ServiceClient client = connection.open();
        try (var writer = new RecordWriter<>(out(), format, VisitColumns.VISITS)) {
            forEachVisit(client, writer::write);
        }
    }

    /** Sums here, because {@code /visits/totals} takes only so many visits. */
    private void printTotals(CalendarPeriod period) {
        var terms = new VisitTotals.Terms(
                period,
                times.zone(),
                requireNonNullElse(times.sinceMillis(), 0L),
                requireNonNullElse(times.untilMillis(), Long.MAX_VALUE),
                VisitTotals.freeMillis("--free-seconds", freeSeconds));
        var totals = new VisitTotals(terms, VisitTotals.Part.ALL);
        forEachVisit(connection.open(), totals::add);
        try (var writer = new RecordWriter<>(out(), format, VisitColumns.TOTALS)) {
            totals.totals().forEach(writer::write);
        }
    }

    private void forEachVisit(ServiceClient client, Consumer<VisitView> action) {
        String target = ServiceClient.with(ServiceClient.with("/visits", "asset_id", asset), "fence_id", fence);
        client.forEachItem(
                times.within(target),
                Long.MAX_VALUE,
                item -> action.accept(Json.MAPPER.convertValue(item, VisitView.class)));
    }
}
