package dev.fenceline.engine.state;

import dev.fenceline.engine.Profile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stored form of {@link Extras}. A part that is empty takes one bit. */
final class ExtrasFormat {
    private static final List<Bookmark.Stage> STAGES = List.of(Bookmark.Stage.values());

    private ExtrasFormat() {}

    static void write(Packer out, Extras extras) {
        Recent recent = unless(Recent.NONE, extras.recent());
        SinceLastPing sinceLastPing = unless(SinceLastPing.NONE, extras.sinceLastPing());
        Attendance attendance = unless(Attendance.NONE, extras.attendance());
        Profile profile = unless(Profile.NONE, extras.profile());
        out.flags(
                recent != null,
                sinceLastPing != null,
                attendance != null,
                profile != null,
                extras.formerTags() != null,
                extras.offline(),
                extras.bookmark() != null,
                extras.approaches() != null);
        out.ifPresent(recent, ExtrasFormat::writeRecent);
        out.ifPresent(sinceLastPing, (to, value) -> {
            to.signed(value.changedUntilMillis());
            to.signed(value.scheduleUntilMillis());
            to.signed(value.changedSincePingMillis());
            to.signed(value.editedUntilMillis());
            to.signed(value.editsSeenUntilMillis());
        });
        out.ifPresent(attendance, (to, value) -> {
            to.signed(value.checkedUntilMillis());
            to.list(value.attended(), ExtrasFormat::writeActiveTime);
            to.list(value.undecided(), ExtrasFormat::writeActiveTime);
        });
        out.ifPresent(profile, (to, value) -> {
            to.texts(value.tags());
            to.optional(value.maxSpeedKph(), Packer::number);
            to.optional(value.offlineAfterMillis(), Packer::count);
        });
        out.ifPresent(extras.formerTags(), Packer::texts);
        out.signed(extras.heardAtMillis());
        out.count(extras.skippedEnters());
        out.count(extras.strayPings());
        out.list(extras.unsent(), TransitionFormat::write);
        out.ifPresent(extras.bookmark(), ExtrasFormat::writeBookmark);
        out.ifPresent(extras.approaches(), Approaches::write);
    }

    static Extras read(Unpacker in) {
        Unpacker.Flags has = in.flags();
        return new Extras(
                has.next() ? readRecent(in) : Recent.NONE,
                has.next() ? readSinceLastPing(in) : SinceLastPing.NONE,
                has.next()
                        ? new Attendance(
                                in.signed(),
                                in.list(ExtrasFormat::readActiveTime),
                                in.list(ExtrasFormat::readActiveTime))
                        : Attendance.NONE,
                has.next()
                        ? new Profile(in.texts(), in.optional(Unpacker::number), in.optional(Unpacker::count))
                        : Profile.NONE,
                has.next() ? in.texts() : null,
                in.signed(),
                has.next(),
                in.count(),
                in.count(),
                in.list(TransitionFormat::read),
                has.next() ? readBookmark(in) : null,
                has.next() ? Approaches.read(in) : null);
    }

    private static SinceLastPing readSinceLastPing(Unpacker in) {
        return in.version() == 2
                ? new SinceLastPing(in.signed(), in.signed(), in.signed(), 0, 0)
                : new SinceLastPing(in.signed(), in.signed(), in.signed(), in.signed(), in.signed());
    }

    private static void writeRecent(Packer out, Recent recent) {
        out.list(recent.fingerprints(), Packer::fixed);
        PingPacking.writeAll(out, recent.trail());
        out.optional(recent.poorRun(), (to, run) -> {
            to.signed(run.goodVersion());
            PingPacking.writeAll(to, run.fixes());
        });
        PingPacking.writeAll(out, recent.waiting());
        out.list(recent.closedVisits(), (to, visit) -> {
            to.text(visit.fenceId());
            TransitionFormat.writeVisit(to, visit, 0);
        });
        out.signed(recent.heardUntilMillis());
    }

    private static Recent readRecent(Unpacker in) {
        return new Recent(
                in.list(Unpacker::fixed),
                PingPacking.readAll(in),
                in.optional(from -> new Recent.PoorRun(from.signed(), PingPacking.readAll(from))),
                PingPacking.readAll(in),
                in.list(from -> TransitionFormat.readVisit(from, from.text(), 0)),
                in.signed());
    }

    private static void writeActiveTime(Packer out, Attendance.ActiveTime time) {
        out.text(time.fenceId());
        out.signed(time.closesMillis());
    }

    private static Attendance.ActiveTime readActiveTime(Unpacker in) {
        return new Attendance.ActiveTime(in.text(), in.signed());
    }

    private static void writeBookmark(Packer out, Bookmark bookmark) {
        out.choice(bookmark.stage());
        out.text(bookmark.fenceId());
        PingPacking.writeAll(out, bookmark.earlierPings());
        out.count(bookmark.earlierVersion());
        out.signed(bookmark.editsMillis());
        out.texts(bookmark.justLeft());
    }

    private static Bookmark readBookmark(Unpacker in) {
        return new Bookmark(in.choice(STAGES), in.text(), PingPacking.readAll(in), in.count(), in.signed(), in.texts());
    }

    private static <T> @Nullable T unless(T usual, T value) {
        return value.equals(usual) ? null : value;
    }
}
