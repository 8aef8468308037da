package dev.fenceline.service.delivery;

import static java.util.Objects.requireNonNull;

import dev.fenceline.service.history.Erasure;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.stores.RowScan;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Erases the deliveries of an asset, a bounded part at a time. The erasure must have been recorded, since that is how a
 * sender knows to drop those that the queue still hands out.
 */
public final class DeliveryEraser {
    private static final int ERASED_AT_ONCE = 500;

    /** The search for the deliveries of events goes a few events at a time, and stops at the first of two bounds. */
    private static final int EVENTS_SEARCHED_AT_ONCE = 32;

    private static final int MAX_SEARCHES = 8;
    private static final int MAX_FOUND = 2_000;
    private static final int ROWS_PER_SEARCH = 250;

    /**
     * @param events how many are done
     * @param after where the search for the next one's deliveries goes on, if it has begun
     */
    public record Progress(int events, @Nullable String after) {}

    private final RowStore rows;
    private final WaitingLines lines;
    private final Deliveries stored;

    DeliveryEraser(RowStore rows, WaitingLines lines, Deliveries stored) {
        this.rows = rows;
        this.lines = lines;
        this.stored = stored;
    }

    /** Erases the deliveries of one asset's events, to any subscription. Call it before the history forgets them. */
    public void eraseOf(List<StoredEvent> events) {
        String after = null;
        for (int done = 0; done < events.size(); ) {
            Progress progress = eraseOfFirst(events.subList(done, events.size()), after);
            done += progress.events;
            after = progress.after;
        }
    }

    /**
     * As {@link #eraseOf}, for as many of one asset's events as take a few calls of the store.
     *
     * @param resumeAfter that of the last call's progress
     */
    public Progress eraseOfFirst(List<StoredEvent> events, @Nullable String resumeAfter) {
        Map<String, Delivery> found = new LinkedHashMap<>();
        int done = 0;
        String after = resumeAfter;
        int atOnce = EVENTS_SEARCHED_AT_ONCE;
        for (int searches = 0;
                done < events.size() && searches < MAX_SEARCHES && found.size() < MAX_FOUND;
                searches++) {
            // An event that fills a read is likely to be followed by more such.
            atOnce = after == null ? atOnce : 1;
            Progress progress = search(events.subList(done, Math.min(done + atOnce, events.size())), after, found);
            done += progress.events;
            after = progress.after;
        }
        erase(List.copyOf(found.values()));
        return new Progress(done, after);
    }

    /** One read, which stops at the first event that has more rows. Those of version 1 lie among a whole fleet's. */
    private Progress search(List<StoredEvent> events, @Nullable String after, Map<String, Delivery> found) {
        List<List<RowRange>> ranges = events.stream().map(DeliveryKeys::around).toList();
        // The event at which the last search stopped may have left the history since.
        Iterator<List<Row>> pages = rows.ranges(
                        ranges.stream()
                                .flatMap(List::stream)
                                .map(range -> after != null && after.startsWith(requireNonNull(range.after()))
                                        ? range.resumedAt(after)
                                        : range)
                                .toList(),
                        ROWS_PER_SEARCH)
                .iterator();
        for (int done = 0; done < events.size(); done++) {
            AssetKey asset = events.get(done).key();
            List<List<Row>> own =
                    Stream.generate(pages::next).limit(ranges.get(done).size()).toList();
            own.stream()
                    .flatMap(List::stream)
                    .map(row -> Deliveries.decode(asset.owner(), row).delivery())
                    .filter(delivery -> delivery.event().key().equals(asset))
                    .forEach(delivery -> found.put(delivery.id(), delivery));
            Optional<String> unreadAfter = own.stream()
                    .filter(page -> page.size() == ROWS_PER_SEARCH)
                    .map(page -> RowScan.position(page.get(ROWS_PER_SEARCH - 1)))
                    .min(Comparator.naturalOrder());
            if (unreadAfter.isPresent()) {
                return new Progress(done, unreadAfter.get());
            }
        }
        return new Progress(events.size(), null);
    }

    /**
     * Erases some of the covered deliveries whose events the history may have forgotten. {@link #eraseOf} finds the rest.
     *
     * @param after null at first, and then what the last call returned
     * @return null if none is left
     */
    public @Nullable String eraseSome(AssetKey asset, Erasure erasure, @Nullable String after) {
        List<String> ids =
                rows.range(DeliveryKeys.byAssetUpTo(asset, erasure.sequence(), after), ERASED_AT_ONCE).stream()
                        .map(RowScan::position)
                        .toList();
        Map<Boolean, List<Delivery>> byCovered = stored.findAll(asset.owner(), ids).stream()
                .map(Deliveries.Stored::delivery)
                .collect(Collectors.partitioningBy(
                        each -> erasure.covers(each.event().transition())));
        erase(requireNonNull(byCovered.get(true)));
        List<String> spared =
                requireNonNull(byCovered.get(false)).stream().map(Delivery::id).toList();
        rows.writeAll(ids.stream()
                .filter(id -> !spared.contains(id))
                .map(id -> RowWrite.delete(DeliveryKeys.byAsset(asset, id)))
                .toList());
        return ids.size() < ERASED_AT_ONCE ? null : ids.get(ids.size() - 1);
    }

    /**
     * For a queue whose messages can be rewritten. By position, each body as it is, or a ticket in place of an erased
     * event. The message must stay: a sender may yet write its row, and after a crash nothing else would find that.
     */
    public List<String> withoutErasedEvents(List<String> messageBodies) {
        List<Optional<Delivery>> carried = messageBodies.stream()
                .map(body -> DeliveryMessage.readable(body).map(DeliveryMessage::carried))
                .toList();
        Predicate<Delivery> isErased =
                stored.isErased(carried.stream().flatMap(Optional::stream).toList());
        return IntStream.range(0, carried.size())
                .mapToObj(i -> carried.get(i)
                        .filter(isErased)
                        .map(erased -> erased.ticket().toMessage().body())
                        .orElse(messageBodies.get(i)))
                .toList();
    }

    /** For a delivery that a sender may have written after the erasure had passed. */
    void eraseWhole(Delivery delivery) {
        erase(List.of(delivery));
        delete(List.of(delivery), each -> DeliveryKeys.byAsset(each.event().key(), each.id()));
        rows.overwriteDeleted();
    }

    /** The delivery itself goes last, so that a repeat finds whatever a crash left. {@link #eraseSome} clears its index. */
    private void erase(List<Delivery> deliveries) {
        lines.withdraw(deliveries.stream().filter(Delivery::isPending).toList());
        delete(deliveries, each -> DeliveryKeys.failure(each.owner(), each.id()));
        delete(deliveries, each -> DeliveryKeys.delivery(each.owner(), each.id()));
    }

    private void delete(List<Delivery> deliveries, Function<Delivery, RowKey> key) {
        rows.writeAll(deliveries.stream().map(key).map(RowWrite::delete).toList());
    }
}
