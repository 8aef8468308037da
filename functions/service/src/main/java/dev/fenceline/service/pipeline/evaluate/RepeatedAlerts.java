package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.corrections.Evidence;
import dev.fenceline.service.history.StoredEvent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Drops a {@code cross} or {@code speeding} that the same ping has caused before. A correction can leave the latest
 * pings undecided again, as a jump, a possible spike or behind a debounce, and the rules then judge them a second time.
 */
final class RepeatedAlerts {
    private record Cause(EventType type, String fenceId, long timeMillis, double lon, double lat) {
        static Cause of(Transition alert) {
            return new Cause(alert.type(), alert.fenceId(), alert.timeMillis(), alert.lon(), alert.lat());
        }
    }

    private RepeatedAlerts() {}

    /** Such events must reach the ledger before a correction's next piece, or {@link #drop} could not find them. */
    static boolean couldRepeat(List<StoredEvent> events) {
        return !events.isEmpty() && events.stream().anyMatch(event -> isOfOnePing(event.transition()));
    }

    /** @param written the state of the last write. The ledger is asked only about the pings that it had taken. */
    static void drop(WorkingAsset asset, AssetState written) {
        if (!couldRepeat(asset.events)) {
            return;
        }
        List<Transition> alerts = asset.events.stream()
                .map(StoredEvent::transition)
                .filter(RepeatedAlerts::isOfOnePing)
                .toList();
        long takenUntilMillis = written.waitingPings().stream()
                .mapToLong(Ping::timeMillis)
                .reduce(written.latestTimeMillis(), Math::max);
        List<Evidence.AlertQuery> queries = alerts.stream()
                .filter(alert -> !alert.details().late() && alert.timeMillis() <= takenUntilMillis)
                .map(alert ->
                        new Evidence.AlertQuery(alert.fenceId(), alert.type(), alert.timeMillis(), alert.timeMillis()))
                .toList();
        List<Transition> recorded =
                queries.isEmpty() ? List.of() : asset.published().alerts(queries);
        Map<Cause, Long> firstSequences = new HashMap<>();
        Stream.concat(recorded.stream(), alerts.stream())
                .forEach(alert -> firstSequences.merge(Cause.of(alert), alert.sequence(), Math::min));
        asset.events.removeIf(event -> isOfOnePing(event.transition())
                && firstSequences.getOrDefault(Cause.of(event.transition()), Long.MAX_VALUE)
                        < event.transition().sequence());
    }

    private static boolean isOfOnePing(Transition transition) {
        return transition.type() == EventType.CROSS || transition.type() == EventType.SPEEDING;
    }
}
