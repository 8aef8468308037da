package dev.fenceline.service.catalogue;

import static java.util.Objects.requireNonNull;

import dev.fenceline.service.Backend;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.UnreadableDataException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** The catalogues of recently active owners, kept across batches and requests. Thread-safe. */
public final class Catalogues {
    private static final int MAX_READ_ATTEMPTS = 10;
    private static final int MAX_OWNERS = 1_000;

    private final Backend backend;
    private final long maxMemoryBytes;
    private final Map<String, Catalogue> leastRecentFirst = new LinkedHashMap<>(16, 0.75f, true);

    public Catalogues(Backend backend) {
        this(backend, Runtime.getRuntime().maxMemory() / 2);
    }

    Catalogues(Backend backend, long maxMemoryBytes) {
        this.backend = backend;
        this.maxMemoryBytes = maxMemoryBytes;
    }

    /**
     * Calls {@code reader} with the catalogue as of now, or throws: a failed load never reads as an absent fence.
     * {@code reader} is called again if a Feature that it asks for has just been moved.
     */
    public <T> T read(String owner, Function<Catalogue, T> reader) {
        Catalogue catalogue = cached(owner);
        synchronized (catalogue) {
            long failedAtVersion = -1;
            for (int attempt = 0; attempt < MAX_READ_ATTEMPTS; attempt++) {
                try {
                    catalogue.refresh();
                    return reader.apply(catalogue);
                } catch (CatalogueStore.SegmentGoneException e) {
                    long headVersion =
                            catalogue.store().readHead().map(Row::version).orElse(0L);
                    if (headVersion == failedAtVersion) {
                        throw new UnreadableDataException(requireNonNull(e.getMessage()), e);
                    }
                    failedAtVersion = headVersion;
                } finally {
                    catalogue.weigh();
                }
            }
        }
        throw new StoreUnavailableException("The fence catalogue is changing faster than it can be read.");
    }

    private synchronized Catalogue cached(String owner) {
        Catalogue wanted =
                leastRecentFirst.computeIfAbsent(owner, key -> new Catalogue(new CatalogueStore(backend, key)));
        long bytes = leastRecentFirst.values().stream()
                .mapToLong(Catalogue::memoryBytes)
                .sum();
        Iterator<Catalogue> oldest = leastRecentFirst.values().iterator();
        while (leastRecentFirst.size() > 1 && (bytes > maxMemoryBytes || leastRecentFirst.size() > MAX_OWNERS)) {
            bytes -= oldest.next().memoryBytes();
            oldest.remove();
        }
        return wanted;
    }
}
