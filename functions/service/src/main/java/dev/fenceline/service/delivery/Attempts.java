package dev.fenceline.service.delivery;

import dev.fenceline.service.delivery.Delivery.Status;
import dev.fenceline.service.delivery.WebhookClient.Answer;
import dev.fenceline.service.port.Metric;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.subscriptions.Subscriber;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.subscriptions.SubscriptionOutage;
import dev.fenceline.service.subscriptions.Subscriptions;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;

/** Makes an attempt at a delivery if one is due, and works out from the retry schedule what becomes of it. Thread-safe. */
public final class Attempts {
    private static final double JITTER = 0.1;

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
        if (restMillis > 0) {
            return delivery.waiting(tries, nowMillis + restMillis, subscription);
        }
        long deferralMillis = breaker.deferralMillis(delivery.owner(), subscription, nowMillis);
        if (deferralMillis == 0) {
            return dial(delivery, subscriber, nowMillis);
        }
        if (isOverdue(delivery, nowMillis)) {
            String error = "Not dialled, because the subscriber keeps timing out.";
            return delivery.attempted(new Delivery.Attempt(nowMillis, 0, null, error))
                    .finished(Status.FAILED, error);
        }
        return delivery.waiting(tries, nowMillis + jittered(deferralMillis), subscription);
    }

    private Delivery dial(Delivery delivery, Subscriber subscriber, long startMillis) {
        Subscription subscription = subscriber.subscription();
        Answer answer = courier.deliver(delivery.event(), subscription, startMillis);
        long endMillis = clock.nowMillis();
        breaker.record(delivery.owner(), subscription, answer.timedOut(), endMillis);
        noteHealth(delivery.owner(), subscriber, answer, startMillis);
        Delivery attempted = delivery.attempted(
                new Delivery.Attempt(startMillis, endMillis - startMillis, answer.statusCode(), answer.error()));
        if (answer.isSuccess()) {
            telemetry.record(Metric.DELIVERIES_SUCCEEDED, 1);
            if (delivery.round().replay() == 0) {
                telemetry.record(Metric.WEBHOOK_DELAY_MILLIS, Math.max(0, endMillis - delivery.arrivalMillis()));
            }
            return attempted.finished(Status.DELIVERED, null);
        }
        if (answer.isGone() && pause(delivery.owner(), subscription, endMillis)) {
            return attempted.finished(Status.FAILED, "The subscriber answered 410, which paused the subscription.");
        }
        return afterFailure(attempted, subscription, answer, startMillis, endMillis);
    }

    private Delivery afterFailure(
            Delivery delivery, Subscription subscription, Answer answer, long startMillis, long endMillis) {
        Delivery.Round round = delivery.round();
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
                .update(owner, dialled.id(), now -> now.releases() == dialled.releases() ? now.paused(nowMillis) : now)
                .filter(now -> !now.active())
                .isPresent();
    }

    /** Writes only a change. If that fails, the next attempt makes it, and this one is not repeated for it. */
    private void noteHealth(String owner, Subscriber subscriber, Answer answer, long atMillis) {
        SubscriptionOutage before = subscriber.outage();
        SubscriptionOutage after = answer.isSuccess()
                ? null
                : new SubscriptionOutage(before == null ? atMillis : before.sinceMillis(), answer.whatWentWrong());
        if (Objects.equals(before, after)) {
            return;
        }
        try {
            subscriptions.setHealth(owner, subscriber.subscription().id(), after);
        } catch (StoreUnavailableException e) {
            telemetry.warn("A subscription's health could not be saved.", e);
        }
    }

    private boolean isOverdue(Delivery delivery, long nowMillis) {
        return nowMillis - delivery.round().queuedAtMillis() > wholeScheduleMillis;
    }

    private long jittered(long millis) {
        return Math.round(millis * (1 + JITTER * (2 * clock.jitter() - 1)));
    }
}
