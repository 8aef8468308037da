package dev.fenceline.engine.state;

/**
 * How far an asset has been judged with no ping, on its own clock. A ping that is dated earlier shows that this went
 * too far. Each is 0 if there has been none.
 *
 * @param changedUntilMillis the last timer or edit that changed a membership
 * @param scheduleUntilMillis the last opening or closing, which stays reached
 * @param changedSincePingMillis the last such change since the last judged ping
 * @param editedUntilMillis the last edit that changed a membership, which stays reached
 * @param editsSeenUntilMillis the edits up to this time have judged the last known place
 */
public record SinceLastPing(
        long changedUntilMillis,
        long scheduleUntilMillis,
        long changedSincePingMillis,
        long editedUntilMillis,
        long editsSeenUntilMillis) {
    public static final SinceLastPing NONE = new SinceLastPing(0, 0, 0, 0, 0);

    public SinceLastPing afterTimer(long dueMillis, boolean isSchedule) {
        return new SinceLastPing(
                Math.max(changedUntilMillis, dueMillis),
                isSchedule ? Math.max(scheduleUntilMillis, dueMillis) : scheduleUntilMillis,
                Math.max(changedSincePingMillis, dueMillis),
                editedUntilMillis,
                editsSeenUntilMillis);
    }

    public SinceLastPing afterEdit(long instantMillis) {
        return afterTimer(instantMillis, false).withReached(0, instantMillis);
    }

    public SinceLastPing afterPing(long timeMillis) {
        return timeMillis >= Math.max(changedUntilMillis, Math.max(scheduleUntilMillis, editedUntilMillis))
                ? NONE
                : new SinceLastPing(changedUntilMillis, scheduleUntilMillis, 0, editedUntilMillis, 0);
    }

    /** With an opening or closing, and an edit, that stay reached as well. */
    public SinceLastPing withReached(long scheduleMillis, long editMillis) {
        return new SinceLastPing(
                changedUntilMillis,
                Math.max(scheduleUntilMillis, scheduleMillis),
                changedSincePingMillis,
                Math.max(editedUntilMillis, editMillis),
                editsSeenUntilMillis);
    }

    public SinceLastPing withEditsSeenUntil(long timeMillis) {
        return new SinceLastPing(
                changedUntilMillis, scheduleUntilMillis, changedSincePingMillis, editedUntilMillis, timeMillis);
    }

    /** The time whose fences and profile hold for an asset whose latest ping has this one. */
    public long judgedUntilMillis(long latestPingMillis) {
        long aheadMillis = Math.max(changedSincePingMillis, Math.max(editedUntilMillis, editsSeenUntilMillis));
        return aheadMillis == 0 ? latestPingMillis : Math.max(latestPingMillis, aheadMillis);
    }

    public boolean isEmpty() {
        return (changedUntilMillis | scheduleUntilMillis | editedUntilMillis | editsSeenUntilMillis) == 0;
    }
}
