package dev.fenceline.local.replay;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Transition;
import dev.fenceline.formats.fence.Routing;
import dev.fenceline.formats.value.Times;
import dev.fenceline.local.output.RecordWriter.Column;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pairs enters with exits, whether or not a fence publishes them. */
final class Visits {
    /**
     * One stay.
     *
     * @param beganBy the enter's reason; after {@code first_seen} the asset really arrived earlier
     * @param endedBy the exit's reason, or {@code open} if the asset was still inside at the end of the file
     */
    record Visit(
            String assetId,
            String fenceId,
            String fenceName,
            String arrival,
            @Nullable String departure,
            @Nullable BigDecimal durationSeconds,
            String beganBy,
            String endedBy) {}

    static final List<Column<Visit>> COLUMNS = List.of(
            new Column<>("asset_id", Visit::assetId),
            new Column<>("fence_id", Visit::fenceId),
            new Column<>("fence_name", Visit::fenceName),
            new Column<>("arrival", Visit::arrival),
            new Column<>("departure", Visit::departure),
            new Column<>("duration_seconds", Visit::durationSeconds),
            new Column<>("began_by", Visit::beganBy),
            new Column<>("ended_by", Visit::endedBy));

    private record Place(String assetId, String fenceId) {}

    /** The compact form, since all are held until the end. */
    private static final class Stay {
        final String assetId;
        final String fenceId;
        final long arrivalMillis;
        final Reason beganBy;
        long departureMillis;

        @Nullable
        Reason endedBy;

        Stay(String assetId, Transition enter) {
            this.assetId = assetId;
            fenceId = enter.fenceId();
            arrivalMillis = enter.timeMillis();
            beganBy = enter.reason();
        }
    }

    private final List<Stay> stays = new ArrayList<>();
    private final Map<Place, Stay> open = new HashMap<>();

    void accept(String assetId, Transition transition) {
        var place = new Place(assetId, transition.fenceId());
        if (transition.type() == EventType.ENTER) {
            var stay = new Stay(assetId, transition);
            stays.add(stay);
            open.put(place, stay);
        } else if (transition.type() == EventType.EXIT) {
            Stay stay = requireNonNull(open.remove(place));
            stay.departureMillis = transition.timeMillis();
            stay.endedBy = transition.reason();
        }
    }

    int count() {
        return stays.size();
    }

    int openCount() {
        return open.size();
    }

    Stream<Visit> byArrival(Function<String, Routing> routings) {
        stays.sort(Comparator.comparingLong(stay -> stay.arrivalMillis));
        return stays.stream()
                .map(stay -> new Visit(
                        stay.assetId,
                        stay.fenceId,
                        routings.apply(stay.fenceId).name(),
                        Times.iso(stay.arrivalMillis),
                        stay.endedBy == null ? null : Times.iso(stay.departureMillis),
                        stay.endedBy == null ? null : Times.seconds(stay.departureMillis - stay.arrivalMillis),
                        word(stay.beganBy),
                        stay.endedBy == null ? "open" : word(stay.endedBy)));
    }

    private static String word(Reason reason) {
        return reason.name().toLowerCase(Locale.ROOT);
    }
}
