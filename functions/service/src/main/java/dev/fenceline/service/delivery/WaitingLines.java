package dev.fenceline.service.delivery;

import static java.util.Objects.requireNonNull;

import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The backlog: deliveries that wait, in one line for each subscription and asset, in order of sequence. Only the
 * first of a line is attempted, and it always has a message in the queue, an alarm that will send one, or a seat in the
 * {@link ChatRoom}. When it leaves, it queues the next.
 *
 * <p>The queue gives a line to one sender at a time, but may give a message out again while a slow sender still has it.
 * So both joining and leaving write first and then look again, and one of two that race sees what the other did. The slow
 * sender may also put back a delivery that has finished, which the next to join finds and clears.
 */
public final class WaitingLines {
    private final RowStore rows;
    private final DeliveryQueue queue;
    private final Alarms alarms;

    public WaitingLines(RowStore rows, DeliveryQueue queue, Alarms alarms) {
        this.rows = rows;
        this.queue = queue;
        this.alarms = alarms;
    }

    /** The id of the delivery that this one waits behind, if there is one. */
    public Optional<String> blockerOf(DeliveryTicket ticket) {
        return first(ticket).filter(first -> isAhead(first, ticket)).map(DeliveryTicket::deliveryId);
    }

    static boolean isAhead(DeliveryTicket one, DeliveryTicket other) {
        return one.deliveryId().compareTo(other.deliveryId()) < 0;
    }

    /** The first in the line that the ticket's delivery would wait in. */
    Optional<DeliveryTicket> first(DeliveryTicket ticket) {
        return front(ticket, 1).stream().findFirst();
    }

    List<DeliveryTicket> front(DeliveryTicket ticket, int limit) {
        return ticketsIn(rows.range(rangeOf(ticket), limit), ticket);
    }

    /** {@link #front} of each, by position. */
    List<List<DeliveryTicket>> fronts(List<DeliveryTicket> tickets, int limitEach) {
        List<List<Row>> found =
                rows.ranges(tickets.stream().map(WaitingLines::rangeOf).toList(), limitEach);
        return IntStream.range(0, tickets.size())
                .mapToObj(i -> ticketsIn(found.get(i), tickets.get(i)))
                .toList();
    }

    /** Tells for which of the tickets any delivery waits in its line. */
    Predicate<DeliveryTicket> hasLine(List<DeliveryTicket> tickets) {
        Set<String> standing = fronts(tickets, 1).stream()
                .flatMap(List::stream)
                .map(WaitingLines::lineOf)
                .collect(Collectors.toSet());
        return ticket -> !standing.isEmpty() && standing.contains(lineOf(ticket));
    }

    /** For a delivery that waits behind no other. Later ones then wait behind it. */
    void stand(DeliveryTicket ticket) {
        rows.write(placeOf(ticket));
    }

    /** Queues whichever is now the first in each ticket's line. */
    void wakeFirsts(List<DeliveryTicket> tickets) {
        wakeAll(fronts(tickets, 1).stream().flatMap(List::stream).toList());
    }

    void wakeAll(List<DeliveryTicket> tickets) {
        queue.enqueue(tickets.stream().map(DeliveryTicket::toRedrivenMessage).toList());
    }

    /** @param isPending tells whether the first of the line is still being tried, and so will pass its turn on */
    void joinBehind(DeliveryTicket ticket, Predicate<DeliveryTicket> isPending) {
        rows.write(placeOf(ticket));
        first(ticket)
                .filter(first -> !isAhead(first, ticket) || !isPending.test(first))
                .ifPresent(this::wake);
    }

    /**
     * Makes a delivery that has just been told to wait the first of its line. Its message may stay in the queue only
     * while both the delivery and the outage are new, which bounds what a subscription can pile up there.
     *
     * @param version that of the delivery's row
     * @param outageMillis for how long its subscription has been failing
     * @return whether its message is to stay in the queue; otherwise an alarm is set
     */
    boolean lead(Delivery waiting, long version, long outageMillis) {
        RowWrite place = placeOf(waiting.ticket());
        long ageWhenDueMillis =
                waiting.round().nextAttemptAtMillis() - waiting.round().queuedAtMillis();
        if (Math.max(ageWhenDueMillis, outageMillis) < queue.longestHoldMillis()) {
            rows.write(place);
            return true;
        }
        rows.writeAll(List.of(place, alarms.prepare(waiting, version)));
        return false;
    }

    /** For the first of a line. The next is queued beforehand, because a repeat could not tell that it is owed. */
    void leave(DeliveryTicket ticket) {
        Optional<DeliveryTicket> next = front(ticket, 2).stream()
                .filter(each -> !each.deliveryId().equals(ticket.deliveryId()))
                .findFirst();
        next.ifPresent(this::wake);
        remove(List.of(ticket));
        first(ticket).filter(first -> !next.equals(Optional.of(first))).ifPresent(this::wake);
    }

    /** Wakes no other. One that has been replayed meanwhile keeps its place. */
    void remove(List<DeliveryTicket> tickets) {
        rows.writeAll(tickets.stream()
                .map(ticket -> RowWrite.deleteUnlessNewer(keyOf(ticket), ticket.replay()))
                .toList());
    }

    /** Takes deliveries out from any places, without a sender's turn. Safe to repeat. */
    void withdraw(List<Delivery> pending) {
        List<DeliveryTicket> tickets = pending.stream().map(Delivery::ticket).toList();
        remove(tickets);
        Map<String, DeliveryTicket> foremost = new LinkedHashMap<>();
        tickets.forEach(
                ticket -> foremost.merge(lineOf(ticket), ticket, (one, other) -> isAhead(one, other) ? one : other));
        wakeAll(fronts(List.copyOf(foremost.values()), 1).stream()
                .flatMap(List::stream)
                .filter(first -> isAhead(requireNonNull(foremost.get(lineOf(first))), first))
                .toList());
        alarms.cancel(pending);
    }

    private static List<DeliveryTicket> ticketsIn(List<Row> places, DeliveryTicket ofLine) {
        return places.stream()
                .map(row -> ofLine.sibling(row.key().sort(), (int) row.version()))
                .toList();
    }

    private static RowRange rangeOf(DeliveryTicket ticket) {
        return RowRange.after(Table.DELIVERIES, lineOf(ticket), null);
    }

    private static RowWrite placeOf(DeliveryTicket ticket) {
        return RowWrite.putUnlessNewer(new Row(keyOf(ticket), ticket.replay(), new byte[0], Row.KEEP));
    }

    private void wake(DeliveryTicket ticket) {
        wakeAll(List.of(ticket));
    }

    private static RowKey keyOf(DeliveryTicket ticket) {
        return new RowKey(Table.DELIVERIES, lineOf(ticket), ticket.deliveryId());
    }

    private static String lineOf(DeliveryTicket ticket) {
        return RowKey.partitionOf("line", ticket.owner(), ticket.subscriptionId(), ticket.assetId());
    }
}
