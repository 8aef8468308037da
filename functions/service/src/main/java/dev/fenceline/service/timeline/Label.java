package dev.fenceline.service.timeline;

import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.formats.fence.Routing;
import dev.fenceline.service.profiles.ProfileFormat;
import java.util.List;
import java.util.Set;

/** What an event says of its fence and its asset, and what subscriptions select it by. */
public record Label(Routing fence, AssetProfile asset) {
    /** For other consumers. If the fence did not list them all, its name and data are not theirs to see. */
    public Label forConsumers(List<String> consumers, String fenceId) {
        if (consumers.equals(fence.consumers())) {
            return this;
        }
        return new Label(
                lists(consumers)
                        ? new Routing(fence.name(), consumers, fence.eventData())
                        : new Routing(fenceId, consumers),
                asset);
    }

    /** For the consumers of the arrival. A fence that has changed hands tells its former customer nothing of the next. */
    public Label forVisitBegunAs(Routing atArrival, String fenceId) {
        return lists(atArrival.consumers())
                ? forConsumers(atArrival.consumers(), fenceId)
                : new Label(atArrival, asset);
    }

    private boolean lists(List<String> consumers) {
        return Set.copyOf(fence.consumers()).containsAll(consumers);
    }

    void write(Packer out) {
        out.text(fence.name());
        out.list(fence.consumers(), Packer::text);
        out.optional(fence.eventData(), Packer::text);
        ProfileFormat.write(out, asset);
    }

    static Label read(Unpacker in) {
        return new Label(
                new Routing(in.text(), in.list(Unpacker::text), in.optional(Unpacker::text)), ProfileFormat.read(in));
    }
}
