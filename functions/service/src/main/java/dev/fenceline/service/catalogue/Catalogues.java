package dev.fenceline.service.catalogue;

import static java.util.Objects.requireNonNull;

import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.UnreadableDataException;
import java.util.function.Function;

/** Every owner's catalogue, read through a cache. Thread-safe. */
public final class Catalogues {
    private static final int MAX_READ_ATTEMPTS = 10;

    private final RowStore rows;
    private final BlobStore blobs;
    private final CatalogueCache cache;

    public Catalogues(RowStore rows, BlobStore blobs) {
        this(rows, blobs, new CatalogueCache(Runtime.getRuntime().maxMemory() / 2, RevisionCache.USUAL_BYTES));
    }

    Catalogues(RowStore rows, BlobStore blobs, CatalogueCache cache) {
        this.rows = rows;
        this.blobs = blobs;
        this.cache = cache;
    }

    /**
     * Calls {@code reader} with the catalogue as of now, or throws: a failed load never reads as an absent fence. The
     * evaluator waits while {@code reader} runs, so take from the catalogue what is needed, and work on it afterwards.
     */
    public <T> T read(String owner, Function<Catalogue, T> reader) {
        Catalogue catalogue = cache.get(owner);
        synchronized (catalogue) {
            try {
                refresh(owner, catalogue);
                return reader.apply(catalogue);
            } finally {
                cache.weigh(owner, catalogue);
            }
        }
    }

    /** For work that is too long to do inside {@link #read}. */
    public HeldCatalogue hold(String owner) {
        return read(owner, catalogue -> new HeldCatalogue(catalogue, () -> refresh(owner, catalogue)));
    }

    /** The stored version of a catalogue, without loading it. It is 0 until the first edit. */
    public long version(String owner) {
        return store(owner).readHead().version();
    }

    /** Calls {@code work} again if another edit merges away a segment that it was about to read. */
    <T> T withStore(String owner, Function<CatalogueStore, T> work) {
        long failedAtVersion = -1;
        for (int attempt = 0; attempt < MAX_READ_ATTEMPTS; attempt++) {
            try {
                return work.apply(store(owner));
            } catch (CatalogueStore.SegmentGoneException e) {
                long version = version(owner);
                if (version == failedAtVersion) {
                    throw new UnreadableDataException(requireNonNull(e.getMessage()), e);
                }
                failedAtVersion = version;
            }
        }
        throw new StoreUnavailableException("The fence catalogue is changing faster than it can be read.");
    }

    CatalogueStore store(String owner) {
        return new CatalogueStore(rows, blobs, owner);
    }

    private void refresh(String owner, Catalogue catalogue) {
        withStore(owner, store -> {
            catalogue.refresh(store, toLoad -> cache.makeRoom(owner, catalogue, toLoad));
            return catalogue;
        });
    }
}
