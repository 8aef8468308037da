package dev.fenceline.service.catalogue;

import dev.fenceline.engine.FenceRules;
import dev.fenceline.formats.fence.FenceDraft;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The tasks that an edit leaves to the sweeper. An asset that pings before they are done meets the edit by itself. */
final class FollowUps {
    /** These keep a page of the agenda small. */
    private static final int FENCES_PER_TASK = 50;

    private static final int ASSETS_PER_TASK = 100;

    /** Past this, one look at every asset is less work than a look into each fence. */
    private static final int MAX_FENCES_LOOKED_INTO = 1_000;

    /** An owner's edits within this long share one look for unused segments. */
    private static final long COLLECTION_INTERVAL_MILLIS =
            Duration.ofMinutes(10).toMillis();

    /** Silent assets are taken past this many edits at a time, so that none needs revisions that have left the cache. */
    private static final int EDITS_BETWEEN_WAKES_OF_ALL = 5_000;

    private static final long SECOND_MILLIS = 1_000;
    private static final long MINUTE_MILLIS = 60_000;

    private final Edit edit;
    private final long scanIntervalMillis;
    private final List<SweepTask> tasks = new ArrayList<>();

    private FollowUps(Edit edit, long scanIntervalMillis) {
        this.edit = edit;
        this.scanIntervalMillis = scanIntervalMillis;
    }

    /** @param scanIntervalMillis an owner's edits within this long share one look at all of its assets */
    static List<SweepTask> of(Edit edit, long scanIntervalMillis) {
        var followUps = new FollowUps(edit, scanIntervalMillis);
        followUps.wakeExpected();
        Mend.of(edit).ifPresentOrElse(followUps::wakeMended, followUps::wakeParked);
        followUps.keepHouse();
        return followUps.tasks;
    }

    private void wakeExpected() {
        add(
                SweepTask.Kind.WAKE_LISTED,
                edit.nowMillis(),
                SweepTask.Cause.version(edit.version()),
                idsOf(FollowUps::changesExpectedVisits),
                FENCES_PER_TASK);
    }

    private void wakeMended(Mend mend) {
        if (mend.assets() == null) {
            findAssets(Math.min(scanIntervalMillis, MINUTE_MILLIS));
        } else {
            wakeSoon(
                    SweepTask.Kind.WATCH_ASSETS, mend.assets().stream().sorted().toList(), ASSETS_PER_TASK);
        }
    }

    private void wakeParked() {
        List<String> occupied =
                idsOf(change -> change.before() != null && change.before().active() && isJudgedAnew(change));
        List<FenceRules> covering = edit.changes().stream()
                .filter(FollowUps::mayCoverMore)
                .map(change -> change.after().entry().rules())
                .toList();
        List<String> named = covering.stream()
                .flatMap(rules -> Stream.ofNullable(rules.assets()))
                .flatMap(Set::stream)
                .distinct()
                .sorted()
                .toList();
        wakeSoon(SweepTask.Kind.WATCH_ASSETS, named, ASSETS_PER_TASK);
        if (occupied.size() > MAX_FENCES_LOOKED_INTO) {
            findAssets(Math.min(scanIntervalMillis, MINUTE_MILLIS));
            return;
        }
        wakeSoon(SweepTask.Kind.WAKE_OCCUPANTS, occupied, FENCES_PER_TASK);
        if (covering.stream().anyMatch(rules -> rules.assets() == null || rules.assetTags() != null)) {
            findAssets(scanIntervalMillis);
        }
    }

    /** A second look finds an asset that was being written during the first. */
    private void findAssets(long intervalMillis) {
        long dueMillis = nextMultiple(edit.nowMillis(), intervalMillis);
        var task = new SweepTask(
                edit.owner(),
                SweepTask.Kind.FIND_ASSETS,
                dueMillis,
                new SweepTask.Cause(edit.version(), edit.stamp(), dueMillis - intervalMillis),
                List.of(),
                "",
                false);
        tasks.add(task);
        if (dueMillis - edit.nowMillis() < MINUTE_MILLIS) {
            tasks.add(task.repeated(nextMultiple(edit.nowMillis() + MINUTE_MILLIS, MINUTE_MILLIS), List.of()));
        }
    }

    private void keepHouse() {
        // The sweeper goes on from each deletion to the next, so the first is enough.
        long firstDeletionMillis = edit.changes().stream()
                .mapToLong(change -> change.after().entry().deleteAtMillis())
                .reduce(FenceDraft.NEVER, Math::min);
        if (firstDeletionMillis != FenceDraft.NEVER) {
            addPlain(SweepTask.Kind.DELETE_FENCES, Math.max(firstDeletionMillis, edit.nowMillis()));
        }
        addPlain(
                SweepTask.Kind.COLLECT_SEGMENTS,
                nextMultiple(edit.nowMillis(), COLLECTION_INTERVAL_MILLIS) + COLLECTION_INTERVAL_MILLIS);
        if (edit.version() % EDITS_BETWEEN_WAKES_OF_ALL == 0) {
            addPlain(SweepTask.Kind.WAKE_ALL, edit.nowMillis());
        }
    }

    private void addPlain(SweepTask.Kind kind, long dueMillis) {
        tasks.add(new SweepTask(edit.owner(), kind, dueMillis, edit.version()));
    }

    /** Once the edit's second is over, since a later edit of that second has the same instant, and takes its place. */
    private void wakeSoon(SweepTask.Kind kind, List<String> ids, int idsPerTask) {
        add(
                kind,
                nextMultiple(edit.nowMillis(), SECOND_MILLIS),
                new SweepTask.Cause(edit.version(), edit.stamp(), edit.nowMillis()),
                ids,
                idsPerTask);
    }

    private void add(SweepTask.Kind kind, long dueMillis, SweepTask.Cause cause, List<String> ids, int idsPerTask) {
        for (int from = 0; from < ids.size(); from += idsPerTask) {
            tasks.add(new SweepTask(
                    edit.owner(),
                    kind,
                    dueMillis,
                    cause,
                    ids.subList(from, Math.min(from + idsPerTask, ids.size())),
                    "",
                    false));
        }
    }

    private List<String> idsOf(Predicate<Edit.Change> isWanted) {
        return edit.changes().stream()
                .filter(isWanted)
                .map(change -> change.after().entry().id())
                .toList();
    }

    private static long nextMultiple(long millis, long stepMillis) {
        return (millis / stepMillis + 1) * stepMillis;
    }

    private static boolean isJudgedAnew(Edit.Change change) {
        return !change.after().entry().judgesLike(change.before());
    }

    private static boolean mayCoverMore(Edit.Change change) {
        FenceEntry before = change.before();
        FenceEntry after = change.after().entry();
        return after.active()
                && (before == null
                        || !before.active()
                        || !Objects.equals(before.shape(), after.shape())
                        || before.rules().enterMarginMeters() != after.rules().enterMarginMeters()
                        || !Objects.equals(
                                before.rules().assets(), after.rules().assets())
                        || !Objects.equals(
                                before.rules().assetTags(), after.rules().assetTags()));
    }

    private static boolean changesExpectedVisits(Edit.Change change) {
        FenceEntry before = change.before();
        FenceRules after = change.after().entry().rules();
        return change.after().entry().active()
                && after.expectVisit()
                && (before == null
                        || !before.active()
                        || !before.rules().expectVisit()
                        || !before.rules().schedule().equals(after.schedule())
                        || !Objects.equals(before.rules().assets(), after.assets()));
    }
}
