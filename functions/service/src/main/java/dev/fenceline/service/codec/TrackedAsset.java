package dev.fenceline.service.codec;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.AssetState;
import dev.fenceline.service.port.StreamPosition;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * The content of an asset's item: the engine's state, and what the pipeline must remember beside it.
 *
 * @param pingArrivalMillis when the latest evaluated ping arrived
 * @param removalArrivalMillis when the latest applied removal arrived, so that a repeat of it removes nothing
 * @param position the latest record begun, so that a replayed batch is not counted as late
 */
public record TrackedAsset(
        AssetState state,
        long pingArrivalMillis,
        long removalArrivalMillis,
        long latePings,
        @Nullable StreamPosition position) {
    public static final TrackedAsset NEW = new TrackedAsset(AssetState.NEW, 0, 0, 0, null);

    public byte[] toBytes() {
        return Binary.encode(out -> {
            out.block(state.toBytes());
            out.count(pingArrivalMillis);
            out.count(removalArrivalMillis);
            out.count(latePings);
            out.text(requireNonNull(position).shard());
            out.block(position.offset().toByteArray());
        });
    }

    public static TrackedAsset fromBytes(byte[] bytes) {
        return Binary.decode(
                "an asset's state",
                bytes,
                in -> new TrackedAsset(
                        AssetState.fromBytes(in.block()),
                        in.count(),
                        in.count(),
                        in.count(),
                        new StreamPosition(in.text(), new BigInteger(in.block()))),
                in -> new TrackedAsset(
                        AssetState.fromBytes(Binary.readBytes(in)),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        new StreamPosition(in.readUTF(), new BigInteger(Binary.readBytes(in)))));
    }
}
