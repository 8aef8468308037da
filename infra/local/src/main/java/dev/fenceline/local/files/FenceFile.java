package dev.fenceline.local.files;

import java.nio.file.Path;

/** Until its callers use {@link LocalFiles#fences}. */
public final class FenceFile {
    private FenceFile() {}

    public static dev.fenceline.formats.fencefile.FenceFile read(Path path) {
        return LocalFiles.fences(path);
    }
}
