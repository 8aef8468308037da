package dev.fenceline.formats.file;

import java.io.IOException;

/**
 * A part of a file that can be read by itself: a GeoPackage's table, a sheet, or a file in an archive.
 *
 * @param likely whether it looks like what is being read
 */
public record Layer(String name, boolean likely, Content content) {
    @FunctionalInterface
    public interface Content {
        void read() throws IOException;
    }
}
