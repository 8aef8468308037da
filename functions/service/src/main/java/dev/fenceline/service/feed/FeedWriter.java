package dev.fenceline.service.feed;

import dev.fenceline.service.history.EventAddress;
import dev.fenceline.service.history.History;
import dev.fenceline.service.history.Outbox;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.ThrottledException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Appends events to their owner's feed and to those of their consumers. An event gets its place and becomes readable in
 * one conditional write, so however many dispatchers there are, none has a place that a reader could pass.
 */
public final class FeedWriter {
    /** So many keep a head within one of DynamoDB's write units. A larger batch becomes a page by itself. */
    private static final int ENTRIES_TO_GATHER = 20;

    private static final int MAX_PAGE_ENTRIES = 1_000;
    private static final int MAX_RACES_LOST = 20;
    private static final long WAIT_PER_RACE_MILLIS = 5;

    /** A page outlasts its events, so that a reader who has not fallen behind finds its place. */
    private static final long SLACK_MILLIS = Duration.ofDays(1).toMillis();

    /** A write to a head, which takes so many of the lane's waiting entries. */
    private record Append(Lane lane, int taken, RowWrite write) {}

    private final RowStore rows;
    private final History history;
    private final ServiceClock clock;

    public FeedWriter(RowStore rows, History history, ServiceClock clock) {
        this.rows = rows;
        this.history = history;
        this.clock = clock;
    }

    /**
     * Call once the history has the events. A repeat may append them again.
     *
     * @throws ThrottledException if other writers keep a lane busy
     */
    public void append(List<Outbox> outboxes) {
        Map<Lane, List<Entry>> waiting = entriesOf(outboxes);
        for (int racesLost = 0; !waiting.isEmpty(); ) {
            if (!appendSome(waiting)) {
                if (++racesLost == MAX_RACES_LOST) {
                    throw new ThrottledException("Other writers keep changing a lane of the feed.");
                }
                clock.sleep((long) (clock.jitter() * WAIT_PER_RACE_MILLIS * racesLost));
            }
        }
    }

    private Map<Lane, List<Entry>> entriesOf(List<Outbox> outboxes) {
        long nowMillis = clock.nowMillis();
        boolean isSpread = rows.limitsEachPartition();
        Map<Lane, List<Entry>> byLane = new LinkedHashMap<>();
        for (Outbox outbox : outboxes) {
            long expiresAtMillis = history.expiryMillisOf(outbox);
            for (StoredEvent event : outbox.published()) {
                if (event.isInFeed() && expiresAtMillis > nowMillis) {
                    var entry = new Entry(EventAddress.of(event), event.publishedAtMillis(), expiresAtMillis);
                    for (FeedName feed : feedsOf(event)) {
                        byLane.computeIfAbsent(feed.laneOf(event.key().asset(), isSpread), lane -> new ArrayList<>())
                                .add(entry);
                    }
                }
            }
        }
        return byLane;
    }

    private static Set<FeedName> feedsOf(StoredEvent event) {
        String owner = event.key().owner();
        Set<FeedName> feeds = new LinkedHashSet<>();
        feeds.add(new FeedName(owner, null));
        event.fence().consumers().forEach(consumer -> feeds.add(new FeedName(owner, consumer)));
        return feeds;
    }

    /** Takes what it appends out of {@code waiting}. Returns false if another writer was first in any lane. */
    private boolean appendSome(Map<Lane, List<Entry>> waiting) {
        Map<String, Head> heads = Lane.headsOf(rows, waiting.keySet());
        List<RowWrite> seals = new ArrayList<>();
        List<Append> appends = new ArrayList<>();
        waiting.forEach((lane, entries) -> {
            Head head = heads.get(lane.partition());
            if (head != null && isAnyRepeated(head, entries)) {
                entries.removeAll(head.page().entries());
            }
            if (!entries.isEmpty()) {
                List<Entry> taken = List.copyOf(entries.subList(0, Math.min(entries.size(), MAX_PAGE_ENTRIES)));
                appends.add(new Append(lane, taken.size(), advance(lane, head, taken, seals)));
            }
        });

        rows.applyAll(seals);
        List<Boolean> made = rows.writeAll(appends.stream().map(Append::write).toList());
        for (int i = 0; i < appends.size(); i++) {
            if (made.get(i)) {
                Append append = appends.get(i);
                waiting.getOrDefault(append.lane, List.of())
                        .subList(0, append.taken)
                        .clear();
            }
        }
        waiting.values().removeIf(List::isEmpty);
        return !made.contains(false);
    }

    /** As after a write whose answer was lost. */
    private static boolean isAnyRepeated(Head head, List<Entry> entries) {
        return head.page().entries().contains(entries.get(0));
    }

    /** Adds to {@code seals} the page that must be stored before the head lets go of it. */
    private RowWrite advance(Lane lane, @Nullable Head head, List<Entry> entries, List<RowWrite> seals) {
        long nowMillis = clock.nowMillis();
        long evictAtMillis =
                entries.stream().mapToLong(Entry::expiresAtMillis).max().orElseThrow() + SLACK_MILLIS;
        if (head == null) {
            return RowWrite.create(
                    new Head(nowMillis, new LanePage(nowMillis, entries), nowMillis, evictAtMillis).toRow(lane));
        }

        evictAtMillis = Math.max(evictAtMillis, head.evictAtMillis());
        LanePage last = head.page();
        LanePage next;
        if (last.entries().size() + entries.size() <= ENTRIES_TO_GATHER) {
            next = new LanePage(
                    last.number(),
                    Stream.concat(last.entries().stream(), entries.stream()).toList());
        } else {
            seals.add(RowWrite.putUnlessNewer(last.sealed(lane, evictAtMillis)));
            next = new LanePage(last.number() + 1, entries);
        }
        return RowWrite.advance(new Head(head.firstPage(), next, head.version() + 1, evictAtMillis).toRow(lane));
    }
}
