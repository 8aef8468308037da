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
 * @param isRemoved whether a correction took it away. The row stays, so that a repeated outbox cannot bring it back.
 * @param unlistedMillis for how long the row outlasts the history, so that a correction does not find the visit missing
 */
public record StoredVisit(
        String assetId,
        Visit visit,
        String fenceName,
        @Nullable List<String> consumers,
        boolean isRemoved,
        long unlistedMillis) {
    public byte[] toBytes() {
        return Binary.encode(out -> {
            out.text(assetId);
            out.text(visit.fenceId());
            TransitionFormat.writeVisit(out, visit, 0);
            out.optional(fenceName.equals(visit.fenceId()) ? null : fenceName, Packer::text);
            out.flag(isRemoved);
            out.optional(consumers, (to, names) -> to.list(names, Packer::text));
            out.count(unlistedMillis);
        });
    }

    public static StoredVisit fromBytes(byte[] bytes) {
        return Binary.decode("a visit", bytes, in -> {
            String assetId = in.text();
            Visit visit = TransitionFormat.readVisit(in, in.text(), 0);
            String fenceName = requireNonNullElse(in.optional(Unpacker::text), visit.fenceId());
            boolean isRemoved = in.flag();
            return in.version() == 2
                    ? new StoredVisit(assetId, visit, fenceName, null, isRemoved, 0)
                    : new StoredVisit(
                            assetId,
                            visit,
                            fenceName,
                            in.optional(from -> from.list(Unpacker::text)),
                            isRemoved,
                            in.count());
        });
    }
}
