package dev.fenceline.service.visits;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.Visit;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.TransitionFormat;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.codec.Binary;

/**
 * A visit's row.
 *
 * @param isRemoved whether a correction took it away. The row stays, so that a repeated outbox cannot bring it back.
 */
public record StoredVisit(String assetId, Visit visit, String fenceName, boolean isRemoved) {
    public byte[] toBytes() {
        return Binary.encode(out -> {
            out.text(assetId);
            out.text(visit.fenceId());
            TransitionFormat.writeVisit(out, visit, 0);
            out.optional(fenceName.equals(visit.fenceId()) ? null : fenceName, Packer::text);
            out.flag(isRemoved);
        });
    }

    public static StoredVisit fromBytes(byte[] bytes) {
        return Binary.decode("a visit", bytes, in -> {
            String assetId = in.text();
            Visit visit = TransitionFormat.readVisit(in, in.text(), 0);
            return new StoredVisit(
                    assetId, visit, requireNonNullElse(in.optional(Unpacker::text), visit.fenceId()), in.flag());
        });
    }
}
