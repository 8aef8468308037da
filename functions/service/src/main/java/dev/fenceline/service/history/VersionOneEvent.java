package dev.fenceline.service.history;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.formats.fence.Routing;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.UnreadableDataException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Format version 1 stored an event as its JSON body, in outboxes, the history and deliveries. */
public record VersionOneEvent(
        int schemaVersion,
        String id,
        long sequence,
        EventType eventType,
        String action,
        Reason reason,
        String assetId,
        String deviceId,
        String fenceId,
        String fenceName,
        List<String> consumers,
        String occurredAt,
        @Nullable BigDecimal durationSeconds,
        String crs,
        Point geometry) {
    public record Point(String type, List<Double> coordinates) {}

    /** @throws UnreadableDataException if a part is missing */
    public StoredEvent toStored(String owner) {
        try {
            long timeMillis = Instant.parse(occurredAt).toEpochMilli();
            Visit visit = durationSeconds == null
                    ? null
                    : Visit.opened(
                                    fenceId,
                                    timeMillis
                                            - durationSeconds.movePointRight(3).longValue(),
                                    0,
                                    Reason.MOVED)
                            .closed(timeMillis, reason, timeMillis);
            var transition = new Transition(
                    requireNonNull(eventType),
                    requireNonNull(reason),
                    requireNonNull(fenceId),
                    timeMillis,
                    geometry.coordinates.get(0),
                    geometry.coordinates.get(1),
                    sequence,
                    visit,
                    Transition.Details.NONE);
            return new StoredEvent(
                    new AssetKey(owner, requireNonNull(assetId)),
                    transition,
                    new Routing(requireNonNull(fenceName), List.copyOf(consumers)),
                    AssetProfile.NONE,
                    true);
        } catch (RuntimeException e) {
            throw new UnreadableDataException("A stored event is incomplete.", e);
        }
    }
}
