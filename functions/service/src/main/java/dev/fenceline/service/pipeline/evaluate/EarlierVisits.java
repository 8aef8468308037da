package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.service.catalogue.ConvertedFences;
import dev.fenceline.service.history.History;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.timeline.Label;
import dev.fenceline.service.timeline.Occasion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Addresses the events of the visits that began before the upgrade. An earlier release kept only a fence's last form, so
 * the timeline may name consumers who came after the arrival. The event that told of the arrival has the right ones.
 */
final class EarlierVisits {
    private final WorkingAsset asset;
    private final History history;

    EarlierVisits(WorkingAsset asset, History history) {
        this.asset = asset;
        this.history = history;
    }

    /** Takes new events, as the timeline has labelled them. It reads the history at most once. */
    List<StoredEvent> addressed(List<StoredEvent> events) {
        List<Long> arrivalsMillis = events.stream()
                .flatMap(event -> Stream.ofNullable(visitAsTold(event)))
                .filter(this::isInDoubt)
                .map(Visit::arrivalMillis)
                .distinct()
                .toList();
        Map<Occasion, StoredEvent> arrivals = new HashMap<>();
        if (!arrivalsMillis.isEmpty()) {
            history.occurredAt(asset.key, arrivalsMillis).forEach(event -> noteArrival(event, arrivals));
            asset.published().recent().forEach(event -> noteArrival(event, arrivals));
        }
        List<StoredEvent> addressed = new ArrayList<>();
        for (StoredEvent event : events) {
            addressed.add(addressed(event, arrivals));
            noteArrival(addressed.get(addressed.size() - 1), arrivals);
        }
        return addressed;
    }

    private StoredEvent addressed(StoredEvent event, Map<Occasion, StoredEvent> arrivals) {
        Visit visit = visitAsTold(event);
        Label label = new Label(event.fence(), event.asset());
        if (visit != null && isInDoubt(visit)) {
            StoredEvent told = arrivals.get(arrivalOf(visit));
            boolean isConverted = converted().has(visit.fenceId());
            // Any other fence was backdated into that time, unless an earlier release published the arrival.
            if (told != null && (isConverted || !told.isInFeed())) {
                return event.withUnknownConsumers(label.forVisitBegunAs(told.fence(), visit.fenceId()));
            }
            if (isConverted) {
                return event.withUnknownConsumers(label.forConsumers(List.of(), visit.fenceId()));
            }
        }
        Visit now = event.transition().visit();
        return now != null && isInDoubt(now) && converted().has(now.fenceId())
                ? event.withUnknownConsumers(label)
                : event;
    }

    private boolean isInDoubt(Visit visit) {
        return visit.arrivalMillis() < asset.track.convertedUntilMillis()
                && !converted().isKnownAt(visit.fenceId(), visit.arrivalMillis());
    }

    private ConvertedFences converted() {
        return asset.catalogue().converted();
    }

    /** The one that a correction replaces, or else the event's own. */
    private static @Nullable Visit visitAsTold(StoredEvent event) {
        Visit replaced = event.transition().details().replaced();
        return replaced != null ? replaced : event.transition().visit();
    }

    /** An enter, and a correction that gives a visit, are dated at its arrival. The last of them stands. */
    private static void noteArrival(StoredEvent event, Map<Occasion, StoredEvent> arrivals) {
        Transition transition = event.transition();
        boolean tellsArrival = transition.type() == EventType.ENTER
                || (transition.type() == EventType.CORRECTION && transition.visit() != null);
        if (tellsArrival && transition.published()) {
            arrivals.put(new Occasion(transition.fenceId(), transition.timeMillis()), event);
        }
    }

    private static Occasion arrivalOf(Visit visit) {
        return new Occasion(visit.fenceId(), visit.arrivalMillis());
    }
}
