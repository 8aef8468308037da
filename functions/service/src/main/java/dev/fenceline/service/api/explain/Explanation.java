package dev.fenceline.service.api.explain;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Decision;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.TriggerOn;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.catalogue.FenceEntry;
import java.math.BigDecimal;
import java.util.List;

/**
 * What one fence makes of one ping, with the figures behind it.
 * @param revision that of the fence which was in force
 * @param verdict the engine's own reason
 * @param depthIsCapped whether the ping is farther from the boundary than {@code depthMeters} says
 * @param enterMarginMeters the one used by the part nearest the ping
 * @param changes also those of timers that are due
 */
record Explanation(
        String fenceId,
        String fenceName,
        int revision,
        Decision verdict,
        boolean wasInside,
        double depthMeters,
        boolean depthIsCapped,
        double enterMarginMeters,
        double askedEnterMarginMeters,
        double exitMarginMeters,
        BigDecimal debounceSeconds,
        TriggerOn triggerOn,
        List<Change> changes) {
    /** Beyond the largest margin. */
    private static final double REACH_METERS = 2.0 * FenceRules.MAX_MARGIN_METERS;

    record Change(EventType eventType, Reason reason, boolean published) {}

    static Explanation of(FenceEntry entry, String name, AssetState before, Ping ping, Judge.Explained explained) {
        Fence fence = entry.toFence();
        String fenceId = fence.id();
        FenceRules rules = fence.rules();
        double depthMeters = fence.shape().depthMeters(ping.lon(), ping.lat(), REACH_METERS);

        return new Explanation(
                fenceId,
                name,
                entry.revision().number(),
                explained.decision(),
                before.fencesStayedIn().contains(fenceId),
                depthMeters,
                Math.abs(depthMeters) >= REACH_METERS,
                fence.shape().enterMarginMetersAt(new LonLat(ping.lon(), ping.lat()), rules.enterMarginMeters()),
                rules.enterMarginMeters(),
                rules.exitMarginMeters(),
                Times.seconds(rules.debounceMillis()),
                rules.triggerOn(),
                explained.step().transitions().stream()
                        .filter(transition -> transition.fenceId().equals(fenceId))
                        .map(transition -> new Change(transition.type(), transition.reason(), transition.published()))
                        .toList());
    }
}
