package dev.fenceline.service.catalogue;

import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.settings.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Makes an edit durable: its tasks, the revisions that it replaces, one new segment, then a conditional write of the head, which publishes it
 * whole. So a crash at any point leaves no published edit without its tasks, and no segment that nobody will collect.
 */
public final class Publisher {
    /** Beyond the asset TTL: the longest that a record can wait in the stream, and as much again. */
    private static final Duration TOMBSTONE_SLACK = Duration.ofDays(14);

    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

    private final Catalogues catalogues;
    private final Agenda agenda;
    private final Telemetry telemetry;
    private final long keepTombstonesMillis;
    private final long keepRevisionsMillis;
    private final long scanIntervalMillis;

    /** @param scanIntervalMillis see {@link AssetStore#scanIntervalMillis} */
    public Publisher(
            Catalogues catalogues, Agenda agenda, Telemetry telemetry, Settings settings, long scanIntervalMillis) {
        this.catalogues = catalogues;
        this.agenda = agenda;
        this.telemetry = telemetry;
        this.keepTombstonesMillis = settings.assetTtl().plus(TOMBSTONE_SLACK).toMillis();
        this.keepRevisionsMillis = settings.evidenceRetention().toMillis();
        this.scanIntervalMillis = scanIntervalMillis;
    }

    /** Takes the next version without a change, so that an edit under way, or one that crashed, cannot be published. */
    public void overtakeEdits(String owner) {
        CatalogueStore store = catalogues.store(owner);
        overtake(store, store.readHead());
    }

    /** Deletes the segments that crashed edits left, and old revisions' blobs. Returns false if it must be tried again. */
    public boolean collectSegments(String owner, long nowMillis) {
        CatalogueStore store = catalogues.store(owner);
        store.archive().collectBlobs(nowMillis);
        List<String> unused = new ArrayList<>(store.segmentNames());
        Head head = store.readHead();
        head.segments().forEach(segment -> unused.remove(segment.name()));
        // An edit reads the head before it writes a segment. So once the head moves on, none of these can be published.
        if (!unused.isEmpty() && !overtake(store, head)) {
            return false;
        }
        unused.forEach(store::delete);
        return true;
    }

    /** Returns false if another edit came first. */
    boolean publish(Edit edit, CatalogueStore store) {
        Optional<Compaction> planned = catalogues.read(
                edit.owner(),
                catalogue -> catalogue.version() + 1 == edit.version()
                        ? Optional.of(Compaction.plan(catalogue.contents(), edit, keepTombstonesMillis))
                        : Optional.empty());
        if (planned.isEmpty()) {
            return false;
        }
        Compaction compaction = planned.get();
        List<StoredFence> content = new ArrayList<>(store.withFeatures(compaction.survivors()));
        edit.changes().forEach(change -> content.add(change.after()));
        agenda.add(FollowUps.of(edit, scanIntervalMillis));
        List<FenceEntry> dropped = compaction.dropped().stream()
                .map(Slot::entry)
                .filter(FenceEntry::isRevision)
                .toList();
        long evictAtMillis = edit.nowMillis() + keepRevisionsMillis;
        var collection = new SweepTask(
                edit.owner(), SweepTask.Kind.COLLECT_SEGMENTS, (evictAtMillis / DAY_MILLIS + 1) * DAY_MILLIS, 0);
        store.archive()
                .store(
                        edit,
                        store.withFeatures(edit.replaced()),
                        dropped,
                        evictAtMillis,
                        () -> agenda.add(List.of(collection)));
        Segment added = store.write(content, edit.nowMillis());
        List<Segment> segments =
                Stream.concat(compaction.kept().stream(), Stream.of(added)).toList();
        boolean won = store.advanceHead(edit.head().after(edit, segments, !dropped.isEmpty()))
                || store.readHead().segments().contains(added);
        discard(store, won ? compaction.rewritten() : List.of(added));
        return won;
    }

    private static boolean overtake(CatalogueStore store, Head head) {
        return store.advanceHead(head.advanced());
    }

    private void discard(CatalogueStore store, List<Segment> segments) {
        try {
            segments.forEach(segment -> store.delete(segment.name()));
        } catch (StoreUnavailableException e) {
            telemetry.warn("An unused segment of a fence catalogue was left for the sweeper.", e);
        }
    }
}
