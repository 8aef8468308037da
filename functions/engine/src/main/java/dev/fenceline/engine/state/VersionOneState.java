package dev.fenceline.engine.state;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Profile;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Visit;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads an asset's state of format version 1. That did not keep why a visit began, so each counts as {@code moved}. */
final class VersionOneState {
    private VersionOneState() {}

    static AssetState read(byte[] bytes, int from, int end) {
        try (var in = new DataInputStream(new ByteArrayInputStream(bytes, from, end - from))) {
            Ping lastPing = readOptionalPing(in);
            long latestMillis = in.readLong();
            List<Membership> memberships = new ArrayList<>();
            Set<String> justLeft = new HashSet<>();
            for (int left = in.readUnsignedShort(); left > 0; left--) {
                Membership membership = readMembership(in);
                if (membership.inside() || membership.pending() != null) {
                    memberships.add(membership);
                } else {
                    justLeft.add(membership.fenceId());
                }
            }
            return new AssetState(
                    lastPing,
                    latestMillis,
                    latestMillis,
                    false,
                    in.readLong(),
                    in.readLong(),
                    Memberships.ofSorted(memberships),
                    in.readBoolean() ? readExtras(in, justLeft) : Extras.NONE);
        } catch (IOException e) {
            throw new IllegalArgumentException("a stored asset state is damaged", e);
        }
    }

    private static Membership readMembership(DataInputStream in) throws IOException {
        String fenceId = in.readUTF();
        boolean inside = in.readBoolean();
        long sinceMillis = in.readLong();
        return new Membership(
                fenceId,
                inside,
                inside ? Visit.opened(fenceId, sinceMillis, 0, Reason.MOVED) : null,
                sinceMillis,
                in.readBoolean(),
                in.readBoolean()
                        ? new Membership.Pending(readPing(in), Reason.valueOf(in.readUTF()), List.of(), null)
                        : null,
                readOptionalPing(in),
                null);
    }

    private static Extras readExtras(DataInputStream in, Set<String> justLeft) throws IOException {
        List<Long> fingerprints = new ArrayList<>();
        for (int left = in.readUnsignedByte(); left > 0; left--) {
            fingerprints.add(in.readLong());
        }
        var recent = new Recent(fingerprints, readPings(in), null, List.of(), List.of(), 0);
        long skippedEnters = in.readLong();
        Bookmark bookmark = in.readBoolean()
                ? new Bookmark(
                        Bookmark.Stage.valueOf(in.readUTF()),
                        in.readUTF(),
                        readPings(in),
                        in.readLong(),
                        in.readLong(),
                        justLeft)
                : null;
        return new Extras(
                recent,
                SinceLastPing.NONE,
                Attendance.NONE,
                Profile.NONE,
                null,
                0,
                false,
                skippedEnters,
                0,
                List.of(),
                bookmark,
                null);
    }

    private static List<Ping> readPings(DataInputStream in) throws IOException {
        List<Ping> pings = new ArrayList<>();
        for (int left = in.readUnsignedByte(); left > 0; left--) {
            pings.add(readPing(in));
        }
        return pings;
    }

    private static Ping readPing(DataInputStream in) throws IOException {
        return new Ping(in.readDouble(), in.readDouble(), in.readLong(), in.readDouble());
    }

    private static @Nullable Ping readOptionalPing(DataInputStream in) throws IOException {
        return in.readBoolean() ? readPing(in) : null;
    }
}
