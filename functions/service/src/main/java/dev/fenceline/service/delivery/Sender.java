package dev.fenceline.service.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.service.delivery.Deliveries.Change;
import dev.fenceline.service.delivery.Deliveries.Stored;
import dev.fenceline.service.delivery.Delivery.Status;
import dev.fenceline.service.delivery.Sending.Outcome;
import dev.fenceline.service.port.Metric;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.port.UnreadableDataException;
import dev.fenceline.service.stores.ParkedKind;
import dev.fenceline.service.stores.Parking;
import dev.fenceline.service.subscriptions.Health;
import dev.fenceline.service.subscriptions.Subscriber;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.subscriptions.Subscriptions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes a message of the queue as far as it can go now, and says what the queue should do with it. A new delivery gets
 * its row when its first attempt has ended, or when it must wait. Thread-safe.
 */
public final class Sender {
    private static final SendResult RETRY_SOON = SendResult.retryAfter(5_000);
    private static final int SETTLED_AT_ONCE = 200;
    private static final String GIVEN_UP = "The queue gave up on it.";

    /** After this, a prepared message is looked up again, since its asset may have been erased. */
    private static final long PREPARED_FOR_MILLIS = 1_000;

    private final Subscriptions subscriptions;
    private final Deliveries deliveries;
    private final WaitingLines lines;
    private final Attempts attempts;
    private final ChatSender chats;
    private final Parking parking;
    private final ServiceClock clock;
    private final Telemetry telemetry;

    public Sender(
            Subscriptions subscriptions,
            Deliveries deliveries,
            WaitingLines lines,
            Attempts attempts,
            ChatSender chats,
            Parking parking,
            ServiceClock clock,
            Telemetry telemetry) {
        this.subscriptions = subscriptions;
        this.deliveries = deliveries;
        this.lines = lines;
        this.attempts = attempts;
        this.chats = chats;
        this.parking = parking;
        this.clock = clock;
        this.telemetry = telemetry;
    }

    public SendResult send(String messageBody) {
        return sendAfter(messageBody, 0);
    }

    /** Unless {@code restMillis} is 0, makes the delivery wait for that long, where it would have been attempted. */
    public SendResult sendAfter(String messageBody, long restMillis) {
        Outcome outcome = prepare(List.of(messageBody)).get(0).run(restMillis);
        Delivery unrecorded = outcome.unrecorded();
        return unrecorded == null
                ? outcome.result()
                : record(List.of(unrecorded)).get(0);
    }

    /** Makes together the look-ups that first attempts need. Each message must be the next of a group of its own. */
    public List<Sending> prepare(List<String> messageBodies) {
        long nowMillis = clock.nowMillis();
        List<Optional<DeliveryMessage>> messages =
                messageBodies.stream().map(DeliveryMessage::readable).toList();
        Predicate<Delivery> isClear = isClear(messages.stream()
                .map(message -> message.map(DeliveryMessage::carried).orElse(null))
                .filter(Objects::nonNull)
                .toList());
        List<Sending> prepared = new ArrayList<>();
        for (int i = 0; i < messages.size(); i++) {
            String body = messageBodies.get(i);
            Delivery clear = messages.get(i)
                    .map(DeliveryMessage::carried)
                    .filter(isClear)
                    .orElse(null);
            long revision =
                    messages.get(i).map(DeliveryMessage::subscriptionRevision).orElse(0L);
            prepared.add(restMillis -> clear != null && clock.nowMillis() - nowMillis < PREPARED_FOR_MILLIS
                    ? attemptFirst(body, clear, revision, restMillis)
                    : Outcome.of(lookUpAndSend(body, restMillis)));
        }
        return prepared;
    }

    /** Stores what {@link Outcome#unrecorded} gave, and tells by position what to do with each message. */
    public List<SendResult> record(List<Delivery> delivered) {
        try {
            return deliveries
                    .replaceAll(delivered.stream()
                            .map(each -> new Change(deliveries.unwritten(each), each))
                            .toList())
                    .stream()
                    .map(isMade -> isMade ? SendResult.DELETE : RETRY_SOON)
                    .toList();
        } catch (RuntimeException e) {
            telemetry.warn("Deliveries could not be recorded, and will be sent again.", e);
            return Collections.nCopies(delivered.size(), RETRY_SOON);
        }
    }

    /** Marks as failed, if it is still pending, the delivery of a message that reached the dead-letter queue. Returns false to be given it again. */
    public boolean abandon(String messageBody) {
        return handle(messageBody, this::giveUp, chats::renew).action() != SendResult.Action.RETRY;
    }

