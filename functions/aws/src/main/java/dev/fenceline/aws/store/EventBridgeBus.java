package dev.fenceline.aws.store;

import dev.fenceline.aws.sdk.Clients;
import dev.fenceline.service.port.EventBus;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.port.ThrottledException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.eventbridge.model.PutEventsRequestEntry;
import software.amazon.awssdk.services.eventbridge.model.PutEventsResultEntry;

/** The event bus on EventBridge. An event's action is its detail type. */
public final class EventBridgeBus implements EventBus {
    private static final String SOURCE = "fenceline";
    private static final long RECHECK_MILLIS = 10_000;
    private static final long RECHECK_AFTER_FAILURE_MILLIS = 1_000;

    private final Clients clients;
    private final String name;
    private final ServiceClock clock;
    private final Telemetry telemetry;
    private long nextCheckMillis;
    private @Nullable RuntimeException checkFailure;

    public EventBridgeBus(Clients clients, String name, ServiceClock clock, Telemetry telemetry) {
        this.clients = clients;
        this.name = name;
        this.clock = clock;
        this.telemetry = telemetry;
    }

    /** @throws ThrottledException if the bus could not be checked for now, which is no attempt at a delivery */
    @Override
    public void publish(String action, String json) throws RefusedException {
        PutEventsRequestEntry entry = PutEventsRequestEntry.builder()
                .eventBusName(name)
                .source(SOURCE)
                .detailType(action)
                .detail(json)
                .build();
        PutEventsResultEntry result;
        try {
            requireBus();
            result = clients.eventBridge()
                    .putEvents(request -> request.entries(entry))
                    .entries()
                    .get(0);
        } catch (SdkException | UncheckedIOException e) {
            telemetry.warn("EventBridge did not take an event.", e);
            throw e instanceof AwsServiceException refusal
                    ? refused(refusal.awsErrorDetails().errorCode())
                    : new RefusedException("EventBridge could not be reached.");
        }
        if (result.errorCode() != null) {
            throw refused(result.errorCode());
        }
    }

    /**
     * EventBridge answers an event for a bus that does not exist with success, and drops it. The check counts against a
     * quota of the control plane, so one thread makes it, and all share its outcome.
     */
    private synchronized void requireBus() {
        if (clock.nowMillis() >= nextCheckMillis) {
            checkFailure = check();
            nextCheckMillis =
                    clock.nowMillis() + (checkFailure == null ? RECHECK_MILLIS : RECHECK_AFTER_FAILURE_MILLIS);
        }
        if (checkFailure != null) {
            throw checkFailure;
        }
    }

    /** Returns null if the bus is there. */
    private @Nullable RuntimeException check() {
        try {
            clients.eventBridge().describeEventBus(request -> request.name(name));
            return null;
        } catch (SdkException | UncheckedIOException e) {
            return e instanceof AwsServiceException refusal && refusal.isThrottlingException()
                    ? new ThrottledException("EventBridge throttled the check of the bus.", e)
                    : e;
        }
    }

    private static RefusedException refused(String code) {
        return new RefusedException("EventBridge refused the event (" + code + ").");
    }
}
