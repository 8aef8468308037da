package dev.fenceline.engine.state;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Ping;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;

/** The stored form of {@link AssetState}: a version byte, the fields, and a CRC-32. */
public final class StateFormat {
    private static final byte VERSION = Unpacker.LATEST_VERSION;

    private StateFormat() {}

    public static byte[] write(AssetState state) {
        var out = new Packer();
        out.octet(VERSION);
        Ping lastPing = state.lastPing();
        boolean hasExtras = !state.extras().equals(Extras.NONE);
        out.flags(lastPing != null, state.isSteady(), hasExtras);
        long latestMillis = state.latestTimeMillis();
        if (lastPing != null) {
            PingPacking.writeOne(out, lastPing);
        } else {
            out.signed(latestMillis);
        }
        out.signed(state.arrivalMillis() - latestMillis);
        out.signed(state.sequence() - latestMillis);
        out.count(state.fencesVersion());
        out.list(state.memberships().all(), (to, membership) -> write(to, membership, latestMillis));
        out.ifPresent(hasExtras ? state.extras() : null, ExtrasFormat::write);
        byte[] bytes = Arrays.copyOf(out.toBytes(), out.size() + Integer.BYTES);
        return ByteBuffer.wrap(bytes)
                .putInt(out.size(), checksum(bytes, out.size()))
                .array();
    }

    /** @throws IllegalArgumentException on damage, or an unknown version */
    public static AssetState read(byte[] bytes) {
        if (bytes.length > 0 && (bytes[0] < 1 || bytes[0] > VERSION)) {
            throw new IllegalArgumentException("unknown format version " + bytes[0] + " of a stored asset state");
        }
        int length = bytes.length - Integer.BYTES;
        if (length < 1 || checksum(bytes, length) != ByteBuffer.wrap(bytes).getInt(length)) {
            throw new IllegalArgumentException("a stored asset state is damaged");
        }
        return bytes[0] == 1 ? VersionOneState.read(bytes, 1, length) : read(new Unpacker(bytes, 0, length));
    }

    private static AssetState read(Unpacker in) {
        in.readVersion();
        Unpacker.Flags has = in.flags();
        Ping lastPing = has.next() ? PingPacking.readOne(in) : null;
        long latestMillis = lastPing != null ? lastPing.timeMillis() : in.signed();
        return new AssetState(
                lastPing,
                latestMillis,
                latestMillis + in.signed(),
                has.next(),
                latestMillis + in.signed(),
                in.count(),
                Memberships.ofSorted(in.list(from -> readMembership(from, latestMillis))),
                has.next() ? ExtrasFormat.read(in) : Extras.NONE);
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32 crc = new CRC32();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }

    private static void write(Packer out, Membership membership, long baseMillis) {
        long fromMillis = membership.scheduleFromMillis();
        out.text(membership.fenceId());
        out.signed(baseMillis - fromMillis);
        out.flags(
                membership.inside(),
                membership.visit() != null,
                membership.dwelled(),
                membership.pending() != null,
                membership.lastCounted() != null,
                membership.speed() != null);
        out.ifPresent(membership.visit(), (to, visit) -> TransitionFormat.writeVisit(to, visit, fromMillis));
        out.ifPresent(membership.pending(), (to, pending) -> {
            PingPacking.writeOne(to, pending.start());
            to.choice(pending.reason());
            PingPacking.writeAll(to, pending.heldPings());
            to.optional(pending.lastPingMillis(), Packer::signed);
        });
        out.ifPresent(membership.lastCounted(), PingPacking::writeOne);
        out.ifPresent(membership.speed(), (to, speed) -> {
            PingPacking.writeOne(to, speed.from());
            to.flag(speed.overLimit());
            to.optional(speed.last(), PingPacking::writeOne);
            to.optional(speed.suspect(), (into, suspect) -> {
                PingPacking.writeOne(into, suspect.ping());
                into.number(suspect.kph());
                TransitionFormat.writeVisit(into, suspect.visit(), 0);
            });
        });
    }

    private static Membership readMembership(Unpacker in, long baseMillis) {
        String fenceId = in.text();
        long fromMillis = baseMillis - in.signed();
        Unpacker.Flags has = in.flags();
        return new Membership(
                fenceId,
                has.next(),
                has.next() ? TransitionFormat.readVisit(in, fenceId, fromMillis) : null,
                fromMillis,
                has.next(),
                has.next()
                        ? new Membership.Pending(
                                PingPacking.readOne(in),
                                TransitionFormat.readReason(in),
                                PingPacking.readAll(in),
                                in.version() == 2 ? null : in.optional(Unpacker::signed))
                        : null,
                has.next() ? PingPacking.readOne(in) : null,
                has.next() ? readSpeed(in, fenceId) : null);
    }

    private static Membership.Speed readSpeed(Unpacker in, String fenceId) {
        Ping from = PingPacking.readOne(in);
        boolean overLimit = in.flag();
        return in.version() == 2
                ? new Membership.Speed(from, overLimit, from, null)
                : new Membership.Speed(
                        from,
                        overLimit,
                        in.optional(PingPacking::readOne),
                        in.optional(each -> new Membership.Suspect(
                                PingPacking.readOne(each),
                                each.number(),
                                TransitionFormat.readVisit(each, fenceId, 0))));
    }
}
