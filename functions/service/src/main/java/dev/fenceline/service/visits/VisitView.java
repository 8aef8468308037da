package dev.fenceline.service.visits;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Visit;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.port.AssetKey;
import java.math.BigDecimal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A visit as the API, {@code replay} and corrections show it.
 *
 * @param beganBy the enter's reason; after {@code first_seen} the asset really arrived earlier
 * @param endedBy the exit's reason, or {@code open}
 */
public record VisitView(
        String id,
        String assetId,
        String fenceId,
        String fenceName,
        String arrival,
        @Nullable String departure,
        @Nullable BigDecimal durationSeconds,
        String beganBy,
        String endedBy,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String lastPingAt) {
    /** @param lastPingMillis up to when pings vouch for it */
    public static VisitView of(AssetKey key, Visit visit, String fenceName, long lastPingMillis) {
        Reason endedBy = visit.endedBy();
        return new VisitView(
                idOf(key, visit),
                key.asset(),
                visit.fenceId(),
                fenceName,
                Times.iso(visit.arrivalMillis()),
                endedBy == null ? null : Times.iso(visit.departureMillis()),
                endedBy == null ? null : Times.seconds(visit.departureMillis() - visit.arrivalMillis()),
                word(visit.beganBy()),
                endedBy == null ? "open" : word(endedBy),
                visit.isInferred() ? Times.iso(lastPingMillis) : null);
    }

    public static String idOf(AssetKey key, Visit visit) {
        return "vis_"
                + Ids.derive(
                        key.owner(),
                        key.asset(),
                        visit.fenceId(),
                        Long.toString(visit.arrivalMillis()),
                        Integer.toString(visit.rank()));
    }

    private static String word(Reason reason) {
        return reason.name().toLowerCase(Locale.ROOT);
    }
}
