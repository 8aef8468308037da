package dev.fenceline.local.client;

import static dev.fenceline.formats.asset.ProfilePatch.EVENT_DATA;
import static dev.fenceline.formats.asset.ProfilePatch.MAX_SPEED_KPH;
import static dev.fenceline.formats.asset.ProfilePatch.NAME;
import static dev.fenceline.formats.asset.ProfilePatch.OFFLINE_AFTER_SECONDS;
import static dev.fenceline.formats.asset.ProfilePatch.TAGS;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.asset.ProfileCells;
import dev.fenceline.formats.asset.ProfileTable;
import dev.fenceline.formats.output.RecordWriter;
import dev.fenceline.formats.output.RecordWriter.Column;
import dev.fenceline.formats.value.Json;
import dev.fenceline.local.files.LayerFlag;
import dev.fenceline.local.files.LocalFile;
import dev.fenceline.local.output.Words;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code fenceline assets}. */
@Command(
        name = "assets",
        header = "List assets, and set their profiles from a table.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {AssetsCommand.Listing.class, AssetsCommand.Import.class},
        footerHeading = "%nExamples:%n",
        footer = {"  fenceline assets import fleet.csv", "  fenceline assets list --tag refrigerated"})
public final class AssetsCommand {
    private AssetsCommand() {}

    @Command(
            name = "list",
            header = "Print each asset, one JSON object a line.",
            description =
                    "As CSV it prints the profiles alone, also of expired assets, in the form that 'assets import' reads.",
            footer = {
                "  fenceline assets list --tag refrigerated",
                "  fenceline assets list --format csv > fleet.csv",
                "  fenceline assets list --near 13.403,52.522 --within-meters 5000"
            })
    static final class Listing extends ClientCommand {
        private static final List<Column<JsonNode>> COLUMNS = List.of(
                new Column<>(
                        "asset_id", asset -> ProfileCells.ofId(asset.path("id").asText())),
                new Column<>(NAME, asset -> ProfileCells.ofText(asset.path(NAME).asText(""))),
                new Column<>(
                        TAGS,
                        asset -> ProfileCells.ofTags(asset.path(TAGS)
                                .valueStream()
                                .map(JsonNode::asText)
                                .toList())),
                new Column<>(EVENT_DATA, asset -> asset.get(EVENT_DATA)),
                new Column<>(MAX_SPEED_KPH, asset -> asset.get(MAX_SPEED_KPH)),
                new Column<>(OFFLINE_AFTER_SECONDS, asset -> asset.get(OFFLINE_AFTER_SECONDS)));

        @Option(names = "--format", paramLabel = "FORMAT", description = RecordWriter.FORMAT_HELP)
        RecordWriter.Format format = RecordWriter.Format.JSON;

        @Option(names = "--tag", paramLabel = "TAG", description = "Only those with this tag.")
        @Nullable
        String tag;

        @ArgGroup(exclusive = false)
        @Nullable
        Near near;

        static final class Near {
            @Option(
                    names = "--near",
                    required = true,
                    paramLabel = "LNG,LAT",
                    description = "Only those near this point, nearest first.")
            @Nullable
            String point;

            @Option(names = "--within-meters", required = true, paramLabel = "METERS", description = "How near.")
            @Nullable
            String meters;
        }

        @Override
        void execute() {
            String target = ServiceClient.with("/assets", "tag", tag);
            if (near != null) {
                target = ServiceClient.with(
                        ServiceClient.with(target, "near", near.point), "within_meters", near.meters);
            }
            if (format == RecordWriter.Format.CSV) {
                // A profile outlasts its asset's expiry.
                target = ServiceClient.with(target, "expired", "true");
            }
            ServiceClient client = connection.open();
            try (var writer = new RecordWriter<>(out(), format, COLUMNS)) {
                client.forEachItem(target, Long.MAX_VALUE, writer::write);
            }
        }
    }

    @Command(
            name = "import",
            header = "Set profiles from a CSV file or a workbook, one asset a row.",
            description = "The columns are asset_id and any of name, tags, event_data, max_speed_kph and"
                    + " offline_after_seconds. An empty cell clears that field, and a field with no column stays as it"
                    + " is. If any row is unusable, nothing is saved.",
            footer = {
                "  fenceline assets import fleet.csv --dry-run",
                "  fenceline assets import fleet.xlsx --layer Vans"
            })
    @SuppressWarnings("NullAway.Init") // picocli sets the fields.
    static final class Import extends ClientCommand {
        @Parameters(paramLabel = "FILE", description = "CSV, TSV or xlsx.")
        Path path;

        @Mixin
        LayerFlag layers;

        @Option(names = "--dry-run", description = "Print the changes, one JSON object a line, and save nothing.")
        boolean dryRun;

        @Override
        void execute() {
            ProfileTable table = LocalFile.read(path, source -> ProfileTable.read(source, layers.names()));
            table.notes().forEach(note -> err().println(note.message()));
            var upload = new ProfileUpload(table);
            String assets = Words.count(table.profiles().size(), "asset");
            if (dryRun) {
                upload.forEachItem(item -> out().print(Json.text(item) + "\n"));
            } else {
                upload.sendTo(connection.open());
            }
            err().println((dryRun ? "Would set " : "Set ") + String.join(", ", table.fields()) + " for " + assets
                    + ".");
        }
    }
}
