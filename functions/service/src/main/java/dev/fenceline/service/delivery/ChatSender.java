package dev.fenceline.service.delivery;

import dev.fenceline.service.delivery.ChatRoom.Seat;
import dev.fenceline.service.delivery.Deliveries.Change;
import dev.fenceline.service.delivery.Deliveries.Stored;
import dev.fenceline.service.port.Metric;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.subscriptions.Subscriber;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.subscriptions.Subscriptions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Makes all requests to Slack and Teams, at their pace. A request takes deliveries from the front of the lines that
 * are seated in the {@link ChatRoom}, so none overtakes another of its asset. Each of those lines then gets a message
 * in the queue before it loses its seat, and the {@link Sender} decides what its first does next. Thread-safe.
 */
public final class ChatSender {
    private final Subscriptions subscriptions;
    private final Deliveries deliveries;
    private final WaitingLines lines;
    private final ChatRoom room;
    private final ChatPace pace;
    private final Attempts attempts;
    private final ServiceClock clock;
    private final Telemetry telemetry;

    public ChatSender(
            Subscriptions subscriptions,
            Deliveries deliveries,
            WaitingLines lines,
            ChatRoom room,
            ChatPace pace,
            Attempts attempts,
            ServiceClock clock,
            Telemetry telemetry) {
        this.subscriptions = subscriptions;
        this.deliveries = deliveries;
        this.lines = lines;
        this.room = room;
        this.pace = pace;
        this.attempts = attempts;
        this.clock = clock;
        this.telemetry = telemetry;
    }

    /** For a delivery that is due, and waits behind no other. */
    SendResult admit(DeliveryTicket ticket) {
        lines.stand(ticket);
        room.enter(ticket);
        return SendResult.SET_ASIDE;
    }

    /** Ends a call in favour of a new one, since SQS hands a message out only so many times. */
    SendResult renew(DeliveryTicket call) {
        room.call(call);
        return SendResult.DELETE;
    }

    /** Ends a call that nobody answers. Each seated line gets a message of its own, by which it can be given up. */
    SendResult handAllBack(DeliveryTicket call) {
        for (List<Seat> seats = room.firstSeats(call, ChatMessages.MAX_LINES);
                !seats.isEmpty();
                seats = room.firstSeats(call, ChatMessages.MAX_LINES)) {
            handBack(seats);
        }
        return room.leave(call) ? SendResult.DELETE : renew(call);
    }

    /** @param restMillis unless 0, the subscriber is not to be dialled for this long */
    SendResult answer(DeliveryTicket call, long restMillis) {
        List<Seat> seats = room.firstSeats(call, ChatMessages.MAX_LINES);
        if (seats.isEmpty()) {
            return room.leave(call) ? SendResult.DELETE : SendResult.retryAfter(0);
        }
        Subscriber subscriber = subscriptions
                .findWithHealth(call.owner(), call.subscriptionId())
                .filter(found -> found.subscription().active()
                        && found.subscription().target().format().isChat())
                .orElse(null);
        if (subscriber == null) {
            handBack(seats);
            return renew(call);
        }
        ChatPace.Opening opening = pace.next(call);
        long nowMillis = clock.nowMillis();
        long heldMillis = Math.min(subscriber.heldUntilMillis() - nowMillis, room.lookAgainMillis());
        long waitMillis = Math.max(Math.max(heldMillis, restMillis), opening.atMillis() - nowMillis);
        room.attend(call, Math.max(0, waitMillis));
        if (waitMillis > 0 || !pace.book(opening)) {
            return SendResult.retryAfter(Math.max(0, waitMillis));
        }
        serve(seats, subscriber, opening);
        return renew(call);
    }

