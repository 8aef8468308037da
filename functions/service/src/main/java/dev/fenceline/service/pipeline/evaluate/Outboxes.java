package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Transition;
import dev.fenceline.formats.fence.Routing;
import dev.fenceline.service.catalogue.Catalogue;
import dev.fenceline.service.history.Outbox;
import dev.fenceline.service.history.StoredEvent;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Cuts an asset's transitions to what one write can hold, and makes its outbox. */
final class Outboxes {
    static final int MAX_TRANSITIONS = 100;

    /** Well within what an item and a stream record can hold. */
    private static final int MAX_BYTES = 80_000;

    /** So few events are within {@link #MAX_BYTES} whatever their names and data. */
    private static final int FEW_TRANSITIONS = 3;

    private static final Routing NO_FENCE = new Routing(Transition.NO_FENCE, List.of());

    private Outboxes() {}

    /** The first of the asset's transitions, as many as fit, with the names and data that they carry. */
    static List<StoredEvent> firstEvents(WorkingAsset asset, Catalogue catalogue) {
        List<StoredEvent> events = new ArrayList<>();
        int bytes = 0;
        for (Transition transition : asset.transitions) {
            if (events.size() == MAX_TRANSITIONS || bytes > MAX_BYTES) {
                break;
            }
            var event = new StoredEvent(
                    asset.key,
                    transition,
                    transition.hasFence() ? catalogue.routing(transition.fenceId()) : NO_FENCE,
                    asset.profile);
            bytes += asset.transitions.size() > FEW_TRANSITIONS ? event.toBytes().length : 0;
            events.add(event);
        }
        return events;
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
