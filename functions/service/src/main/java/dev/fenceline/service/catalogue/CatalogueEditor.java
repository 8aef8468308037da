package dev.fenceline.service.catalogue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.FenceReader;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StoreUnavailableException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Saves and deletes fences. An edit that another overtakes starts again. Thread-safe. */
public final class CatalogueEditor {
    private static final int MAX_ATTEMPTS = 30;
    private static final int MAX_WAIT_MILLIS = 200;

    /** Refuses an edit, by throwing, from the fence as that edit finds it. */
    @FunctionalInterface
    public interface Precondition {
        Precondition NONE = current -> {};

        /** @param current null if there is no such fence */
        void check(@Nullable FenceEntry current);
    }

    /**
     * @param fences to be deleted
     * @param vacant tombstones that no asset is inside
     * @param occupied tombstones to be kept for as long as an asset can stay
     */
    public record Clearance(List<FenceEntry> fences, List<FenceEntry> vacant, List<FenceEntry> occupied) {}

    private final Catalogues catalogues;
    private final Publisher publisher;
    private final ServiceClock clock;

    /** One process's edits of one owner take turns, so that they need not race. No reader waits for these locks. */
    private final LoadingCache<String, Object> editLocks =
            Caffeine.newBuilder().executor(Runnable::run).weakValues().build(owner -> new Object());

    public CatalogueEditor(Catalogues catalogues, Publisher publisher, ServiceClock clock) {
        this.catalogues = catalogues;
        this.publisher = publisher;
        this.clock = clock;
    }

    /** Saves all or none. The drafts' ids are distinct. */
    public List<Saved> save(String owner, List<FenceDraft> drafts) {
        return save(owner, drafts, Precondition.NONE);
    }

    /** @param precondition must hold for each of the fences */
    public List<Saved> save(String owner, List<FenceDraft> drafts, Precondition precondition) {
        return untilPublished(owner, idsOf(drafts), edit -> saveAll(edit, drafts, precondition));
    }

    /** What {@link #save} would answer now. Nothing is written. */
    public List<Saved> preview(String owner, List<FenceDraft> drafts) {
        return saveAll(begin(owner, idsOf(drafts)), drafts, Precondition.NONE);
    }

    /** Revises a fence inside the edit, so that two revisions at once both take effect. */
    public List<Saved> revise(
            String owner,
            String fenceId,
            Function<FenceReader.Stored, FenceDraft> revision,
            Precondition precondition) {
        return untilPublished(owner, List.of(fenceId), edit -> {
            Slot slot = edit.existing(fenceId);
            precondition.check(slot.entry());
            byte[] feature =
                    catalogues.store(owner).withFeatures(List.of(slot)).get(0).feature();
            var stored = new FenceReader.Stored(
                    StoredJson.read(feature, ObjectNode.class),
                    slot.entry().toFence().shape(),
                    slot.entry().vertexCount());
            return saveAll(edit, List.of(revision.apply(stored)), Precondition.NONE);
        });
    }

    public void delete(String owner, String fenceId, Precondition precondition) {
        untilPublished(owner, List.of(fenceId), edit -> {
            precondition.check(edit.existing(fenceId).entry());
            edit.delete(fenceId);
            return fenceId;
        });
    }

    /**
     * Deletes fences and settles tombstones, but for those that have been changed since they were read. This waits for
     * no other edit, and so may lose to one: read the catalogue to see what is left.
     */
    public void tryToClear(String owner, Clearance clearance) {
        List<String> ids = Stream.of(clearance.fences, clearance.vacant, clearance.occupied)
                .flatMap(List::stream)
                .map(FenceEntry::id)
                .toList();
        if (ids.isEmpty()) {
            return;
        }
        attempt(owner, ids, edit -> {
            clearance.fences.stream().filter(edit::isUnchanged).forEach(fence -> edit.delete(fence.id()));
            clearance.vacant.stream().filter(edit::isUnchanged).forEach(tombstone -> edit.settle(tombstone, true));
            clearance.occupied.stream().filter(edit::isUnchanged).forEach(tombstone -> edit.settle(tombstone, false));
            return clearance;
        });
    }

    private static List<Saved> saveAll(Edit edit, List<FenceDraft> drafts, Precondition precondition) {
        drafts.forEach(draft -> precondition.check(edit.current(draft.id())));
        List<Saved> saved = drafts.stream().map(edit::save).toList();
        edit.totalsAfter().requireWithinLimits();
        return saved;
    }

    private <T> T untilPublished(String owner, List<String> fenceIds, Function<Edit, T> change) {
        synchronized (editLocks.get(owner)) {
            for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
                Optional<T> result = attempt(owner, fenceIds, change);
                if (result.isPresent()) {
                    return result.get();
                }
                clock.sleep(Math.round(clock.jitter() * Math.min(20 * attempt, MAX_WAIT_MILLIS)));
            }
        }
        throw new StoreUnavailableException("Too many fence edits at once.");
    }

    private <T> Optional<T> attempt(String owner, List<String> fenceIds, Function<Edit, T> change) {
        return catalogues.withStore(owner, store -> {
            Edit edit = begin(owner, fenceIds);
            T result = change.apply(edit);
            return edit.changes().isEmpty() || publisher.publish(edit, store) ? Optional.of(result) : Optional.empty();
        });
    }

    private Edit begin(String owner, List<String> fenceIds) {
        return catalogues.read(owner, catalogue -> new Edit(owner, catalogue, fenceIds, clock.nowMillis()));
    }

    private static List<String> idsOf(List<FenceDraft> drafts) {
        return drafts.stream().map(FenceDraft::id).toList();
    }
}
