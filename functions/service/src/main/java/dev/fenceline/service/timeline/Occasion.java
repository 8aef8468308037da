package dev.fenceline.service.timeline;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.state.Membership;
import java.util.ArrayList;
import java.util.List;

/** A time at which something happened to an asset in a fence, and whose {@link Label} may be asked for later. */
public record Occasion(String fenceId, long timeMillis) {
    /** The arrivals of the open visits and of those that may yet have a speeding, and the starts of the pending changes. */
    public static List<Occasion> of(AssetState state) {
        List<Occasion> occasions = new ArrayList<>();
        for (Membership membership : state.memberships().all()) {
            if (membership.visit() != null) {
                occasions.add(
                        new Occasion(membership.fenceId(), membership.visit().arrivalMillis()));
            }
            Membership.Speed speed = membership.speed();
            if (speed != null && speed.suspect() != null) {
                occasions.add(new Occasion(
                        membership.fenceId(), speed.suspect().visit().arrivalMillis()));
            }
            if (membership.pending() != null) {
                occasions.add(new Occasion(
                        membership.fenceId(), membership.pending().start().timeMillis()));
            }
        }
        return occasions;
    }
}
