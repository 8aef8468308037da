package dev.fenceline.service.delivery;

import dev.fenceline.service.delivery.Delivery.Status;
import dev.fenceline.service.delivery.WebhookClient.Answer;
import dev.fenceline.service.port.Metric;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.subscriptions.Health;
import dev.fenceline.service.subscriptions.Subscriber;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.subscriptions.Subscriptions;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes an attempt at a delivery if one is due, and works out from the retry schedule what becomes of it. Thread-safe. */
public final class Attempts {
    private static final double JITTER = 0.1;

    /** A date in Retry-After may be only moments away. */
    private static final long MIN_HOLD_MILLIS = 1_000;

    private static final long MAX_HOLD_MILLIS = Duration.ofDays(1).toMillis();

    private final Courier courier;
    private final Subscriptions subscriptions;
    private final ServiceClock clock;
    private final Telemetry telemetry;
    private final List<Duration> schedule;
    private final long wholeScheduleMillis;
    private final long longestDelayMillis;
    private final CircuitBreaker breaker = new CircuitBreaker();

    /** @param schedule the wait before each retry */
    public Attempts(
            Courier courier,
            Subscriptions subscriptions,
            ServiceClock clock,
            Telemetry telemetry,
            List<Duration> schedule) {
        this.courier = courier;
        this.subscriptions = subscriptions;
        this.clock = clock;
        this.telemetry = telemetry;
        this.schedule = schedule;
        LongSummaryStatistics delays =
                schedule.stream().mapToLong(Duration::toMillis).summaryStatistics();
        this.wholeScheduleMillis = delays.getSum();
        this.longestDelayMillis = Math.max(0, delays.getMax());
    }

    /**
     * Returns the delivery as it is to be stored: finished, or with the time that it waits for.
     *
     * @param restMillis unless 0, the subscriber is not to be dialled for this long
     */
    Delivery advance(Delivery delivery, Subscriber subscriber, long restMillis) {
        Subscription subscription = subscriber.subscription();
        long nowMillis = clock.nowMillis();
        if (!delivery.isDue(subscription, nowMillis)) {
            return delivery;
        }
        int tries = delivery.round().tries();
        if (subscriber.heldUntilMillis() > nowMillis
                && isOverdue(delivery, nowMillis)
                && isDownForLong(subscriber, nowMillis)) {
            return failUndialled(delivery, subscription, "Not dialled, because the subscriber keeps answering 429.");
        }
        long restEndMillis = Math.max(nowMillis + restMillis, subscriber.heldUntilMillis());
        if (restEndMillis > nowMillis) {
            return delivery.waiting(tries, restEndMillis, subscription);
        }
        long deferralMillis = breaker.deferralMillis(delivery.owner(), subscription, nowMillis);
        if (deferralMillis == 0) {
            return dial(List.of(delivery), subscriber).get(0);
        }
        if (isOverdue(delivery, nowMillis)) {
            return failUndialled(delivery, subscription, "Not dialled, because the subscriber keeps timing out.");
        }
        return delivery.waiting(tries, nowMillis + jittered(deferralMillis), subscription);
    }

    /** Makes one request for all of them, which are one owner's, and returns each as it is to be stored. */
    List<Delivery> dial(List<Delivery> together, Subscriber subscriber) {
        Subscription subscription = subscriber.subscription();
        String owner = together.get(0).owner();
        long startMillis = clock.nowMillis();
        Answer answer = courier.deliver(together.stream().map(Delivery::event).toList(), subscription, startMillis);
        long endMillis = clock.nowMillis();
        breaker.record(owner, subscription, answer.timedOut(), endMillis);
        noteHealth(owner, subscriber, answer, startMillis, endMillis);
        var attempt = new Delivery.Attempt(
                startMillis, endMillis - startMillis, answer.statusCode(), answer.error(), urlOf(subscription));
        Stream<Delivery> attempted = together.stream().map(each -> each.attempted(attempt));
        if (answer.isSuccess()) {
            return attempted.map(each -> afterSuccess(each, endMillis)).toList();
        }
        if (answer.isGone() && pause(owner, subscription, endMillis)) {
            return attempted
                    .map(each ->
                            each.finished(Status.FAILED, "The subscriber answered 410, which paused the subscription."))
                    .toList();
        }
        return attempted
                .map(each -> afterFailure(each, subscription, answer, startMillis, endMillis))
                .toList();
    }

