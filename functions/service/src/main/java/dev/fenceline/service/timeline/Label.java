package dev.fenceline.service.timeline;

import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.formats.fence.Routing;
import dev.fenceline.service.profiles.ProfileFormat;
import java.util.List;

/** What an event says of its fence and its asset, and what subscriptions select it by. */
public record Label(Routing fence, AssetProfile asset) {
    public Label withConsumers(List<String> consumers) {
        return consumers.equals(fence.consumers())
                ? this
                : new Label(new Routing(fence.name(), consumers, fence.eventData()), asset);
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
