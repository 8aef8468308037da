package dev.fenceline.local.client;

import static dev.fenceline.local.client.ServiceClient.with;

import dev.fenceline.formats.output.RecordWriter;
import dev.fenceline.formats.value.Json;
import dev.fenceline.local.output.EventColumns;
import dev.fenceline.service.delivery.Event;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code fenceline events}. */
@Command(
        name = "events",
        header = "Print the service's event history, oldest first.",
        footer = {
            "  fenceline events --newest --limit 20",
            "  fenceline events --asset van-7 --since 2024-03-01 --format csv"
        })
public final class EventsCommand extends ClientCommand {
    @Option(names = "--asset", paramLabel = "ID", description = "Only this asset's.")
    @Nullable
    String asset;

    @Option(names = "--fence", paramLabel = "ID", description = "Only this fence's.")
    @Nullable
    String fence;

    @Option(
            names = "--type",
            paramLabel = "TYPE",
            description = "Only enter, exit, dwell, cross, speeding, approach, missed, offline, online or correction.")
    @Nullable
    String type;

    @Mixin
    TimeOptions times = new TimeOptions();

    @Option(names = "--format", paramLabel = "FORMAT", description = RecordWriter.FORMAT_HELP)
    RecordWriter.Format format = RecordWriter.Format.JSON;

    @Mixin
    ListOptions list = new ListOptions();

    @Override
    void execute() {
        String target = with(with(list.ordered("/events"), "asset_id", asset), "fence_id", fence);
        target = times.within(with(target, "event_type", type));
        if (format == RecordWriter.Format.JSON) {
            printItems(target, list.most());
            return;
        }
        ServiceClient client = connection.open();
        try (var writer = new RecordWriter<>(out(), format, EventColumns.ALL)) {
            client.forEachItem(target, list.most(), item -> writer.write(Json.MAPPER.convertValue(item, Event.class)));
        }
    }
}
