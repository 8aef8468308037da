package dev.fenceline.local.replay;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.visits.VisitChange;
import dev.fenceline.service.visits.VisitView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A replay's visits, whether or not a fence publishes their enters and exits. All are held until the end. */
final class ReplayVisits {
    /** In the order of the enters, and closed in place. */
    private static final class Slot {
        final String assetId;
        Visit visit;
        long lastPingMillis;

        Slot(String assetId, Visit visit) {
            this.assetId = assetId;
            this.visit = visit;
        }
    }

    private record Place(String assetId, String fenceId) {}

    private final List<Slot> slots = new ArrayList<>();
    private final Map<Place, Slot> open = new HashMap<>();

    void take(String assetId, Transition transition) {
        VisitChange change = VisitChange.of(transition);
        Visit after = change.after();
        if (after == null) {
            return;
        }
        var place = new Place(assetId, after.fenceId());
        if (after.isOpen()) {
            var slot = new Slot(assetId, after);
            slots.add(slot);
            open.put(place, slot);
        } else {
            Slot slot = requireNonNull(open.remove(place));
            slot.visit = after;
            slot.lastPingMillis = after.lastPingMillis();
        }
    }

    void end(String assetId, AssetState state) {
        state.openVisits()
                .forEach(visit -> requireNonNull(open.get(new Place(assetId, visit.fenceId()))).lastPingMillis =
                        state.latestTimeMillis());
    }

    int count() {
        return slots.size();
    }

    int openCount() {
        return open.size();
    }

    Stream<VisitView> byArrival(String owner, UnaryOperator<String> fenceName) {
        slots.sort(Comparator.comparingLong(slot -> slot.visit.arrivalMillis()));
        return slots.stream()
                .map(slot -> VisitView.of(
                        new AssetKey(owner, slot.assetId),
                        slot.visit,
                        fenceName.apply(slot.visit.fenceId()),
                        slot.lastPingMillis));
    }
}
