package dev.fenceline.service.visits;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.Visit;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.TransitionFormat;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.codec.Binary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A visit's row.
 *
 * @param consumers those of its fence at its arrival; null if format version 2 stored it
 * @param toldAssetName in a consumer's row, the asset's name if an event told the consumer of it
 * @param isRemoved whether a correction took it away. The row stays, so that a repeated outbox cannot bring it back.
 * @param unlistedMillis for how long the row outlasts the history, so that a correction does not find the visit missing
 */
public record StoredVisit(
        String assetId,
        Visit visit,
        String fenceName,
        @Nullable List<String> consumers,
        @Nullable String toldAssetName,
        boolean isRemoved,
        long unlistedMillis) {
    StoredVisit toldAs(@Nullable String assetName) {
        return new StoredVisit(assetId, visit, fenceName, consumers, assetName, isRemoved, unlistedMillis);
    }

    /** A visit of an earlier release has none. */
    List<String> knownConsumers() {
        return requireNonNullElse(consumers, List.of());
    }

    public byte[] toBytes() {
        return Binary.encode(out -> {
            out.text(assetId);
            out.text(visit.fenceId());
            TransitionFormat.writeVisit(out, visit, 0);
            out.optional(fenceName.equals(visit.fenceId()) ? null : fenceName, Packer::text);
            out.flags(isRemoved, toldAssetName != null);
            out.optional(consumers, (to, names) -> to.list(names, Packer::text));
            out.ifPresent(toldAssetName, Packer::text);
            out.count(unlistedMillis);
        });
    }

    public static StoredVisit fromBytes(byte[] bytes) {
        return Binary.decode("a visit", bytes, in -> {
            String assetId = in.text();
            Visit visit = TransitionFormat.readVisit(in, in.text(), 0);
            String fenceName = requireNonNullElse(in.optional(Unpacker::text), visit.fenceId());
            Unpacker.Flags has = in.flags();
            boolean isRemoved = has.next();
            return in.version() == 2
                    ? new StoredVisit(assetId, visit, fenceName, null, null, isRemoved, 0)
                    : new StoredVisit(
                            assetId,
                            visit,
                            fenceName,
                            in.optional(from -> from.list(Unpacker::text)),
                            has.next() ? in.text() : null,
                            isRemoved,
                            in.count());
        });
    }
}