    /** As {@link #abandon}, for a message that no sender has taken for days. Those that wait in its line fail with it. */
    public boolean abandonStale(String messageBody) {
        return handle(messageBody, this::giveUpLine, chats::handAllBack).action() != SendResult.Action.RETRY;
    }

    private SendResult giveUp(Stored stored) {
        return finish(stored, stored.delivery().finished(Status.FAILED, GIVEN_UP));
    }

    /** The first goes last, since its message is what brings a sender back to the line. */
    private SendResult giveUpLine(Stored first) {
        int ended;
        do {
            ended = finishSomeBehind(first, Status.FAILED, GIVEN_UP);
        } while (ended > 0);
        return giveUp(first);
    }

    /** Tells which of them have no row and no line to wait in. If that cannot be told, each meets the fault by itself. */
    private Predicate<Delivery> isClear(List<Delivery> carried) {
        try {
            Predicate<DeliveryTicket> hasLine =
                    lines.hasLine(carried.stream().map(Delivery::ticket).toList());
            return deliveries.isUnwritten(carried).and(each -> !hasLine.test(each.ticket()));
        } catch (RuntimeException e) {
            return each -> false;
        }
    }

    private Outcome attemptFirst(String messageBody, Delivery clear, long revision, long restMillis) {
        var succeeded = new AtomicReference<@Nullable Delivery>();
        SendResult result = orRetry(() -> orPark(
                messageBody,
                () -> attempt(deliveries.unwritten(clear), subscriberOf(clear, revision, 0), restMillis, delivered -> {
                    succeeded.set(delivered);
                    return SendResult.DELETE;
                })));
        return new Outcome(result, succeeded.get());
    }

    private SendResult lookUpAndSend(String messageBody, long restMillis) {
        return handle(
                messageBody,
                stored -> attempt(
                        stored,
                        subscriberOfStored(stored.delivery()),
                        restMillis,
                        delivered -> finish(stored, delivered)),
                call -> chats.answer(call, restMillis));
    }

    /** @param work for a pending delivery that waits behind no other */
    private SendResult handle(
            String messageBody, Function<Stored, SendResult> work, Function<DeliveryTicket, SendResult> chatWork) {
        return orRetry(() -> orPark(messageBody, () -> {
            DeliveryMessage message = DeliveryMessage.fromBody(messageBody);
            DeliveryTicket ticket = message.ticket();
            if (ticket.callsChat()) {
                return chatWork.apply(ticket);
            }
            Optional<DeliveryTicket> first = lines.first(ticket);
            boolean isBehind = first.isPresent() && WaitingLines.isAhead(first.get(), ticket);
            SendResult result = orPark(messageBody, () -> ifPending(message, isBehind ? this::waitInLine : work));
            if (!result.isUnfinished() && first.isPresent() && leads(ticket, first.get())) {
                lines.leave(ticket);
            }
            return result;
        }));
    }

