package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Transition;
import dev.fenceline.service.history.Outbox;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.port.ServiceClock;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Cuts an asset's events to what one write can hold, and makes its outbox. */
final class Outboxes {
    static final int MAX_TRANSITIONS = 100;

    /** Well within what an item and a stream record can hold. */
    private static final int MAX_BYTES = 80_000;

    /** So few events are within {@link #MAX_BYTES} whatever their names and data. */
    private static final int FEW_TRANSITIONS = 3;

    private Outboxes() {}

    /** Takes the first of the events out, as many as fit, as published now. */
    static List<StoredEvent> takeFirst(List<StoredEvent> events, ServiceClock clock) {
        if (events.isEmpty()) {
            return List.of();
        }
        int count = 0;
        for (int bytes = 0; count < Math.min(events.size(), MAX_TRANSITIONS) && bytes <= MAX_BYTES; count++) {
            bytes += events.size() > FEW_TRANSITIONS ? events.get(count).toBytes().length : 0;
        }
        long nowMillis = clock.nowMillis();
        List<StoredEvent> first = events.stream()
                .limit(count)
                .map(event -> event.publishedAt(nowMillis))
                .toList();
        events.subList(0, count).clear();
        return first;
    }

    /** The changes of occupancy that the events do not tell: stays outside active time, and those that were erased. */
    static List<Outbox.Presence> presence(
            AssetState before, AssetState after, List<StoredEvent> events, boolean isErased) {
        List<String> outOfHours = after.fencesOutOfHours();
        List<String> formerly = isErased ? before.fencesStayedIn() : before.fencesOutOfHours();
        if (outOfHours.isEmpty() && formerly.isEmpty()) {
            return List.of();
        }
        Set<String> unchanged = new HashSet<>(formerly);
        events.forEach(event -> unchanged.remove(event.transition().fenceId()));
        Set<String> stayedIn = Set.copyOf(after.fencesStayedIn());
        return Stream.concat(
                        outOfHours.stream()
                                .filter(id -> !unchanged.contains(id))
                                .map(id -> new Outbox.Presence(id, true)),
                        formerly.stream()
                                .filter(id -> !stayedIn.contains(id))
                                .map(id -> new Outbox.Presence(id, false)))
                .toList();
    }

    /** Hidden enters, from which the ledger learns of the visits that were open in format version 1. */
    static List<Transition> openVisitsOf(AssetState state) {
        Ping last = state.lastPing();
        return last == null
                ? List.of()
                : state.openVisits().stream()
                        .map(visit -> new Transition(
                                EventType.ENTER,
                                visit.beganBy(),
                                visit.fenceId(),
                                visit.arrivalMillis(),
                                last.lon(),
                                last.lat(),
                                0,
                                visit,
                                Transition.Details.NONE))
                        .toList();
    }
}
