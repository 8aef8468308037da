package dev.fenceline.service.delivery;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.stores.SortKeys;
import java.util.List;

/**
 * Where {@link WaitingLines} that are due wait for a chat's next request, each with a seat, in order of arrival.
 *
 * <p>While any seat is taken, the queue holds a call for the subscription. A call marks the room as attended, which
 * spares those who come a call of their own. Entering and leaving both write first and then look, so of two that race
 * one sees the other. Any ticket of the subscription names its room. Thread-safe.
 */
public final class ChatRoom {
    /** The mark lapses this long after its call was due, and the sweep then makes up for a call that is lost. */
    private static final long ATTENDANCE_MARGIN_MILLIS = 120_000;

    private static final long MIN_LOOK_AGAIN_MILLIS = 2_000;

    /** @param ticket names the line */
    record Seat(RowKey key, DeliveryTicket ticket) {}

    private final RowStore rows;
    private final DeliveryQueue queue;
    private final Alarms alarms;
    private final ServiceClock clock;

    public ChatRoom(RowStore rows, DeliveryQueue queue, Alarms alarms, ServiceClock clock) {
        this.rows = rows;
        this.queue = queue;
        this.alarms = alarms;
        this.clock = clock;
    }

    /** Each entry has a seat of its own, so that clearing an earlier one cannot take it away. */
    void enter(DeliveryTicket ticket) {
        var seat = new RowKey(Table.DELIVERIES, seatsOf(ticket), Ids.random(SortKeys.of(clock.nowMillis())));
        rows.write(RowWrite.put(new Row(seat, 1, Json.bytes(ticket), Row.KEEP)));
        callUnlessAttended(ticket);
    }

    /** For the sweep. */
    void callIfForgotten(Alarms.Watch watch) {
        DeliveryTicket call = DeliveryTicket.chatCall(watch.owner(), watch.subscriptionId());
        if (!firstSeats(call, 1).isEmpty()) {
            callUnlessAttended(call);
        }
    }

    private void callUnlessAttended(DeliveryTicket ticket) {
        if (rows.get(attendanceOf(ticket))
                .filter(mark -> mark.evictAtMillis() > clock.nowMillis())
                .isEmpty()) {
            call(ticket);
        }
    }

    void call(DeliveryTicket ticket) {
        queue.enqueue(List.of(
                DeliveryTicket.chatCall(ticket.owner(), ticket.subscriptionId()).toRedrivenMessage()));
    }

    List<Seat> firstSeats(DeliveryTicket call, int limit) {
        return rows.range(RowRange.after(Table.DELIVERIES, seatsOf(call), null), limit).stream()
                .map(row -> new Seat(row.key(), StoredJson.read(row.value(), DeliveryTicket.class)))
                .toList();
    }

    void clear(List<Seat> seats) {
        rows.writeAll(seats.stream().map(seat -> RowWrite.delete(seat.key)).toList());
    }

    /** How long a call may wait in the queue, where a release cannot reach it. */
    long lookAgainMillis() {
        return Math.max(MIN_LOOK_AGAIN_MILLIS, queue.longestHoldMillis());
    }

    /** The call is to stay in the queue until it has {@linkplain #leave left}. If it was handed out twice, it may be gone. */
    void attend(DeliveryTicket call, long backInMillis) {
        long lapseMillis = clock.nowMillis() + backInMillis + ATTENDANCE_MARGIN_MILLIS;
        alarms.watch(call, lapseMillis);
        rows.write(RowWrite.put(new Row(attendanceOf(call), 1, new byte[0], lapseMillis)));
    }

    /** Returns false if a seat is taken, so that the call must stay. */
    boolean leave(DeliveryTicket call) {
        rows.write(RowWrite.delete(attendanceOf(call)));
        return firstSeats(call, 1).isEmpty();
    }

    private static String seatsOf(DeliveryTicket ticket) {
        return RowKey.partitionOf("seats", ticket.owner(), ticket.subscriptionId());
    }

    private static RowKey attendanceOf(DeliveryTicket ticket) {
        return new RowKey(
                Table.DELIVERIES, RowKey.partitionOf("chat", ticket.owner(), ticket.subscriptionId()), "attended");
    }
}
