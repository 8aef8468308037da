package dev.fenceline.local.client;

import dev.fenceline.formats.output.RecordWriter;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.api.journeys.TrackPartView;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code fenceline trips}. */
@Command(
        name = "trips",
        header = "Print the stops and trips that overlap a time.",
        description =
                "They come whole and asset by asset, each in order of time. Assets that have expired are included.",
        footer = {
            "  fenceline trips --asset van-7 --since 2024-05-20",
            "  fenceline trips --since 2024-05-13 --stop-seconds 900 --format csv"
        })
public final class TripsCommand extends ClientCommand {
    @Mixin
    AssetOption assets = new AssetOption();

    @Mixin
    TimeOptions times = new TimeOptions();

    @Mixin
    StopOption stops = new StopOption();

    @Option(names = "--format", paramLabel = "FORMAT", description = RecordWriter.FORMAT_HELP)
    RecordWriter.Format format = RecordWriter.Format.JSON;

    @Override
    void execute() {
        String list = stops.addedTo(times.within("/assets/{id}/trips"));
        ServiceClient client = connection.open();
        try (var writer = new RecordWriter<>(out(), format, TrackPartView.COLUMNS)) {
            assets.forEachItem(
                    client, list, (id, item) -> writer.write(Json.MAPPER.convertValue(item, TrackPartView.class)));
        }
    }
}
