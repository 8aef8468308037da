package dev.fenceline.engine.state;

import dev.fenceline.engine.Profile;
import dev.fenceline.engine.Transition;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What most states lack, kept apart so that an ordinary ping copies little.
 *
 * @param formerTags the tags at the last judged ping, if they have changed since
 * @param heardAtMillis when the asset was last heard, if that is after its last judged ping arrived, or else 0
 * @param unsent transitions that did not fit the last step
 */
public record Extras(
        Recent recent,
        SinceLastPing sinceLastPing,
        Attendance attendance,
        Profile profile,
        @Nullable Set<String> formerTags,
        long heardAtMillis,
        boolean offline,
        long skippedEnters,
        long strayPings,
        List<Transition> unsent,
        @Nullable Bookmark bookmark,
        @Nullable Approaches approaches) {
    public static final Extras NONE = new Extras(
            Recent.NONE,
            SinceLastPing.NONE,
            Attendance.NONE,
            Profile.NONE,
            null,
            0,
            false,
            0,
            0,
            List.of(),
            null,
            null);

    public Extras withRecent(Recent value) {
        return new Extras(
                value,
                sinceLastPing,
                attendance,
                profile,
                formerTags,
                heardAtMillis,
                offline,
                skippedEnters,
                strayPings,
                unsent,
                bookmark,
                approaches);
    }

    public Extras withSinceLastPing(SinceLastPing value) {
        return new Extras(
                recent,
                value,
                attendance,
                profile,
                formerTags,
                heardAtMillis,
                offline,
                skippedEnters,
                strayPings,
                unsent,
                bookmark,
                approaches);
    }

    public Extras withAttendance(Attendance value) {
        return new Extras(
                recent,
                sinceLastPing,
                value,
                profile,
                formerTags,
                heardAtMillis,
                offline,
                skippedEnters,
                strayPings,
                unsent,
                bookmark,
                approaches);
    }

    public Extras withProfile(Profile value, @Nullable Set<String> tagsAtLastPing) {
        return new Extras(
                recent,
                sinceLastPing,
                attendance,
                value,
                tagsAtLastPing,
                heardAtMillis,
                offline,
                skippedEnters,
                strayPings,
                unsent,
                bookmark,
                approaches);
    }

    public Extras withContact(long newHeardAtMillis, boolean isOffline) {
        return new Extras(
                recent,
                sinceLastPing,
                attendance,
                profile,
                formerTags,
                newHeardAtMillis,
                isOffline,
                skippedEnters,
                strayPings,
                unsent,
                bookmark,
                approaches);
    }

    public Extras withCounts(long skipped, long strays) {
        return new Extras(
                recent,
                sinceLastPing,
                attendance,
                profile,
                formerTags,
                heardAtMillis,
                offline,
                skipped,
                strays,
                unsent,
                bookmark,
                approaches);
    }

    public Extras withApproaches(@Nullable Approaches value) {
        return new Extras(
                recent,
                sinceLastPing,
                attendance,
                profile,
                formerTags,
                heardAtMillis,
                offline,
                skippedEnters,
                strayPings,
                unsent,
                bookmark,
                value);
    }

    /** With these left to send, and nothing else left to do. */
    public Extras withUnsent(List<Transition> value) {
        return new Extras(
                recent,
                sinceLastPing,
                attendance,
                profile,
                formerTags,
                heardAtMillis,
                offline,
                skippedEnters,
                strayPings,
                value,
                null,
                approaches);
    }

    /** Whether an earlier step left work for the next. */
    public boolean isUnfinished() {
        return bookmark != null || !unsent.isEmpty();
    }
}
