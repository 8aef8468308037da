package dev.fenceline.local.files;

import dev.fenceline.engine.FenceRules;
import dev.fenceline.formats.fencefile.FenceFile;
import dev.fenceline.formats.fencefile.FenceOptions;
import dev.fenceline.formats.pingfile.PingFile;
import dev.fenceline.formats.pingfile.PingOptions;
import java.nio.file.Path;

/** Reads a file that needs no flags, and prints nothing. */
public final class LocalFiles {
    private LocalFiles() {}

    public static FenceFile fences(Path path) {
        return LocalFile.read(path, source -> FenceFile.read(source, FenceOptions.NONE, FenceRules.DEFAULTS));
    }

    public static PingFile pings(Path path) {
        return LocalFile.read(path, source -> PingFile.read(source, PingOptions.NONE));
    }
}