    /** Lines of which nothing fitted keep their seats, and so come first next time. */
    private void serve(List<Seat> seats, Subscriber subscriber, ChatPace.Opening booked) {
        Subscription.Format format = subscriber.subscription().target().format();
        List<Stored> ready = ready(linesOf(seats), subscriber.subscription());
        int count = ChatMessages.fitting(
                format,
                ready.stream()
                        .map(each -> ChatMessages.line(Event.of(each.delivery().event())))
                        .toList());
        List<Stored> taken = ready.subList(0, count);
        if (taken.isEmpty()) {
            pace.cancel(booked);
        } else {
            send(taken, subscriber);
            pace.requested(booked, format);
        }
        Set<String> served = assetsOf(taken);
        Set<String> wanting = assetsOf(ready);
        handBack(seats.stream()
                .filter(seat -> served.contains(seat.ticket().assetId())
                        || !wanting.contains(seat.ticket().assetId()))
                .toList());
    }

    /** A line goes if its first is due, and as far as its deliveries are pending. */
    private List<Stored> ready(List<DeliveryTicket> seated, Subscription subscription) {
        List<DeliveryTicket> fronts = interleaved(lines.fronts(seated, ChatMessages.MAX_LINES - seated.size() + 1));
        List<String> ids = fronts.stream().map(DeliveryTicket::deliveryId).toList();
        Map<String, Stored> found = deliveries.findAll(seated.get(0).owner(), ids).stream()
                .collect(Collectors.toMap(each -> each.delivery().id(), each -> each));
        long nowMillis = clock.nowMillis();
        Set<String> begun = new HashSet<>();
        Set<String> stopped = new HashSet<>();
        List<Stored> ready = new ArrayList<>();
        for (DeliveryTicket ticket : fronts) {
            Stored stored = found.get(ticket.deliveryId());
            boolean isFirst = begun.add(ticket.assetId());
            if (stored == null
                    || !stored.delivery().isPending()
                    || (isFirst && !stored.delivery().isDue(subscription, nowMillis))) {
                stopped.add(ticket.assetId());
            } else if (!stopped.contains(ticket.assetId())) {
                ready.add(stored);
            }
        }
        return ready;
    }

    /** A message's worth: the first of every line, then the second, and so on, so that one busy asset cannot fill it. */
    private static List<DeliveryTicket> interleaved(List<List<DeliveryTicket>> fronts) {
        return IntStream.range(0, ChatMessages.MAX_LINES)
                .boxed()
                .flatMap(place ->
                        fronts.stream().filter(front -> place < front.size()).map(front -> front.get(place)))
                .limit(ChatMessages.MAX_LINES)
                .toList();
    }

    /** Ids sort in each asset's order, and otherwise about by time. */
    private void send(List<Stored> taken, Subscriber subscriber) {
        List<Stored> before = taken.stream()
                .sorted(Comparator.comparing(each -> each.delivery().id()))
                .toList();
        List<Delivery> after =
                attempts.dial(before.stream().map(Stored::delivery).toList(), subscriber);
        List<Delivery> ended = deliveries.replaceInLines(IntStream.range(0, before.size())
                .mapToObj(i -> new Change(before.get(i), after.get(i)))
                .toList());
        List<DeliveryTicket> failed = ended.stream()
                .filter(each -> each.status() == Delivery.Status.FAILED)
                .map(Delivery::ticket)
                .toList();
        telemetry.record(Metric.DELIVERIES_FAILED, failed.size());
        // The sender passes these on to the dead-letter queue, which operators watch.
        lines.wakeAll(failed);
    }

    private void handBack(List<Seat> seats) {
        lines.wakeFirsts(linesOf(seats));
        room.clear(seats);
    }

    /** One ticket for each, though a line may have several seats. */
    private static List<DeliveryTicket> linesOf(List<Seat> seats) {
        Set<String> assets = new HashSet<>();
        return seats.stream()
                .map(Seat::ticket)
                .filter(ticket -> assets.add(ticket.assetId()))
                .toList();
    }

    private static Set<String> assetsOf(List<Stored> deliveries) {
        return deliveries.stream()
                .map(each -> each.delivery().event().key().asset())
                .collect(Collectors.toSet());
    }
}
