package dev.fenceline.local.files;

import dev.fenceline.engine.FenceRules;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fencefile.FenceFile;
import dev.fenceline.formats.fencefile.FenceOptions;
import dev.fenceline.local.output.Words;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that settle what a fence file leaves open. */
public final class FenceFlags {
    public static final String FORMATS =
            "GeoJSON, KML, KMZ, CSV, xlsx, Shapefile, GeoPackage or another product's export.";

    private static final int SHOWN_WARNINGS = 10;

    @Option(
            names = "--name-property",
            paramLabel = "NAME",
            description = "The property or column that names the fences.")
    @Nullable
    String nameProperty;

    @Option(
            names = "--crs",
            paramLabel = "EPSG:N",
            description = "The coordinate system of a fence file that states none.")
    @Nullable
    String crs;

    /** Prints what was skipped, and the notes on the file as a whole. */
    public FenceFile read(Path path, LayerFlag layers, FenceRules defaults, PrintWriter err) {
        var options = new FenceOptions(layers.names(), nameProperty, crs);
        FenceFile file = LocalFile.read(path, source -> FenceFile.read(source, options, defaults));
        file.skipped().forEach(skipped -> err.println("Skipped " + skipped.message()));
        file.notes().forEach(note -> err.println("Note: " + note.message()));
        return file;
    }

    public static String warning(String fenceId, String message) {
        return "Warning: fence '" + fenceId + "': " + message;
    }

    static void printFirstWarnings(List<FenceDraft> drafts, PrintWriter err) {
        List<String> warnings = drafts.stream()
                .flatMap(draft -> draft.warnings().stream().map(each -> warning(draft.id(), each.message())))
                .toList();
        warnings.stream().limit(SHOWN_WARNINGS).forEach(err::println);
        if (warnings.size() > SHOWN_WARNINGS) {
            err.println("And " + Words.count(warnings.size() - SHOWN_WARNINGS, "more warning") + ".");
        }
    }
}
