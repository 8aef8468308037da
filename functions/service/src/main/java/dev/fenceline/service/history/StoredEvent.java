package dev.fenceline.service.history;

import dev.fenceline.engine.Transition;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.TransitionFormat;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.formats.fence.Routing;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.profiles.ProfileFormat;
import dev.fenceline.service.timeline.AssetTimeline;
import dev.fenceline.service.timeline.Label;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A transition as it is stored, with what its asset and fence were called at the time. History, occupancy, visits and
 * webhook bodies are all made from it.
 *
 * @param predatesVisits whether format version 1 stored it. Its body has been published without a visit's id, and an
 *     event's id never names other content.
 * @param predatesConsumers whether an earlier release left it unknown whom the fence listed at its visit's arrival
 * @param contentDigest goes into the id; 0 for an event of an earlier release, whose id has none
 * @param publishedAtMillis the time of the write that created it; 0 until then, and for an event of an earlier release
 */
public record StoredEvent(
        AssetKey key,
        Transition transition,
        Routing fence,
        AssetProfile asset,
        boolean predatesVisits,
        boolean predatesConsumers,
        long contentDigest,
        long publishedAtMillis) {
    static final String ID_PREFIX = "evt_";

    public StoredEvent(AssetKey key, Transition transition, Routing fence, AssetProfile asset) {
        this(
                key,
                transition,
                fence,
                asset,
                false,
                false,
                transition.published() ? new StoredEvent(key, transition, fence, asset, false).digest() : 0,
                0);
    }

    /** One whose id does not depend on its content, as in earlier releases. */
    public StoredEvent(AssetKey key, Transition transition, Routing fence, AssetProfile asset, boolean predatesVisits) {
        this(key, transition, fence, asset, predatesVisits, false, 0, 0);
    }

    /** With the names and data that its asset and fence had at its time. */
    public static StoredEvent of(AssetKey key, Transition transition, AssetTimeline timeline) {
        Label label = timeline.labelOf(transition, transition.aboutMillis());
        return new StoredEvent(key, transition, label.fence(), label.asset());
    }

    /** A new event, with another label. Its visit is stored without consumers. */
    public StoredEvent withUnknownConsumers(Label label) {
        long digest = new StoredEvent(key, transition, label.fence(), label.asset()).contentDigest;
        return new StoredEvent(key, transition, label.fence(), label.asset(), false, true, digest, 0);
    }

    /** Those that its visit is stored with, or null if they are not known. */
    public @Nullable List<String> visitConsumers() {
        return predatesConsumers ? null : fence.consumers();
    }

    /** As the write that creates it holds it. Its id stays the same. */
    public StoredEvent publishedAt(long nowMillis) {
        return transition.published()
                ? new StoredEvent(
                        key, transition, fence, asset, predatesVisits, predatesConsumers, contentDigest, nowMillis)
                : this;
    }

    /** The events of earlier releases are not, and have no rows by consumer either. */
    public boolean isInFeed() {
        return publishedAtMillis != 0;
    }

    /** A repeat of any step gives the same one. A sequence that comes again after a backup was restored does not. */
    public String id() {
        String sequence = Long.toString(transition.sequence());
        return ID_PREFIX
                + (contentDigest == 0
                        ? Ids.derive(key.owner(), key.asset(), sequence)
                        : Ids.derive(key.owner(), key.asset(), sequence, Long.toString(contentDigest)));
    }

    private long digest() {
        return ByteBuffer.wrap(Ids.sha256(toBytes())).getLong() | 1;
    }

    public boolean hasTag(String tag) {
        return asset.tags().contains(tag) || transition.details().formerTags().contains(tag);
    }

    /** Leaves out the owner, whom the row's key names. */
    public byte[] toBytes() {
        return Binary.encode(out -> {
            out.text(key.asset());
            write(out);
        });
    }

    public static StoredEvent fromBytes(String owner, byte[] bytes) {
        return StoredJson.isJson(bytes)
                ? StoredJson.read(bytes, VersionOneEvent.class).toStored(owner)
                : Binary.decode("an event", bytes, in -> read(in, new AssetKey(owner, in.text())));
    }

    /** For a form that holds events, and their key. */
    public void write(Packer out) {
        TransitionFormat.write(out, transition);
        boolean hasName = !fence.name().equals(transition.fenceId());
        out.flags(
                hasName,
                fence.eventData() != null,
                predatesVisits,
                predatesConsumers,
                contentDigest != 0,
                publishedAtMillis != 0);
        out.ifPresent(hasName ? fence.name() : null, Packer::text);
        out.list(fence.consumers(), Packer::text);
        out.ifPresent(fence.eventData(), Packer::text);
        ProfileFormat.write(out, asset);
        if (contentDigest != 0) {
            out.fixed(contentDigest);
        }
        if (publishedAtMillis != 0) {
            out.signed(publishedAtMillis - transition.timeMillis());
        }
    }

    public static StoredEvent read(Unpacker in, AssetKey key) {
        Transition transition = TransitionFormat.read(in);
        Unpacker.Flags has = in.flags();
        var fence = new Routing(
                has.next() ? in.text() : transition.fenceId(), in.list(Unpacker::text), has.next() ? in.text() : null);
        return new StoredEvent(
                key,
                transition,
                fence,
                ProfileFormat.read(in),
                has.next(),
                has.next() || in.version() == 2,
                has.next() ? in.fixed() : 0,
                has.next() ? transition.timeMillis() + in.signed() : 0);
    }
}
