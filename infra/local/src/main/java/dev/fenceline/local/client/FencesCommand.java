package dev.fenceline.local.client;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.formats.fencefile.FenceFile;
import dev.fenceline.formats.file.FileNote;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Times;
import dev.fenceline.local.files.FenceFlags;
import dev.fenceline.local.files.LayerFlag;
import dev.fenceline.local.output.Words;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code fenceline fences}. */
@Command(
        name = "fences",
        header = "Import fences from a file, export them, or undo edits.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {FencesCommand.Import.class, FencesCommand.Export.class, FencesCommand.Restore.class},
        footerHeading = "%nExamples:%n",
        footer = {"  fenceline fences import zones.kml", "  fenceline fences export > zones.geojson"})
public final class FencesCommand {
    private FencesCommand() {}

    @Command(
            name = "import",
            header = "Create or replace the fences in a file.",
            description =
                    "Checks the whole file first, then saves what differs from the service, and prints each change."
                            + " If it stops part-way, run it again.",
            footer = {"  fenceline fences import zones.kmz", "  fenceline fences import zones.geojson --prune --dry-run"
            })
    @SuppressWarnings("NullAway.Init") // picocli sets the fields.
    static final class Import extends ClientCommand {
        @Parameters(paramLabel = "FILE", description = FenceFlags.FORMATS)
        Path path;

        @Option(names = "--dry-run", description = "Print what would change, and change nothing.")
        boolean dryRun;

        @Option(
                names = "--replace",
                description =
                        "Replace each fence whole. Without it, a stored fence keeps the rules, consumers and event_data for which the file has no column or property.")
        boolean replace;

        @Option(names = "--prune", description = "Also delete every fence that is not in the file. Implies --replace.")
        boolean prune;

        @Option(
                names = "--effective-from",
                paramLabel = "TIME",
                description =
                        "Have the shapes and rules hold from this past time, and correct the visits since. ISO 8601, in UTC unless it has an offset.")
        @Nullable
        String effectiveFrom;

        @Mixin
        LayerFlag layers;

        @Mixin
        FenceFlags flags;

        @Override
        void execute() {
            ServiceClient client = connection.open();
            FenceFile file = flags.read(path, layers, FenceRules.DEFAULTS, err());
            if (prune && file.notes().stream().anyMatch(note -> note.code() == FileNote.LIST_UNFINISHED)) {
                throw FileProblem.FILE_INCOMPLETE.refusal("--prune would delete the fences of the list's other pages.");
            }
            var fenceImport = new FenceImport(
                    client,
                    file.drafts(),
                    replace,
                    prune,
                    effectiveFrom == null ? null : Times.parse("--effective-from", effectiveFrom));
            fenceImport.run(dryRun, out(), err());
            err().println((dryRun ? "Dry run, nothing changed. An import would give: " : "Imported: ")
                    + fenceImport.summary());
        }
    }

    @Command(
            name = "export",
            header = "Print every fence as GeoJSON.",
            description = "One feature a line, without the properties that the service adds, so that the file suits"
                    + " version control and imports as it is.",
            footer = "  fenceline fences export > zones.geojson")
    static final class Export extends ClientCommand implements Consumer<JsonNode> {
        private static final String START = "{\"type\":\"FeatureCollection\",\"features\":[";

        private long count;

        /** A failure leaves the JSON unfinished, so that no import can take half an export for the whole. */
        @Override
        void execute() {
            FenceImport.forEachStored(connection.open(), this);
            out().print((count == 0 ? START : "") + "\n]}\n");
            err().println("Exported " + Words.count(count, "fence") + ".");
        }

        @Override
        public void accept(JsonNode feature) {
            out().print((count++ == 0 ? START : ",") + "\n" + Json.text(feature));
        }
    }

    @Command(
            name = "restore",
            header = "Undo the edits of fences since a time.",
            description =
                    "The revisions that were saved in or after that second become void, and the visits become what they would have been without them. If it stops part-way, run it again.",
            footer = {
                "  fenceline fences restore --to 2026-03-02T08:00:00Z --dry-run",
                "  fenceline fences restore --to 2026-03-02T08:00:00Z --id yard"
            })
    @SuppressWarnings("NullAway.Init") // picocli sets the fields.
    static final class Restore extends ClientCommand {
        private record Request(
                String to,

                @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
                String id,

                boolean dryRun) {}

        @Option(
                names = "--to",
                required = true,
                paramLabel = "TIME",
                description = "ISO 8601, in UTC unless it has an offset.")
        String to;

        @Option(names = "--id", paramLabel = "ID", description = "Only this fence.")
        @Nullable
        String id;

        @Option(names = "--dry-run", description = "Print what would change, and change nothing.")
        boolean dryRun;

        @Override
        void execute() {
            byte[] request = Json.bytes(new Request(Times.iso(Times.parse("--to", to)), id, dryRun));
            ServiceClient client = connection.open();
            long count = 0;
            String cursor = null;
            do {
                JsonNode answer = client.call("POST", ServiceClient.with("/fences/restore", "cursor", cursor), request);
                for (JsonNode fence : answer.path("items")) {
                    out().println((fence.path("action").asText().equals("deleted") ? "delete " : "restore ")
                            + fence.path("id").asText());
                    count++;
                }
                cursor = answer.path("next").textValue();
            } while (cursor != null);
            err().println((dryRun ? "Dry run, nothing changed. A restore would change " : "Restored ")
                    + Words.count(count, "fence") + ".");
        }
    }
}
