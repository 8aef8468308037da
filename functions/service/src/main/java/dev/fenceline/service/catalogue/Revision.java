package dev.fenceline.service.catalogue;

import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which save or deletion of a fence an entry stands for.
 *
 * @param number from 1 for each id, and on across a deletion
 * @param keepsItsAssets whether it and all revisions before it name the same few assets, and apply to no others
 * @param wasMended whether it or one before it has mended an earlier one, which may therefore outlast its successor
 * @param effectiveFromMillis {@link #NOT_BACKDATED}, or the time on every track from which its shape and rules hold
 * @param voidsFromMillis for a restore: the revisions that were saved from then on are void
 */
public record Revision(
        int number,
        long stamp,
        Kind kind,
        @Nullable String keyId,
        boolean keepsItsAssets,
        boolean wasMended,
        long effectiveFromMillis,
        long voidsFromMillis) {
    public static final long NOT_BACKDATED = Long.MAX_VALUE;
    static final long VOIDS_NOTHING = Long.MAX_VALUE;

    /** Stored by position, so new ones go at the end. */
    public enum Kind {
        ORDINARY,
        /** The deletion that {@code delete_at} made. */
        SCHEDULED_DELETION,
        RESTORE,
        /** All that is known of a fence that an earlier release stored. */
        CONVERTED
    }

    static Revision converted(long updatedAtMillis) {
        return new Revision(1, updatedAtMillis, Kind.CONVERTED, null, false, false, NOT_BACKDATED, VOIDS_NOTHING);
    }

    public boolean isBackdated() {
        return effectiveFromMillis != NOT_BACKDATED;
    }

    /** Whether it changes what was in force before it was saved. */
    public boolean mendsThePast() {
        return isBackdated() || kind == Kind.RESTORE;
    }

    /** The earliest time, as a stamp, at which it can matter. A restore may void what was backdated to any time. */
    long firstStampConcerned() {
        return kind == Kind.RESTORE ? 0 : Math.min(stamp, Stamps.firstIn(effectiveFromMillis));
    }

    /** @param seenStamp the last edit whose instant has come by this time of a track, leaving backdating aside */
    boolean hasCome(long seenStamp, long timeMillis) {
        return isBackdated() ? effectiveFromMillis <= timeMillis : stamp <= seenStamp;
    }

    void write(Packer out) {
        out.count(number);
        out.count(stamp);
        out.choice(kind);
        out.optional(keyId, Packer::text);
        out.flag(keepsItsAssets);
        out.flag(wasMended);
        out.optional(isBackdated() ? effectiveFromMillis : null, Packer::signed);
        out.optional(kind == Kind.RESTORE ? voidsFromMillis : null, Packer::signed);
    }

    static Revision read(Unpacker in) {
        return new Revision(
                in.smallCount(),
                in.count(),
                in.choice(List.of(Kind.values())),
                in.optional(Unpacker::text),
                in.flag(),
                in.flag(),
                in.flag() ? in.signed() : NOT_BACKDATED,
                in.flag() ? in.signed() : VOIDS_NOTHING);
    }
}
