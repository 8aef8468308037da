package dev.fenceline.service.delivery;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.engine.Approach;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.keys.Visibility;
import dev.fenceline.service.visits.VisitView;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An event as subscribers and the history show it. It is made from the stored transition each time, so a change here
 * must leave the bodies of stored events as they were.
 *
 * @param before with {@code after}, present only in a correction, where either may be a JSON null
 */
public record Event(
        int schemaVersion,
        String id,
        long sequence,
        EventType eventType,
        String action,
        Reason reason,
        String assetId,
        String deviceId,
        @JsonInclude(NON_NULL) @Nullable String assetName,
        @Nullable String fenceId,
        @Nullable String fenceName,
        List<String> consumers,
        String occurredAt,
        @JsonInclude(NON_NULL) @Nullable String publishedAt,
        @JsonInclude(NON_NULL) @Nullable BigDecimal durationSeconds,
        @JsonInclude(NON_NULL) @Nullable String visitId,
        @JsonInclude(NON_NULL) @Nullable Boolean late,
        @JsonInclude(NON_NULL) @Nullable String lastPingAt,
        @JsonInclude(NON_NULL) @Nullable Double speedKph,
        @JsonInclude(NON_NULL) @Nullable Long etaSeconds,
        @JsonInclude(NON_NULL) @Nullable Long distanceMeters,
        @JsonInclude(NON_NULL) @Nullable Side before,
        @JsonInclude(NON_NULL) @Nullable Side after,
        @JsonInclude(NON_NULL) @Nullable Data data,
        String crs,
        @Nullable Point geometry) {
    private static final int SCHEMA_VERSION = 2;

    /** A GeoJSON point. */
    public record Point(String type, List<Double> coordinates) {}

    /** One side of a correction, which is written as its visit or as null. */
    public record Side(@JsonValue @Nullable VisitView visit) {
        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        public Side {}
    }

    /** The {@code event_data} of each party. */
    @JsonInclude(NON_NULL)
    public record Data(
            @Nullable JsonNode fence,
            @Nullable JsonNode asset,
            @Nullable JsonNode ping) {}

    public static Event of(StoredEvent stored) {
        return of(stored, null);
    }

    public static Event shownTo(Visibility visibility, StoredEvent stored) {
        return of(stored, visibility.isRedacted() ? visibility.consumer() : null);
    }

    /** @param customer who is to see neither the other consumers, the place, nor the data of the asset and the ping */
    private static Event of(StoredEvent stored, @Nullable String customer) {
        Transition transition = stored.transition();
        Transition.Details details = transition.details();
        Visit visit = transition.visit();
        Long lastPingMillis = details.lastPingMillis();
        Approach approach = details.approach();
        boolean isCorrection = transition.type() == EventType.CORRECTION;
        return new Event(
                SCHEMA_VERSION,
                stored.id(),
                transition.sequence(),
                transition.type(),
                "geofence_" + transition.type().name().toLowerCase(Locale.ROOT),
                transition.reason(),
                stored.key().asset(),
                stored.key().asset(),
                stored.asset().name(),
                transition.hasFence() ? transition.fenceId() : null,
                transition.hasFence() ? stored.fence().name() : null,
                customer == null ? stored.fence().consumers() : List.of(customer),
                Times.iso(transition.timeMillis()),
                stored.isInFeed() ? Times.iso(stored.publishedAtMillis()) : null,
                transition.type() == EventType.EXIT ? Times.seconds(transition.stayMillis()) : null,
                visit == null || isCorrection || transition.type() == EventType.SPEEDING || stored.predatesVisits()
                        ? null
                        : VisitView.idOf(stored.key(), visit),
                details.late() ? true : null,
                lastPingMillis == null || isCorrection ? null : Times.iso(lastPingMillis),
                details.speedKph(),
                approach == null ? null : approach.etaSeconds(),
                approach == null ? null : Math.round(approach.distanceMeters()),
                isCorrection ? side(stored, details.replaced()) : null,
                isCorrection ? side(stored, visit) : null,
                data(stored, customer != null),
                "EPSG:4326",
                transition.hasPlace() && customer == null
                        ? new Point("Point", List.of(transition.lon(), transition.lat()))
                        : null);
    }

    /** A correction carries the asset's latest ping, which is what vouches for an open visit. */
    private static Side side(StoredEvent stored, @Nullable Visit visit) {
        if (visit == null) {
            return new Side(null);
        }
        Long latestMillis = stored.transition().details().lastPingMillis();
        long lastPingMillis = visit.isOpen() && latestMillis != null ? latestMillis : visit.lastPingMillis();
        return new Side(VisitView.of(stored.key(), visit, stored.fence().name(), lastPingMillis));
    }

    private static @Nullable Data data(StoredEvent stored, boolean isFenceAlone) {
        var data = new Data(
                parse(stored.fence().eventData()),
                isFenceAlone ? null : parse(stored.asset().eventData()),
                isFenceAlone ? null : parse(stored.transition().details().pingData()));
        return data.fence == null && data.asset == null && data.ping == null ? null : data;
    }

    private static @Nullable JsonNode parse(@Nullable String json) {
        return json == null ? null : StoredJson.read(json.getBytes(UTF_8), JsonNode.class);
    }
}
