package dev.fenceline.service.catalogue;

import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Telemetry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Makes an edit durable: its chores, then one new segment, then a conditional write of the head, which publishes it
 * whole. So a crash at any point leaves no published edit without its chores, and no segment that nobody will collect.
 */
public final class Publisher {
    /** Beyond the asset TTL: the longest that a record can wait in the stream, and as much again. */
    private static final Duration TOMBSTONE_SLACK = Duration.ofDays(14);

    private final Catalogues catalogues;
    private final Agenda agenda;
    private final Telemetry telemetry;
    private final long keepTombstonesMillis;

    public Publisher(Catalogues catalogues, Agenda agenda, Telemetry telemetry, Duration assetTtl) {
        this.catalogues = catalogues;
        this.agenda = agenda;
        this.telemetry = telemetry;
        this.keepTombstonesMillis = assetTtl.plus(TOMBSTONE_SLACK).toMillis();
    }

    /** Takes the next version without a change, so that an edit under way, or one that crashed, cannot be published. */
    public void overtakeEdits(String owner) {
        CatalogueStore store = catalogues.store(owner);
        overtake(store, store.readHead());
    }

    /** Deletes the segments that crashed edits left in storage. Returns false if it must be tried again. */
    public boolean collectSegments(String owner) {
        CatalogueStore store = catalogues.store(owner);
        List<String> unused = new ArrayList<>(store.segmentNames());
        CatalogueStore.Head head = store.readHead();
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
        agenda.add(FollowUps.of(edit));
        Segment added = store.write(content, edit.nowMillis());
        List<Segment> segments =
                Stream.concat(compaction.kept().stream(), Stream.of(added)).toList();
        boolean won = store.advanceHead(new CatalogueStore.Head(edit.version(), segments))
                || store.readHead().segments().contains(added);
        discard(store, won ? compaction.rewritten() : List.of(added));
        return won;
    }

    private static boolean overtake(CatalogueStore store, CatalogueStore.Head head) {
        return store.advanceHead(new CatalogueStore.Head(head.version() + 1, head.segments()));
    }

    private void discard(CatalogueStore store, List<Segment> segments) {
        try {
            segments.forEach(segment -> store.delete(segment.name()));
        } catch (StoreUnavailableException e) {
            telemetry.warn("An unused segment of a fence catalogue was left for the sweeper.", e);
        }
    }
}
