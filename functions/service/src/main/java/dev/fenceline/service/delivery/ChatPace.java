package dev.fenceline.service.delivery;

import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.subscriptions.Subscription.Format;
import java.time.Duration;

/**
 * When a chat may have its next request. A sender books the request by a conditional write, so however many there are,
 * and even if the queue hands a call out twice, one goes at a time. Thread-safe.
 */
public final class ChatPace {
    private static final long SLACK_GAP_MILLIS = 1_000;

    /** 25 requests in five minutes. */
    private static final long TEAMS_GAP_MILLIS = 12_000;

    /** If the sender is not heard of again: a subscriber's ten seconds, the longest gap, and time for the store. */
    private static final long BOOKING_MILLIS = 30_000;

    private static final long RETENTION_MILLIS = Duration.ofDays(1).toMillis();

    /** As read, with the version that a booking must replace. */
    record Opening(RowKey key, long atMillis, long version) {}

    private final RowStore rows;
    private final ServiceClock clock;

    public ChatPace(RowStore rows, ServiceClock clock) {
        this.rows = rows;
        this.clock = clock;
    }

    Opening next(DeliveryTicket call) {
        var key = new RowKey(Table.DELIVERIES, RowKey.partitionOf("chat", call.owner(), call.subscriptionId()), "pace");
        return rows.get(key)
                .map(row ->
                        new Opening(key, Binary.decode("a chat's pace", row.value(), Unpacker::count), row.version()))
                .orElseGet(() -> new Opening(key, 0, 0));
    }

    /** Returns false if another sender was first. */
    boolean book(Opening opening) {
        return close(opening.key, opening.version + 1, BOOKING_MILLIS);
    }

    /** Ends a booking. The gap counts from the answer, since only then is the request known to have arrived. */
    void requested(Opening booked, Format format) {
        close(booked.key, booked.version + 2, format == Format.TEAMS ? TEAMS_GAP_MILLIS : SLACK_GAP_MILLIS);
    }

    /** Ends a booking that made no request. */
    void cancel(Opening booked) {
        close(booked.key, booked.version + 2, 0);
    }

    private boolean close(RowKey key, long version, long forMillis) {
        long untilMillis = clock.nowMillis() + forMillis;
        byte[] value = Binary.encode(out -> out.count(untilMillis));
        return rows.write(RowWrite.advance(new Row(key, version, value, untilMillis + RETENTION_MILLIS)));
    }
}
