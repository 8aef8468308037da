package dev.fenceline.service.testing;

import dev.fenceline.service.port.BlobStore;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Blobs in a map, with a count of what was read. */
public final class MemoryBlobs implements BlobStore {
    private final Map<String, byte[]> blobs = new TreeMap<>();
    private long bytesRead;

    @Override
    public synchronized void put(String name, byte[] value) {
        blobs.put(name, value);
    }

    @Override
    public synchronized Optional<byte[]> get(String name) {
        return Optional.ofNullable(blobs.get(name));
    }

    @Override
    public synchronized Optional<byte[]> getPart(String name, int offsetBytes, int lengthBytes) {
        bytesRead += lengthBytes;
        return get(name).map(blob -> Arrays.copyOfRange(blob, offsetBytes, offsetBytes + lengthBytes));
    }

    @Override
    public synchronized List<String> list(String prefix) {
        return blobs.keySet().stream().filter(name -> name.startsWith(prefix)).toList();
    }

    @Override
    public synchronized void delete(String name) {
        blobs.remove(name);
    }

    public synchronized long bytesRead() {
        return bytesRead;
    }
}
