package dev.fenceline.local.client;

import dev.fenceline.engine.journeys.CalendarPeriod;
import dev.fenceline.formats.output.RecordWriter;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.api.journeys.DistanceView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code fenceline distances}. */
@Command(
        name = "distances",
        header = "Print each asset's distance in each fence, and in all, by day or month.",
        description = "The row with no fence is the asset's whole distance. Assets that have expired are included.",
        footer = {
            "  fenceline distances --asset van-7 --since 2024-05-20",
            "  fenceline distances --by month --timezone America/Chicago --format csv"
        })
public final class DistancesCommand extends ClientCommand {
    @Mixin
    AssetOption assets = new AssetOption();

    @Mixin
    TimeOptions times = new TimeOptions();

    @Option(names = "--by", paramLabel = "PERIOD", description = "Sum by day or month. Default: day.")
    CalendarPeriod by = CalendarPeriod.DAY;

    @Mixin
    StopOption stops = new StopOption();

    @Option(names = "--format", paramLabel = "FORMAT", description = RecordWriter.FORMAT_HELP)
    RecordWriter.Format format = RecordWriter.Format.JSON;

    /** Prints nothing until it has all, so that a failure leaves no table that would pass for the whole. */
    @Override
    void execute() {
        String list = stops.addedTo(times.within("/assets/{id}/distances"));
        list = ServiceClient.with(list, "by", by.name().toLowerCase(Locale.ROOT));
        list = ServiceClient.with(list, "timezone", times.zone());
        List<DistanceView> rows = new ArrayList<>();
        assets.forEachItem(
                connection.open(), list, (id, item) -> rows.add(Json.MAPPER.convertValue(item, DistanceView.class)));
        rows.sort(Comparator.comparing(DistanceView::period));
        try (var writer = new RecordWriter<>(out(), format, DistanceView.COLUMNS)) {
            rows.forEach(writer::write);
        }
    }
}
