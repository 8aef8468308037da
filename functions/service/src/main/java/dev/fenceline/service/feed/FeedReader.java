package dev.fenceline.service.feed;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.feed.FeedCursor.Place;
import dev.fenceline.service.history.EventAddress;
import dev.fenceline.service.history.History;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.keys.Visibility;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.ServiceClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a feed: its lanes, merged by the time of publishing. It writes nothing. */
public final class FeedReader {
    /** Bounds a request that meets only entries which have expired. */
    private static final int MAX_ENTRIES_PASSED = 20_000;

    /** The oldest kept events expire all the time, so a reader that starts among them needs a while to get clear. */
    private static final long HEAD_START_MILLIS = Duration.ofHours(1).toMillis();

    /** Lane 0 has what was published before a move to a store that spreads its writes, so it goes first. */
    private static final Comparator<LaneReader> ORDER = Comparator.comparing(
                    (LaneReader reader) -> reader.lane.number() != 0)
            .thenComparingLong(reader -> reader.peek().publishedAtMillis())
            .thenComparingInt(reader -> reader.lane.number());

    /** Where a reader goes on, and whether it has all that the feed held when it asked. */
    public record Progress(String cursor, boolean isCaughtUp) {}

    /** An entry that the reader passes. */
    private record Step(Place place, Entry entry, boolean isKept) {}

    private final RowStore rows;
    private final History history;
    private final ServiceClock clock;

    public FeedReader(RowStore rows, History history, ServiceClock clock) {
        this.rows = rows;
        this.history = history;
        this.clock = clock;
    }

    /** The cursor that is past every event so far. */
    public Progress present(Visibility visibility) {
        var name = new FeedName(visibility.owner(), visibility.consumer());
        long nowMillis = clock.nowMillis();
        Map<String, Head> heads = Lane.headsOf(rows, name.lanes());
        List<Place> ends = new ArrayList<>();
        for (Lane lane : name.lanes()) {
            Head head = heads.get(lane.partition());
            if (head != null) {
                ends.add(Place.of(lane, head.page(), head.page().entries().size() - 1));
            }
        }
        return new Progress(
                new FeedCursor(name.fingerprint(), nowMillis, expiryOfNewEvents(nowMillis), ends).toText(), true);
    }

    /**
     * @param cursor null for the oldest kept event
     * @param take is offered up to {@code limit} events, until it refuses one
     * @throws Problem if the reader cannot go on from its cursor without a loss
     */
    public Progress read(Visibility visibility, @Nullable String cursor, int limit, Predicate<StoredEvent> take) {
        var name = new FeedName(visibility.owner(), visibility.consumer());
        long nowMillis = clock.nowMillis();
        FeedCursor from = cursor == null
                ? new FeedCursor(name.fingerprint(), nowMillis, Long.MAX_VALUE, List.of())
                : FeedCursor.parse(cursor, name);
        if (from.validUntilMillis() <= nowMillis) {
            throw FeedProblem.tooOld();
        }

        Map<Integer, Place> places = new TreeMap<>();
        from.places().forEach(place -> places.put(place.lane(), place));
        Queue<LaneReader> unread = open(name, places, nowMillis);
        List<Step> steps = walk(unread, limit, from.startedAtMillis(), nowMillis);
        List<EventAddress> kept = steps.stream()
                .filter(Step::isKept)
                .map(step -> step.entry.event())
                .toList();
        Map<EventAddress, StoredEvent> events = kept.isEmpty() ? Map.of() : history.find(name.owner(), kept);

        int passed = 0;
        for (Step step : steps) {
            StoredEvent event = events.get(step.entry.event());
            if (event != null && !take.test(event)) {
                break;
            }
            places.put(step.place.lane(), step.place);
            passed++;
        }
        List<Entry> ahead = Stream.concat(
                        steps.stream().skip(passed).map(Step::entry),
                        unread.stream().map(LaneReader::peek))
                .toList();
        long validUntilMillis = ahead.stream()
                .mapToLong(entry -> Math.max(entry.expiresAtMillis(), from.startedAtMillis() + HEAD_START_MILLIS))
                .reduce(expiryOfNewEvents(nowMillis), Math::min);
        var next = new FeedCursor(from.feed(), from.startedAtMillis(), validUntilMillis, List.copyOf(places.values()));
        return new Progress(next.toText(), ahead.isEmpty());
    }

    private long expiryOfNewEvents(long nowMillis) {
        return nowMillis + history.retention().toMillis();
    }

    /** The lanes that have more. Takes out of {@code places} those whose lanes have since been evicted. */
    private Queue<LaneReader> open(FeedName name, Map<Integer, Place> places, long nowMillis) {
        List<Lane> lanes = name.lanes();
        Map<String, Head> heads = Lane.headsOf(rows, lanes);
        Queue<LaneReader> unread = new PriorityQueue<>(ORDER);
        for (Lane lane : lanes) {
            Head head = heads.get(lane.partition());
            Place place = places.get(lane.number());
            if (place != null && (head == null || place.page() < head.firstPage())) {
                if (!place.hasExpiredBy(nowMillis)) {
                    throw FeedProblem.tooNew();
                }
                places.remove(lane.number());
                place = null;
            }
            if (head != null) {
                var reader = new LaneReader(rows, lane, head, place);
                if (place != null && !place.isIn(reader.page())) {
                    throw reader.page().number() > place.page() ? FeedProblem.tooOld() : FeedProblem.tooNew();
                }
                if (reader.hasNext()) {
                    unread.add(reader);
                }
            }
        }
        return unread;
    }

    private static List<Step> walk(Queue<LaneReader> unread, int limit, long startedAtMillis, long nowMillis) {
        List<Step> steps = new ArrayList<>();
        for (int kept = 0; kept < limit && steps.size() < MAX_ENTRIES_PASSED && !unread.isEmpty(); ) {
            LaneReader reader = unread.remove();
            Entry entry = reader.peek();
            boolean isKept = entry.expiresAtMillis() > nowMillis;
            if (!isKept && entry.expiresAtMillis() > startedAtMillis + HEAD_START_MILLIS) {
                throw FeedProblem.tooOld();
            }
            steps.add(new Step(reader.advance(), entry, isKept));
            kept += isKept ? 1 : 0;
            if (reader.hasNext()) {
                unread.add(reader);
            }
        }
        return steps;
    }
}
