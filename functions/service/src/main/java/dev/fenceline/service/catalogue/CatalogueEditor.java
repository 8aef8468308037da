package dev.fenceline.service.catalogue;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.FenceReader;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StoreUnavailableException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Saves and deletes fences. An edit that another overtakes starts again. Thread-safe. */
public final class CatalogueEditor {
    private static final int MAX_ATTEMPTS = 30;
    private static final int MAX_WAIT_MILLIS = 200;

    /** Refuses an edit, by throwing, from the fence as that edit finds it. */
    @FunctionalInterface
    public interface Precondition {
        Precondition NONE = (fenceId, current) -> {};

        /** @param current null if there is no such fence */
        void check(String fenceId, @Nullable FenceEntry current);
    }

    private final Catalogues catalogues;
    private final Publisher publisher;
    private final ServiceClock clock;
    private final boolean areTracksKept;

    /** One process's edits of one owner take turns, so that they need not race. No reader waits for these locks. */
    private final LoadingCache<String, Object> editLocks =
            Caffeine.newBuilder().executor(Runnable::run).weakValues().build(owner -> new Object());

    public CatalogueEditor(Catalogues catalogues, Publisher publisher, ServiceClock clock, boolean areTracksKept) {
        this.areTracksKept = areTracksKept;
        this.catalogues = catalogues;
        this.publisher = publisher;
        this.clock = clock;
    }

    /** Saves all or none. The drafts' ids are distinct, and the terms' precondition must hold for each. */
    public List<Saved> save(String owner, List<FenceDraft> drafts, EditTerms terms) {
        return untilPublished(owner, idsOf(drafts), terms, edit -> saveAll(edit, drafts, terms.precondition()));
    }

    /** What {@link #save} would answer now. Nothing is written. */
    public List<Saved> preview(String owner, List<FenceDraft> drafts, EditTerms terms) {
        return saveAll(begin(owner, idsOf(drafts), terms), drafts, Precondition.NONE);
    }

    /** Patches a fence inside the edit, so that two patches at once both take effect. */
    public List<Saved> patch(
            String owner, String fenceId, Function<FenceReader.Stored, FenceDraft> patch, EditTerms terms) {
        return untilPublished(owner, List.of(fenceId), terms, edit -> {
            Slot slot = edit.existing(fenceId);
            terms.precondition().check(fenceId, slot.entry());
            Iterator<StoredFence> revisions =
                    Revisions.newestFirst(catalogues.store(owner), fenceId, slot, edit.nowMillis());
            StoredFence latest = revisions.next();
            FenceDraft draft = patch.apply(latest.forReader());
            if (terms.isBackdated()) {
                BackdatedPatch.requireSamePast(latest, revisions, patch, draft, terms.effectiveFromMillis());
            }
            return saveAll(edit, List.of(draft), Precondition.NONE);
        });
    }

    public void delete(String owner, String fenceId, EditTerms terms) {
        untilPublished(owner, List.of(fenceId), terms, edit -> {
            terms.precondition().check(fenceId, edit.existing(fenceId).entry());
            edit.delete(fenceId, Revision.Kind.ORDINARY);
            return fenceId;
        });
    }

    /**
     * Deletes fences whose {@code delete_at} has come, but for those that have been changed since they were read. This
     * waits for no other edit, and so may lose to one: read the catalogue to see what is left.
     */
    public void tryToDeleteDue(String owner, List<FenceEntry> fences) {
        if (fences.isEmpty()) {
            return;
        }
        attempt(owner, fences.stream().map(FenceEntry::id).toList(), EditTerms.NONE, edit -> {
            fences.stream()
                    .filter(edit::isUnchanged)
                    .forEach(fence -> edit.delete(fence.id(), Revision.Kind.SCHEDULED_DELETION));
            return fences;
        });
    }

    /** @param field the one that asks for the past to be changed */
    void requireTracks(String field) {
        if (!areTracksKept) {
            throw new Problem(
                    CatalogueRefusal.NO_TRACKS_KEPT,
                    field,
                    "This service keeps no tracks, so the past cannot be judged again.");
        }
    }

    private static List<Saved> saveAll(Edit edit, List<FenceDraft> drafts, Precondition precondition) {
        drafts.forEach(draft -> precondition.check(draft.id(), edit.current(draft.id())));
        List<Saved> saved = drafts.stream().map(edit::save).toList();
        edit.totalsAfter().requireWithinLimits();
        return saved;
    }

    <T> T untilPublished(String owner, List<String> fenceIds, EditTerms terms, Function<Edit, T> change) {
        synchronized (editLocks.get(owner)) {
            for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
                Optional<T> result = attempt(owner, fenceIds, terms, change);
                if (result.isPresent()) {
                    return result.get();
                }
                clock.sleep(Math.round(clock.jitter() * Math.min(20 * attempt, MAX_WAIT_MILLIS)));
            }
        }
        throw new StoreUnavailableException("Too many fence edits at once.");
    }

    private <T> Optional<T> attempt(String owner, List<String> fenceIds, EditTerms terms, Function<Edit, T> change) {
        return catalogues.withStore(owner, store -> {
            Edit edit = begin(owner, fenceIds, terms);
            T result = change.apply(edit);
            return edit.changes().isEmpty() || publisher.publish(edit, store) ? Optional.of(result) : Optional.empty();
        });
    }

    Edit begin(String owner, List<String> fenceIds, EditTerms terms) {
        if (terms.isBackdated()) {
            requireTracks("effective_from");
        }
        Edit edit = catalogues.read(owner, catalogue -> new Edit(owner, catalogue, fenceIds, terms, clock.nowMillis()));
        edit.continueNumbers(fenceIds, catalogues.store(owner).archive());
        return edit;
    }

    private static List<String> idsOf(List<FenceDraft> drafts) {
        return drafts.stream().map(FenceDraft::id).toList();
    }
}