    private SendResult orRetry(Supplier<SendResult> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            telemetry.warn("A delivery could not be processed, and will be tried again.", e);
            return RETRY_SOON;
        }
    }

    /** A ticket from before a replay does not speak for the place that the replay has taken. */
    private static boolean leads(DeliveryTicket ticket, DeliveryTicket first) {
        return first.deliveryId().equals(ticket.deliveryId()) && first.replay() <= ticket.replay();
    }

    private SendResult orPark(String messageBody, Supplier<SendResult> work) {
        try {
            return work.get();
        } catch (UnreadableDataException e) {
            parking.park(ParkedKind.QUEUE_MESSAGE, clock.nowMillis(), messageBody.getBytes(UTF_8), e);
            return SendResult.DELETE;
        }
    }

    private SendResult ifPending(DeliveryMessage message, Function<Stored, SendResult> work) {
        DeliveryTicket ticket = message.ticket();
        Optional<Stored> found = deliveries.findQueued(message);
        if (found.isPresent() && ticket.replay() > replayOf(found.get())) {
            deliveries.reopen(List.of(found.get()));
            found = deliveries.find(ticket.owner(), ticket.deliveryId());
        }
        if (found.isEmpty() || ticket.replay() < replayOf(found.get())) {
            return SendResult.DELETE;
        }
        if (ticket.replay() > replayOf(found.get())) {
            return RETRY_SOON;
        }
        return switch (found.get().delivery().status()) {
            case PENDING -> work.apply(found.get());
            case FAILED -> SendResult.DEAD_LETTER;
            case DELIVERED, CANCELLED, DISMISSED -> SendResult.DELETE;
        };
    }

    /** A line holds only tickets. Returns false if another sender wrote the row first. */
    private boolean giveRow(Stored stored) {
        return stored.hasRow() || deliveries.replace(stored, stored.delivery());
    }

    private SendResult waitInLine(Stored stored) {
        if (!giveRow(stored)) {
            return RETRY_SOON;
        }
        lines.joinBehind(
                stored.delivery().ticket(),
                first -> deliveries
                        .find(first.owner(), first.deliveryId())
                        .filter(found -> found.delivery().isPending())
                        .isPresent());
        return SendResult.SET_ASIDE;
    }

    /** One that has waited may be here because of a release, which a reading from before would not show. */
    private @Nullable Subscriber subscriberOfStored(Delivery delivery) {
        Delivery.Round round = delivery.round();
        return subscriberOf(delivery, 0, round.nextAttemptAtMillis() == 0 ? round.queuedAtMillis() : clock.nowMillis());
    }

    private @Nullable Subscriber subscriberOf(Delivery delivery, long revision, long sinceMillis) {
        return subscriptions
                .findRecent(delivery.owner(), delivery.subscriptionId(), revision, sinceMillis, clock.nowMillis())
                .orElse(null);
    }

    private SendResult attempt(
            Stored stored, @Nullable Subscriber subscriber, long restMillis, Function<Delivery, SendResult> onSuccess) {
        Delivery delivery = stored.delivery();

        if (subscriber == null) {
            return finishLine(stored, Status.CANCELLED, "The subscription was deleted.");
        }
        if (!subscriber.subscription().active()) {
            return finishLine(stored, Status.FAILED, "The subscription was paused.");
        }
        Subscription subscription = subscriber.subscription();
        if (subscription.target().format().isChat()) {
            if (!delivery.isDue(subscription, clock.nowMillis())) {
                return waitAtFront(stored, delivery, subscriber.outage());
            }
            return giveRow(stored) ? chats.admit(delivery.ticket()) : RETRY_SOON;
        }
        Delivery after = attempts.advance(delivery, subscriber, restMillis);
        if (after.isPending()) {
            return waitAtFront(stored, after, subscriber.outage());
        }
        return after.status() == Status.DELIVERED ? onSuccess.apply(after) : finish(stored, after);
    }

    /** Saves even a delivery that has not changed, because each alarm needs a version of its own. */
    private SendResult waitAtFront(Stored before, Delivery waiting, Health.@Nullable Outage outage) {
        if (!deliveries.replace(before, waiting)) {
            return RETRY_SOON;
        }
        long nowMillis = clock.nowMillis();
        long outageMillis = outage == null ? 0 : nowMillis - outage.sinceMillis();
        return lines.lead(waiting, before.version() + 1, outageMillis)
                ? SendResult.retryAfter(Math.max(0, waiting.round().nextAttemptAtMillis() - nowMillis))
                : SendResult.SET_ASIDE;
    }

    /** Those behind it need no attempt either, so many end with it, and not one for each trip through the queue. */
    private SendResult finishLine(Stored first, Status as, String because) {
        finishSomeBehind(first, as, because);
        return finish(first, first.delivery().finished(as, because));
    }

    /** Returns how many it finished. */
    private int finishSomeBehind(Stored first, Status as, String because) {
        DeliveryTicket ticket = first.delivery().ticket();
        List<DeliveryTicket> front = lines.front(ticket, SETTLED_AT_ONCE);
        if (front.isEmpty() || !leads(ticket, front.get(0))) {
            return 0;
        }
        List<String> ids =
                front.stream().skip(1).map(DeliveryTicket::deliveryId).toList();
        List<Delivery> ended = deliveries.replaceInLines(deliveries.findAll(ticket.owner(), ids).stream()
                .filter(each -> each.delivery().isPending())
                .map(each -> new Change(each, each.delivery().finished(as, because)))
                .toList());
        ended.forEach(this::count);
        return ended.size();
    }

    /** If another sender changed the delivery meanwhile, the message comes again and finds what it did. */
    private SendResult finish(Stored before, Delivery finished) {
        if (!deliveries.replace(before, finished)) {
            return RETRY_SOON;
        }
        count(finished);
        return finished.status() == Status.FAILED ? SendResult.DEAD_LETTER : SendResult.DELETE;
    }

    private void count(Delivery finished) {
        if (finished.status() == Status.FAILED) {
            telemetry.record(Metric.DELIVERIES_FAILED, 1);
        }
    }

    private static int replayOf(Stored stored) {
        return stored.delivery().round().replay();
    }
}