    private Delivery afterSuccess(Delivery delivery, long endMillis) {
        telemetry.record(Metric.DELIVERIES_SUCCEEDED, 1);
        if (delivery.round().replay() == 0) {
            telemetry.record(Metric.WEBHOOK_DELAY_MILLIS, Math.max(0, endMillis - delivery.arrivalMillis()));
        }
        return delivery.finished(Status.DELIVERED, null);
    }

    private Delivery afterFailure(
            Delivery delivery, Subscription subscription, Answer answer, long startMillis, long endMillis) {
        Delivery.Round round = delivery.round();
        if (answer.isHold() && !isOverdue(delivery, startMillis)) {
            telemetry.record(Metric.DELIVERIES_RETRIED, 1);
            return delivery.waiting(round.tries(), holdEndMillis(answer, endMillis), subscription);
        }
        // An attempt that a release brought forward is an extra, so that hurrying never makes a delivery fail sooner.
        boolean isExtra = startMillis < round.nextAttemptAtMillis();
        boolean isLast = round.tries() >= schedule.size() || (round.tries() == 0 && isOverdue(delivery, startMillis));
        if (isLast && !isExtra) {
            return delivery.finished(Status.FAILED, answer.whatWentWrong());
        }
        telemetry.record(Metric.DELIVERIES_RETRIED, 1);
        long scheduledMillis = isExtra
                ? round.nextAttemptAtMillis()
                : endMillis + jittered(schedule.get(round.tries()).toMillis());
        long askedMillis = endMillis + Math.min(answer.retryAfterMillis(), longestDelayMillis);
        return delivery.waiting(
                isExtra ? round.tries() : round.tries() + 1, Math.max(scheduledMillis, askedMillis), subscription);
    }

    /** Returns whether it is paused now. One that was mended or resumed during the attempt is left running. */
    private boolean pause(String owner, Subscription dialled, long nowMillis) {
        return subscriptions
                .update(owner, dialled.id(), now -> now.releases() == dialled.releases() ? now.gone(nowMillis) : now)
                .filter(now -> !now.active())
                .isPresent();
    }

    /** Writes only a change. If that fails, the next attempt makes it, and this one is not repeated for it. */
    private void noteHealth(String owner, Subscriber subscriber, Answer answer, long startMillis, long endMillis) {
        Subscription subscription = subscriber.subscription();
        var shown = new Health(
                subscription.urlRevision(),
                answer.isSuccess() ? null : new Health.Outage(startMillis, answer.whatWentWrong()),
                answer.isHold()
                        ? new Health.Hold(holdEndMillis(answer, endMillis), subscription.releases())
                        : Health.Hold.NONE);
        if (subscriber.health().after(shown).equals(subscriber.health())) {
            return;
        }
        try {
            subscriptions.noteAttempt(owner, subscription.id(), shown);
        } catch (StoreUnavailableException e) {
            telemetry.warn("A subscription's health could not be saved.", e);
        }
    }

    private static long holdEndMillis(Answer answer, long answeredAtMillis) {
        return answeredAtMillis + Math.max(MIN_HOLD_MILLIS, Math.min(answer.retryAfterMillis(), MAX_HOLD_MILLIS));
    }

    private static @Nullable String urlOf(Subscription subscription) {
        return Subscriptions.isEventBus(subscription.id())
                ? null
                : subscription.target().url();
    }

    private Delivery failUndialled(Delivery delivery, Subscription subscription, String error) {
        return delivery.attempted(new Delivery.Attempt(clock.nowMillis(), 0, null, error, urlOf(subscription)))
                .finished(Status.FAILED, error);
    }

    /** A subscriber that takes some requests between its holds keeps its backlog, however old. */
    private boolean isDownForLong(Subscriber subscriber, long nowMillis) {
        Health.Outage outage = subscriber.outage();
        return outage != null && nowMillis - outage.sinceMillis() > wholeScheduleMillis;
    }

    private boolean isOverdue(Delivery delivery, long nowMillis) {
        return nowMillis - delivery.round().queuedAtMillis() > wholeScheduleMillis;
    }

    private long jittered(long millis) {
        return Math.round(millis * (1 + JITTER * (2 * clock.jitter() - 1)));
    }
}
