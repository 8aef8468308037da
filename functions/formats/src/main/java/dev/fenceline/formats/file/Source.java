package dev.fenceline.formats.file;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.OptionalLong;

/** Named bytes that can be read any number of times: a file, an upload, or a member of an archive. */
public interface Source {
    /** As the user gave it. Refusals start with it. */
    String name();

    /** Where the size is known, the stream's {@code skip} must be quick. */
    InputStream open() throws IOException;

    /** Empty if it is unpacked as it is read. */
    OptionalLong sizeBytes() throws IOException;

    /** The file of the same name and another extension, such as a Shapefile's "dbf". */
    default Optional<Source> beside(String extension) throws IOException {
        return Optional.empty();
    }

    static Source of(String name, byte[] bytes) {
        return new Source() {
            @Override
            public String name() {
                return name;
            }

            @Override
            public InputStream open() {
                return new ByteArrayInputStream(bytes);
            }

            @Override
            public OptionalLong sizeBytes() {
                return OptionalLong.of(bytes.length);
            }
        };
    }
}
