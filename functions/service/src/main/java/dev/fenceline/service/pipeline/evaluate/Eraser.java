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
                case EVENTS -> eraseEvents(key, requireNonNull(history), position);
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

    /**
     * Deliveries are found from their events, so they go first. If they are many, the page is taken again.
     *
     * @param position that of the page, perhaps with a space and the last delivery that was looked at
     */
    private @Nullable String eraseEvents(AssetKey key, Erasure history, String position) {
        int space = position.indexOf(' ');
        String pageStart = space < 0 ? position : position.substring(0, space);
        Page<StoredEvent> events = ledger.history().coveredBy(key, history, pageAt(pageStart));
        DeliveryEraser.Progress done =
                deliveries.eraseOfFirst(events.items(), space < 0 ? null : position.substring(space + 1));
        ledger.history().erase(events.items().subList(0, done.events()));
        if (done.events() == events.items().size()) {
            return events.next();
        }
        return done.after() == null ? pageStart : pageStart + " " + done.after();
    }

    private static Paging pageAt(String position) {
        return new Paging(RECORDS_PER_PIECE, position.equals(Erasing.START) ? null : position);
    }
}
