package dev.fenceline.local.files;

import dev.fenceline.engine.FenceRules;
import dev.fenceline.formats.fencefile.FenceFile;
import dev.fenceline.formats.pingfile.PingFile;
import dev.fenceline.formats.value.Futures;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The fence file and the ping file of a backtest, with all their flags. Reading prints what the user should know. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ReplayFiles {
    @Option(names = "--fences", required = true, paramLabel = "FILE", description = FenceFlags.FORMATS)
    Path fencesPath;

    @Option(names = "--pings", required = true, paramLabel = "FILE", description = PingFlags.FORMATS)
    Path pingsPath;

    @Mixin
    LayerFlag layers;

    @Mixin
    FenceFlags fenceFlags;

    @Mixin
    PingFlags pingFlags;

    /** For a command's further files. */
    public List<String> layers() {
        return layers.names();
    }

    /** @param defaults for the properties that a fence does not set */
    public FenceFile fences(FenceRules defaults, PrintWriter err) {
        FenceFile file = fenceFlags.read(fencesPath, layers, defaults, err);
        FenceFlags.printFirstWarnings(file.drafts(), err);
        return file;
    }

    /**
     * Reads beside the caller. What it returns waits for the file, and only then prints or throws.
     *
     * @param keepStrays whether to take the rows that a track marks as strays
     */
    public Supplier<PingFile> startReadingPings(boolean keepStrays, PrintWriter err) {
        var notes = new StringWriter();
        CompletableFuture<PingFile> reading = CompletableFuture.supplyAsync(
                () -> pingFlags.read(pingsPath, layers, keepStrays, new PrintWriter(notes)),
                task -> new Thread(task, "read-pings").start());
        return () -> {
            PingFile file = Futures.join(reading);
            err.print(notes);
            PingFlags.printRefusals(file.refusals(), err);
            return file;
        };
    }
}
