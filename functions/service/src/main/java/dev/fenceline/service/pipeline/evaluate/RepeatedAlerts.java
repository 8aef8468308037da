package dev.fenceline.service.pipeline.evaluate;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.corrections.Evidence;
import dev.fenceline.service.history.StoredEvent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Drops a {@code cross} or {@code speeding} that the same ping has caused before, and a {@code dwell} whose visit has had
 * one. A correction can leave the latest pings undecided again, as a jump, a possible spike or behind a debounce, and the
 * rules then judge them a second time.
 */
final class RepeatedAlerts {
    private sealed interface Cause {
        static Cause of(Transition alert) {
            Visit visit = alert.visit();
            if (alert.type() == EventType.DWELL && visit != null) {
                return new OfVisit(visit.fenceId(), visit.arrivalMillis(), visit.rank());
            }
            return new OfPing(alert.type(), alert.fenceId(), alert.timeMillis(), alert.lon(), alert.lat());
        }
    }

    private record OfPing(EventType type, String fenceId, long timeMillis, double lon, double lat) implements Cause {}

    private record OfVisit(String fenceId, long arrivalMillis, int rank) implements Cause {}

    private RepeatedAlerts() {}

    /** Such events must reach the ledger before a correction's next piece, or {@link #drop} could not find them. */
    static boolean couldRepeat(List<StoredEvent> events) {
        return !events.isEmpty() && events.stream().anyMatch(event -> isAlert(event.transition()));
    }

    /**
     * The ledger is asked about a dwell only if the asset has been corrected.
     *
     * @param written the state of the last write. The ledger is asked only about the pings that it had taken.
     */
    static void drop(WorkingAsset asset, AssetState written) {
        if (!couldRepeat(asset.events)) {
            return;
        }
        List<Transition> alerts = asset.events.stream()
                .map(StoredEvent::transition)
                .filter(RepeatedAlerts::isAlert)
                .toList();
        long takenUntilMillis = written.waitingPings().stream()
                .mapToLong(Ping::timeMillis)
                .reduce(written.latestTimeMillis(), Math::max);
        List<Evidence.AlertQuery> queries = alerts.stream()
                .filter(alert -> alert.type() == EventType.DWELL
                        ? alert.published() && asset.past().judgedSerial() > 0
                        : !alert.details().late() && alert.timeMillis() <= takenUntilMillis)
                .map(RepeatedAlerts::sameCause)
                .toList();
        List<Transition> recorded =
                queries.isEmpty() ? List.of() : asset.published().alerts(queries);
        Map<Cause, Long> firstSequences = new HashMap<>();
        Stream.concat(recorded.stream(), alerts.stream())
                .forEach(alert -> firstSequences.merge(Cause.of(alert), alert.sequence(), Math::min));
        asset.events.removeIf(event -> isAlert(event.transition())
                && firstSequences.getOrDefault(Cause.of(event.transition()), Long.MAX_VALUE)
                        < event.transition().sequence());
    }

    /** A mend may have changed {@code dwell_seconds}, so an earlier dwell can have any time after the arrival. */
    private static Evidence.AlertQuery sameCause(Transition alert) {
        return alert.type() == EventType.DWELL
                ? new Evidence.AlertQuery(
                        alert.fenceId(),
                        alert.type(),
                        requireNonNull(alert.visit()).arrivalMillis(),
                        Visit.OPEN)
                : new Evidence.AlertQuery(alert.fenceId(), alert.type(), alert.timeMillis(), alert.timeMillis());
    }

    private static boolean isAlert(Transition transition) {
        return transition.type() == EventType.CROSS
                || transition.type() == EventType.SPEEDING
                || (transition.type() == EventType.DWELL && transition.visit() != null);
    }
}
