package dev.fenceline.local.files;

import java.nio.file.Path;

/** Until its callers use {@link LocalFiles#pings}. */
public record PingFile(PingTable pings) {
    public static PingFile read(Path path) {
        return new PingFile(new PingTable(LocalFiles.pings(path).pings()));
    }
}
