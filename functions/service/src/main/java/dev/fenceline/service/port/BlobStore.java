package dev.fenceline.service.port;

import java.util.List;
import java.util.Optional;

/** Large immutable values, named by ASCII paths. Any method may throw {@link StoreUnavailableException}. */
public interface BlobStore {
    record Part(String name, int offsetBytes, int lengthBytes) {}

    void put(String name, byte[] value);

    Optional<byte[]> get(String name);

    /** A non-empty part that lies within the blob, or empty if there is no such blob. */
    Optional<byte[]> getPart(String name, int offsetBytes, int lengthBytes);

    /** {@link #getPart} of each, by position. A remote store reads them side by side. */
    default List<Optional<byte[]>> getParts(List<Part> parts) {
        return parts.stream()
                .map(part -> getPart(part.name, part.offsetBytes, part.lengthBytes))
                .toList();
    }

    /** All names that start with the prefix, sorted. */
    List<String> list(String prefix);

    /** Does nothing if there is no such blob. */
    void delete(String name);
}
