package dev.fenceline.aws.store;

import dev.fenceline.aws.sdk.Clients;
import dev.fenceline.service.port.EventBus;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Telemetry;
import java.io.UncheckedIOException;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.eventbridge.model.PutEventsRequestEntry;
import software.amazon.awssdk.services.eventbridge.model.PutEventsResultEntry;

/** The event bus on EventBridge. An event's action is its detail type. */
public final class EventBridgeBus implements EventBus {
    private static final String SOURCE = "fenceline";
    private static final long RECHECK_MILLIS = 10_000;

    private final Clients clients;
    private final String name;
    private final ServiceClock clock;
    private final Telemetry telemetry;
    private volatile long trustedUntilMillis;

    public EventBridgeBus(Clients clients, String name, ServiceClock clock, Telemetry telemetry) {
        this.clients = clients;
        this.name = name;
        this.clock = clock;
        this.telemetry = telemetry;
    }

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

    /** EventBridge answers an event for a bus that does not exist with success, and drops it. */
    private void requireBus() {
        long nowMillis = clock.nowMillis();
        if (nowMillis >= trustedUntilMillis) {
            clients.eventBridge().describeEventBus(request -> request.name(name));
            trustedUntilMillis = nowMillis + RECHECK_MILLIS;
        }
    }

    private static RefusedException refused(String code) {
        return new RefusedException("EventBridge refused the event (" + code + ").");
    }
}
