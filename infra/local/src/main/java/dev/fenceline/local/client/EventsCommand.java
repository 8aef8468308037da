package dev.fenceline.local.client;

import static dev.fenceline.local.client.ServiceClient.with;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.output.RecordWriter;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.local.output.EventColumns;
import dev.fenceline.service.delivery.Event;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code fenceline events}. */
@Command(
        name = "events",
        header = "Print the service's event history, oldest first, or follow its feed.",
        footer = {
            "  fenceline events --newest --limit 20",
            "  fenceline events --asset van-7 --since 2024-03-01 --format csv",
            "  fenceline events --follow --cursor-file feed.cursor"
        })
public final class EventsCommand extends ClientCommand {
    @Option(names = "--asset", paramLabel = "ID", description = "Only this asset's.")
    @Nullable
    String asset;

    @Option(names = "--fence", paramLabel = "ID", description = "Only this fence's.")
    @Nullable
    String fence;

    @Option(names = "--consumer", paramLabel = "ID", description = "Only this consumer's.")
    @Nullable
    String consumer;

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

    @Option(names = "--follow", description = "Print the feed, in the order of publishing, and wait for more.")
    boolean follows;

    @Option(
            names = "--cursor-file",
            paramLabel = "FILE",
            description = "With --follow: go on from the place that this file has, and keep the place there.")
    @Nullable
    Path cursorFile;

    @Option(names = "--from-now", description = "With --follow: start at the present, unless the file has a place.")
    boolean startsNow;

    @Option(names = "--until-caught-up", description = "With --follow: end when no more is waiting.")
    boolean stopsWhenCaughtUp;

    @Override
    void execute() {
        checkFlags();
        String target = with(
                follows ? with("/events/feed", "start", startsNow ? "now" : null) : history(), "consumer", consumer);
        long most = list.most();
        ServiceClient client = connection.open();
        if (format == RecordWriter.Format.JSON) {
            print(client, target, most, new RecordWriter<JsonNode>(out(), format, List.of()), item -> item);
        } else {
            print(
                    client,
                    target,
                    most,
                    new RecordWriter<>(out(), format, EventColumns.ALL),
                    item -> Json.MAPPER.convertValue(item, Event.class));
        }
    }

    private <T> void print(
            ServiceClient client, String target, long most, RecordWriter<T> writer, Function<JsonNode, T> toRecord) {
        try (writer) {
            Consumer<JsonNode> print = item -> writer.write(toRecord.apply(item));
            if (follows) {
                new FeedFollower(client, cursorFile, err())
                        .follow(target, most, stopsWhenCaughtUp, print, writer::flush);
            } else {
                client.forEachItem(target, most, print);
            }
        }
    }

    private String history() {
        String target = with(with(list.ordered("/events"), "asset_id", asset), "fence_id", fence);
        return times.within(with(target, "event_type", type));
    }

    private void checkFlags() {
        if (!follows && (cursorFile != null || startsNow || stopsWhenCaughtUp)) {
            throw Problem.invalid(null, "--cursor-file, --from-now and --until-caught-up need --follow.");
        }
        if (follows
                && (list.newest
                        || Stream.of(asset, fence, type, times.since, times.until)
                                .anyMatch(Objects::nonNull))) {
            throw Problem.invalid(
                    null,
                    "--follow prints the whole feed, so it takes no --asset, --fence, --type, --since, --until or --newest.");
        }
    }
}
