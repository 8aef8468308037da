package dev.fenceline.service.catalogue;

import dev.fenceline.engine.FenceRules;
import dev.fenceline.formats.fence.FenceDraft;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** The chores that an edit leaves to the sweeper. */
final class FollowUps {
    /** Keeps a page of the agenda small. */
    private static final int FENCES_PER_CHORE = 50;

    /** An owner's edits within this long share one look for unused segments. */
    private static final long COLLECTION_INTERVAL_MILLIS =
            Duration.ofMinutes(10).toMillis();

    private FollowUps() {}

    static List<Chore> of(Edit edit) {
        List<Chore> chores = new ArrayList<>();
        chores.addAll(wakes(edit, Chore.Kind.WAKE_LISTED, FollowUps::changesExpectedVisits));
        chores.addAll(wakes(edit, Chore.Kind.WAKE_OCCUPANTS, FollowUps::changesOccupantsTimers));
        // The sweeper goes on from each deletion to the next, so the first is enough.
        long firstDeletionMillis = edit.changes().stream()
                .mapToLong(change -> change.after().entry().deleteAtMillis())
                .reduce(FenceDraft.NEVER, Math::min);
        if (firstDeletionMillis != FenceDraft.NEVER) {
            long dueMillis = Math.max(firstDeletionMillis, edit.nowMillis());
            chores.add(new Chore(edit.owner(), Chore.Kind.DELETE_FENCES, dueMillis, edit.version()));
        }
        long collectAtMillis = (edit.nowMillis() / COLLECTION_INTERVAL_MILLIS + 2) * COLLECTION_INTERVAL_MILLIS;
        chores.add(new Chore(edit.owner(), Chore.Kind.COLLECT_SEGMENTS, collectAtMillis, edit.version()));
        return chores;
    }

    private static List<Chore> wakes(Edit edit, Chore.Kind kind, Predicate<Edit.Change> needsWake) {
        List<String> ids = edit.changes().stream()
                .filter(change -> change.after().entry().active() && needsWake.test(change))
                .map(change -> change.after().entry().id())
                .toList();
        List<Chore> chores = new ArrayList<>();
        for (int from = 0; from < ids.size(); from += FENCES_PER_CHORE) {
            List<String> some = ids.subList(from, Math.min(from + FENCES_PER_CHORE, ids.size()));
            chores.add(new Chore(edit.owner(), kind, edit.nowMillis(), edit.version(), some, "", false));
        }
        return chores;
    }

    private static boolean changesExpectedVisits(Edit.Change change) {
        FenceEntry before = change.before();
        FenceRules after = change.after().entry().rules();
        return after.expectVisit()
                && (before == null
                        || !before.active()
                        || !before.rules().expectVisit()
                        || !before.rules().schedule().equals(after.schedule())
                        || !Objects.equals(before.rules().assets(), after.assets()));
    }

    /** A silent asset is still in a fence that was deleted or inactive, if the fence comes back. */
    private static boolean changesOccupantsTimers(Edit.Change change) {
        FenceEntry before = change.before();
        FenceRules after = change.after().entry().rules();
        return before != null
                && (before.rules().dwellMillis() != after.dwellMillis()
                        || before.rules().debounceMillis() != after.debounceMillis()
                        || !before.rules().schedule().equals(after.schedule()));
    }
}
