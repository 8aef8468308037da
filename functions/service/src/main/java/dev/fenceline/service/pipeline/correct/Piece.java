package dev.fenceline.service.pipeline.correct;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.corrections.Amends;
import dev.fenceline.service.assets.Past;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.timeline.AssetTimeline;
import dev.fenceline.service.timeline.InForce;
import dev.fenceline.service.timeline.Label;
import java.util.ArrayList;
import java.util.List;

/** What one piece of a correction leaves of an asset, and publishes. */
public record Piece(AssetState state, InForce inForce, Past past, List<StoredEvent> events) {
    static List<StoredEvent> eventsOf(AssetKey key, Amends amends, AssetTimeline timeline) {
        List<StoredEvent> events = new ArrayList<>();
        for (Amends.Change change : amends.changes()) {
            Label then = timeline.labelOf(change.transition(), change.aboutMillis());
            Label label = change.consumers() == null
                    ? then
                    : then.forConsumers(change.consumers(), change.transition().fenceId());
            events.add(new StoredEvent(key, change.transition(), label.fence(), label.asset()));
        }
        return events;
    }
}
