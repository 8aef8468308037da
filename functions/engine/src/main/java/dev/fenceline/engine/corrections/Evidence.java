package dev.fenceline.engine.corrections;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a stretch of a run is compared with.
 *
 * @param closed the asset's published visits that are closed, and overlap or touch the stretch or have the id of one
 *     that was open at its start
 * @param liveConsumers those with whom an open visit of the asset's own state was published
 * @param alerts gives the dwells, crosses and speedings that are on record, for all queries at once
 * @param consumers those that a visit of the run has
 * @param isKnown false for a visit from before all that is known of its fence. Such a visit is left alone.
 * @param isMended whether a backdated edit of the fence is among the causes of the run
 * @param placeAt where the run had the asset at a time, if anywhere
 */
public record Evidence(
        List<PublishedVisit> closed,
        Function<Visit, List<String>> liveConsumers,
        Function<List<AlertQuery>, List<Transition>> alerts,
        Function<Visit, List<String>> consumers,
        BiPredicate<String, Long> isKnown,
        Predicate<String> isMended,
        LongFunction<@Nullable Ping> placeAt) {
    /** Both ends are included. */
    public record AlertQuery(String fenceId, EventType type, long fromMillis, long untilMillis) {
        public boolean selects(Transition alert) {
            return alert.type() == type
                    && alert.fenceId().equals(fenceId)
                    && alert.timeMillis() >= fromMillis
                    && alert.timeMillis() <= untilMillis;
        }
    }
}
