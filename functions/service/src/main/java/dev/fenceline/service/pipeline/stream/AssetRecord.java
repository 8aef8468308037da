package dev.fenceline.service.pipeline.stream;

import dev.fenceline.engine.Ping;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.PingPacking;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Payload;
import dev.fenceline.service.profiles.ProfileFormat;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * One record of the stream that feeds the evaluator.
 *
 * @param arrivalMillis when the service took it; the evaluator uses this and never the wall clock
 * @param redriven whether it was parked and put back, so that later records may have overtaken it
 */
public record AssetRecord(AssetKey key, long arrivalMillis, Content content, boolean redriven) {
    private static final int USUAL_BYTES = 80;

    private static final int PINGS = 0;
    private static final int TICK = 1;
    private static final int REMOVAL = 2;
    private static final int PROFILE = 3;
    private static final int REFUSAL = 4;
    private static final int NO_FIX = 5;

    public sealed interface Content {}

    /** @param pings in order of time */
    public record Pings(List<Ping> pings) implements Content {}

    /** Has the evaluator do what is due, and work out anew when the asset next has work. */
    public record Tick() implements Content {}

    /**
     * @param erasesHistory whether the asset's events, visits and deliveries go too
     * @param profileVersion that of the profile's deletion
     */
    public record Removal(boolean erasesHistory, long profileVersion) implements Content {}

    /** A report whose fix was missing or not valid. */
    public record NoFix() implements Content {}

    /** @param version rises with each change of the asset's profile */
    public record ProfileChange(AssetProfile profile, long version) implements Content {}

    /** A ping that a device route dropped. */
    public record Refusal(String code, String reason) implements Content {}

    /** A record beside its bytes, so that an evaluator in the same process need not decode them. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Packed(AssetRecord record, byte[] toBytes) implements Payload {
        /** A decoded ping takes several times its bytes. */
        @Override
        public int sizeBytes() {
            return 8 * toBytes.length;
        }
    }

    public AssetRecord(AssetKey key, long arrivalMillis, Content content) {
        this(key, arrivalMillis, content, false);
    }

    public static AssetRecord pings(AssetKey key, long arrivalMillis, List<Ping> pings) {
        return new AssetRecord(key, arrivalMillis, new Pings(pings));
    }

    public static AssetRecord tick(AssetKey key, long arrivalMillis) {
        return new AssetRecord(key, arrivalMillis, new Tick());
    }

    public static AssetRecord removal(AssetKey key, long arrivalMillis) {
        return new AssetRecord(key, arrivalMillis, new Removal(false, arrivalMillis + 1));
    }

    /** Empty unless the content is {@link Pings}. */
    public List<Ping> pings() {
        return content instanceof Pings given ? given.pings : List.of();
    }

    public AssetRecord asRedriven() {
        return new AssetRecord(key, arrivalMillis, content, true);
    }

    public Payload toPayload() {
        return new Packed(this, toBytes());
    }

    public static AssetRecord of(Payload payload) {
        return payload instanceof Packed held ? held.record : fromBytes(payload.toBytes());
    }

    public byte[] toBytes() {
        return Binary.encode(USUAL_BYTES, out -> {
            out.text(key.owner());
            out.text(key.asset());
            out.count(arrivalMillis);
            writeContent(out);
            out.flag(redriven);
        });
    }

    public static AssetRecord fromBytes(byte[] bytes) {
        return Binary.decode("a stream record", bytes, AssetRecord::read, AssetRecord::readVersionOne);
    }

    private static AssetRecord read(Unpacker in) {
        AssetKey key = checkedKey(in.text(), in.text());
        long arrivalMillis = in.count();
        return new AssetRecord(key, arrivalMillis, readContent(in, arrivalMillis), in.flag());
    }

    private void writeContent(Packer out) {
        if (content instanceof Pings given) {
            out.octet(PINGS);
            PingPacking.writeAll(out, given.pings);
        } else if (content instanceof Removal removal) {
            out.octet(REMOVAL);
            out.flag(removal.erasesHistory);
            out.count(removal.profileVersion);
        } else if (content instanceof ProfileChange change) {
            out.octet(PROFILE);
            ProfileFormat.write(out, change.profile);
            out.count(change.version);
        } else if (content instanceof Refusal refusal) {
            out.octet(REFUSAL);
            out.text(refusal.code);
            out.text(refusal.reason);
        } else {
            out.octet(content instanceof NoFix ? NO_FIX : TICK);
        }
    }

    /** A profile's version follows the clock, so a removal of an earlier release outranks those from before it arrived. */
    private static Content readContent(Unpacker in, long arrivalMillis) {
        int kind = in.octet();
        return switch (kind) {
            case PINGS -> new Pings(PingPacking.readAll(in));
            case TICK -> new Tick();
            case REMOVAL -> new Removal(in.flag(), in.version() == 2 ? arrivalMillis + 1 : in.count());
            case NO_FIX -> new NoFix();
            case PROFILE -> new ProfileChange(ProfileFormat.read(in), in.count());
            case REFUSAL -> new Refusal(in.text(), in.text());
            default -> throw new IllegalArgumentException("unknown kind " + kind);
        };
    }

    private static AssetRecord readVersionOne(DataInputStream in) throws IOException {
        String kind = in.readUTF();
        AssetKey key = checkedKey(in.readUTF(), in.readUTF());
        long arrivalMillis = in.readLong();
        List<Ping> pings = new ArrayList<>();
        for (int left = Binary.readCount(in); left > 0; left--) {
            pings.add(new Ping(in.readDouble(), in.readDouble(), in.readLong(), in.readDouble()));
        }
        return switch (kind) {
            case "PINGS" -> pings(key, arrivalMillis, pings);
            case "TICK" -> tick(key, arrivalMillis);
            case "REMOVAL" -> removal(key, arrivalMillis);
            default -> throw new IOException("unknown kind " + kind);
        };
    }

    private static AssetKey checkedKey(String owner, String asset) {
        return new AssetKey(Ids.check("owner", owner), Ids.check("asset", asset));
    }
}
