package dev.fenceline.service.catalogue;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.ServiceClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Undoes the edits of one fence, or of all, since a time. Safe to repeat. */
public final class Restorer {
    /** A request undoes the edits of this many fences at most, so that it ends in time. */
    private static final int MAX_FENCES = 500;

    public enum Action {
        /** The fence is as it was. */
        RESTORED,
        /** There was no such fence then. */
        DELETED
    }

    /** @param voided the numbers of the revisions that become void or stop being so */
    public record Restored(String id, Action action, List<Integer> voided) {}

    private final Catalogues catalogues;
    private final CatalogueEditor editor;
    private final ServiceClock clock;
    private final Duration retention;

    public Restorer(Catalogues catalogues, CatalogueEditor editor, ServiceClock clock, Duration retention) {
        this.catalogues = catalogues;
        this.editor = editor;
        this.clock = clock;
        this.retention = retention;
    }

    /**
     * @param toMillis a whole second
     * @param fenceId null for all fences, which are taken in order of id from {@code after} on
     */
    public Page<Restored> restore(
            String owner, long toMillis, @Nullable String fenceId, String after, boolean isDryRun, EditTerms terms) {
        if (toMillis < clock.nowMillis() - retention.toMillis()) {
            throw new Problem(
                    CatalogueRefusal.REVISIONS_GONE,
                    "to",
                    "to is over " + retention.toDays() + " days ago, and revisions are kept no longer.");
        }
        List<String> edited = fenceId != null ? List.of(fenceId) : editedSince(owner, toMillis, after);
        Page<String> ids = Page.of(edited, MAX_FENCES, id -> id);
        Function<Edit, List<Restored>> change = edit -> {
            List<Restored> restored = ids.items().stream()
                    .flatMap(id -> restore(edit, id, toMillis, fenceId != null).stream())
                    .toList();
            edit.totalsAfter().requireWithinLimits();
            return restored;
        };
        editor.requireTracks("to");
        return new Page<>(
                isDryRun
                        ? catalogues.withStore(owner, store -> change.apply(editor.begin(owner, ids.items(), terms)))
                        : editor.untilPublished(owner, ids.items(), terms, change),
                ids.next());
    }

    private Optional<Restored> restore(Edit edit, String fenceId, long toMillis, boolean mustExist) {
        Iterator<StoredFence> revisions =
                Revisions.newestFirst(catalogues.store(edit.owner()), fenceId, edit.slot(fenceId), edit.nowMillis());
        if (mustExist && !revisions.hasNext()) {
            throw CatalogueRefusal.notFound(fenceId);
        }
        return Restoring.plan(fenceId, revisions, toMillis).map(plan -> {
            edit.restore(plan);
            StoredFence survivor = plan.survivor();
            return new Restored(
                    fenceId,
                    survivor == null || survivor.entry().isDeleted() ? Action.DELETED : Action.RESTORED,
                    plan.undone().stream()
                            .map(entry -> entry.revision().number())
                            .sorted()
                            .toList());
        });
    }

    /** The first ids, and one more than a request takes. */
    private List<String> editedSince(String owner, long toMillis, String after) {
        NavigableSet<String> ids = new TreeSet<>();
        Consumer<String> keep = id -> {
            if (id.compareTo(after) > 0 && ids.add(id) && ids.size() > MAX_FENCES + 1) {
                ids.pollLast();
            }
        };
        catalogues
                .read(
                        owner,
                        catalogue -> catalogue
                                .contents()
                                .all()
                                .filter(slot -> slot.entry().updatedAtMillis() >= toMillis)
                                .map(Slot::id)
                                .toList())
                .forEach(keep);
        RevisionArchive archive = catalogues.store(owner).archive();
        long afterStamp = Stamps.firstIn(toMillis) - 1;
        List<RowRange> ranges = new ArrayList<>(archive.keys().replacedWithin(afterStamp, Long.MAX_VALUE, false));
        ranges.addAll(archive.keys().mendedWithin(afterStamp, Long.MAX_VALUE, false));
        archive.forEach(ranges, former -> keep.accept(former.entry().id()));
        return List.copyOf(ids);
    }
}
