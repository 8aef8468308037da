package dev.fenceline.local.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.output.RecordWriter;
import dev.fenceline.formats.output.RecordWriter.Column;
import dev.fenceline.formats.ping.TrackIds;
import dev.fenceline.formats.value.Json;
import dev.fenceline.local.output.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code fenceline tracks}. */
@Command(
        name = "tracks",
        header = "Print the pings that the service has kept, as CSV that 'fenceline replay' reads.",
        description = "They come asset by asset, each in order of time. Assets that have expired are included.",
        footer = {
            "  fenceline tracks --asset van-7 --since 2024-05-20",
            "  fenceline tracks --since 2024-05-13 --until 2024-05-20 > week.csv"
        })
public final class TracksCommand extends ClientCommand {
    private record TrackPing(
            String ts,
            double lat,
            double lng,
            @Nullable Double accuracy,
            @Nullable Double speedKph,
            @Nullable JsonNode eventData,
            @Nullable Boolean stray,
            @Nullable Boolean untimed,
            @Nullable String heardUntil) {}

    private record Line(String assetCell, TrackPing ping) {}

    private static final List<Column<Line>> COLUMNS = List.of(
            new Column<>("asset_id", Line::assetCell),
            new Column<>("ts", line -> line.ping.ts),
            new Column<>("lat", line -> line.ping.lat),
            new Column<>("lng", line -> line.ping.lng),
            new Column<>("accuracy", line -> line.ping.accuracy),
            new Column<>("speed_kph", line -> line.ping.speedKph),
            new Column<>("event_data", line -> line.ping.eventData),
            new Column<>("stray", line -> line.ping.stray),
            new Column<>("untimed", line -> line.ping.untimed),
            new Column<>("heard_until", line -> line.ping.heardUntil));

    @Mixin
    AssetOption assets = new AssetOption();

    @Mixin
    TimeOptions times = new TimeOptions();

    @Override
    void execute() {
        ServiceClient client = connection.open();
        String track = times.within("/assets/{id}/track");
        try (var writer = new RecordWriter<>(out(), RecordWriter.Format.CSV, COLUMNS)) {
            assets.forEachItem(
                    client,
                    track,
                    (id, item) -> writer.write(
                            new Line(TrackIds.toCell(id), Json.MAPPER.convertValue(item, TrackPing.class))));
            err().println(Words.count(writer.written(), "ping") + ".");
        }
    }
}
