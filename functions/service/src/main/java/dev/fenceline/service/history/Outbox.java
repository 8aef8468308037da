package dev.fenceline.service.history;

import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.UnreadableDataException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The transitions of one write to an asset, published or not.
 *
 * @param arrivalMillis when the record that caused the first of them arrived
 * @param presence changes of occupancy that no enter or exit tells, such as a stay outside the fence's active time
 * @param wantsReceipt whether dispatch is to tell the evaluator once this is in the ledger
 */
public record Outbox(
        AssetKey key,
        long assetVersion,
        Stamp stamp,
        long arrivalMillis,
        List<StoredEvent> events,
        List<Presence> presence,
        boolean wantsReceipt) {
    public record Presence(String fenceId, boolean inside) {}

    /**
     * Chains an asset's outboxes, so that dispatch can tell when one is missing. A stamp is a time, and so goes on rising
     * after the asset's item has been evicted.
     *
     * @param previousMillis the stamp of the outbox before this, or 0
     */
    public record Stamp(long previousMillis, long millis) {
        /** Format version 1 had none. */
        public static final Stamp NONE = new Stamp(0, 0);

        public static Stamp after(long previousMillis, long nowMillis) {
            return new Stamp(previousMillis, Math.max(previousMillis + 1, nowMillis));
        }
    }

    private record VersionOne(
            int format,
            String owner,
            String asset,
            long assetVersion,
            long arrivalMillis,
            List<VersionOneEvent> events,
            List<Presence> presence) {
        Outbox upgraded() {
            if (format != 1
                    || Stream.of(owner, asset, events, presence).anyMatch(Objects::isNull)
                    || events.contains(null)) {
                throw new UnreadableDataException("An outbox is damaged or of an unknown format.");
            }

            return new Outbox(
                    new AssetKey(owner, asset),
                    assetVersion,
                    Stamp.NONE,
                    arrivalMillis,
                    events.stream().map(event -> event.toStored(owner)).toList(),
                    presence,
                    false);
        }
    }

    public List<StoredEvent> published() {
        List<StoredEvent> published = new ArrayList<>(events.size());
        for (StoredEvent event : events) {
            if (event.transition().published()) {
                published.add(event);
            }
        }
        return published;
    }

    public byte[] toBytes() {
        return Binary.encode(out -> {
            out.text(key.owner());
            out.text(key.asset());
            out.count(assetVersion);
            out.count(stamp.previousMillis);
            out.count(stamp.millis);
            out.count(arrivalMillis);
            out.list(events, (to, event) -> event.write(to));
            out.list(presence, (to, each) -> {
                to.text(each.fenceId);
                to.flag(each.inside);
            });
            out.flag(wantsReceipt);
        });
    }

    public static Outbox fromBytes(byte[] bytes) {
        if (StoredJson.isJson(bytes)) {
            return StoredJson.read(bytes, VersionOne.class).upgraded();
        }
        return Binary.decode("an outbox", bytes, in -> {
            var key = new AssetKey(in.text(), in.text());
            return new Outbox(
                    key,
                    in.count(),
                    new Stamp(in.count(), in.count()),
                    in.count(),
                    in.list(from -> StoredEvent.read(from, key)),
                    in.list(from -> new Presence(from.text(), from.flag())),
                    in.flag());
        });
    }
}
