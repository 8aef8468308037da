package dev.fenceline.engine.state;

/**
 * How far timers have run with no ping, on the asset's clock. A ping that is dated earlier shows that they ran too soon.
 * Each is 0 if none has.
 *
 * @param changedUntilMillis the last timer that changed a membership
 * @param scheduleUntilMillis the last opening or closing, which stays reached
 * @param sinceLastPingMillis the last timer that changed a membership since the last judged ping
 */
public record Overrun(long changedUntilMillis, long scheduleUntilMillis, long sinceLastPingMillis) {
    public static final Overrun NONE = new Overrun(0, 0, 0);

    public Overrun afterTimer(long dueMillis, boolean isSchedule) {
        return new Overrun(
                Math.max(changedUntilMillis, dueMillis),
                isSchedule ? Math.max(scheduleUntilMillis, dueMillis) : scheduleUntilMillis,
                Math.max(sinceLastPingMillis, dueMillis));
    }

    public Overrun afterPing(long timeMillis) {
        return timeMillis >= changedUntilMillis && timeMillis >= scheduleUntilMillis
                ? NONE
                : new Overrun(changedUntilMillis, scheduleUntilMillis, 0);
    }

    public boolean isEmpty() {
        return changedUntilMillis == 0 && scheduleUntilMillis == 0;
    }
}
