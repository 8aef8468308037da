package dev.fenceline.service.pipeline.evaluate;

import static java.util.Objects.requireNonNull;

import dev.fenceline.service.assets.Erasing;
import dev.fenceline.service.delivery.DeliveryEraser;
import dev.fenceline.service.history.Erasure;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.tracks.TrackHead;
import dev.fenceline.service.visits.Ledger;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the rows of a removed asset. A piece takes one page of each part, in a few calls of the store. One pass is
 * enough, since dispatch deletes what it writes after the erasure has been recorded. Safe to repeat.
 */
public final class Eraser {
    private static final int RECORDS_PER_PIECE = 250;

    /** The start of a page of events, and the last of their deliveries that was looked at. Neither holds a space. */
    private record AmongEvents(String page, @Nullable String afterDelivery) {
        static AmongEvents of(String text) {
            String[] parts = text.split(" ", 2);
            return new AmongEvents(parts[0], parts.length == 1 ? null : parts[1]);
        }

        String text() {
            return afterDelivery == null ? page : page + " " + afterDelivery;
        }
    }

    private final RowStore rows;
    private final Ledger ledger;
    private final DeliveryEraser deliveries;

    public Eraser(RowStore rows, Ledger ledger, DeliveryEraser deliveries) {
        this.rows = rows;
        this.ledger = ledger;
        this.deliveries = deliveries;
    }

    /** Returns what is left to do, or null. */
    @Nullable
    Erasing eraseSome(AssetKey key, Erasing erasing, TrackHead.Erased track, long nowMillis) {
        Erasure history = erasing.history();
        if (history != null) {
            ledger.erasures().record(key, history, nowMillis);
        }
        Map<Erasing.Part, String> left = new EnumMap<>(Erasing.Part.class);
        erasing.unfinished().forEach((part, position) -> {
            Paging page = pageAt(position);
            String next = switch (part) {
                case TRACK -> ledger.tracks().eraseSome(key, track, page);
                case EVENTS -> eraseEvents(key, requireNonNull(history), AmongEvents.of(position));
                case VISITS -> ledger.visits().eraseSome(key, requireNonNull(history), page);
                case ALERTS -> ledger.alerts().eraseSome(key, requireNonNull(history), page);
                // A delivery can join their index for as long as it exists.
                case DELIVERIES ->
                    left.containsKey(Erasing.Part.EVENTS)
                            ? position
                            : deliveries.eraseSome(key, requireNonNull(history), page.after());
            };
            if (next != null) {
                left.put(part, next);
            }
        });
        if (!left.isEmpty()) {
            return new Erasing(history, left);
        }
        rows.overwriteDeleted();
        return null;
    }

    /** Deliveries are found from their events, so they go first. If they are many, the page is taken again. */
    private @Nullable String eraseEvents(AssetKey key, Erasure history, AmongEvents position) {
        Page<StoredEvent> events = ledger.history().coveredBy(key, history, pageAt(position.page));
        DeliveryEraser.Progress done = deliveries.eraseOfFirst(events.items(), position.afterDelivery);
        ledger.history().erase(events.items().subList(0, done.events()));
        return done.events() == events.items().size()
                ? events.next()
                : new AmongEvents(position.page, done.after()).text();
    }

    private static Paging pageAt(String position) {
        return new Paging(RECORDS_PER_PIECE, position.equals(Erasing.START) ? null : position);
    }
}
