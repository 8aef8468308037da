package dev.fenceline.local.client;

import dev.fenceline.formats.value.Json;
import dev.fenceline.local.output.RecordWriter;
import dev.fenceline.local.output.VisitColumns;
import dev.fenceline.service.ledger.VisitView;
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

    @Option(names = "--format", paramLabel = "FORMAT", description = RecordWriter.FORMAT_HELP)
    RecordWriter.Format format = RecordWriter.Format.JSON;

    @Override
    void execute() {
        ServiceClient client = connection.open();
        try (var writer = new RecordWriter<>(out(), format, VisitColumns.ALL)) {
            forEachVisit(client, writer::write);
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
