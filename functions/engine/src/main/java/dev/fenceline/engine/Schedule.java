package dev.fenceline.engine;

import org.jspecify.annotations.Nullable;

/**
 * A fence's active time: where all three parts agree.
 *
 * @param fromMillis included; {@link Long#MIN_VALUE} for no start
 * @param untilMillis not included; {@link Long#MAX_VALUE} for no end
 */
public record Schedule(
        long fromMillis, long untilMillis, @Nullable WeeklyHours hours) {
    public static final Schedule ALWAYS = new Schedule(Long.MIN_VALUE, Long.MAX_VALUE, null);

    /** A whole stretch of active time, from its opening up to but not including its closing. */
    public record Period(long opensMillis, long closesMillis) {
        /** What follows the last active time. */
        public static final Period NEVER = new Period(Long.MAX_VALUE, Long.MAX_VALUE);
    }

    /** Throws {@link InvalidFenceException}. */
    public Schedule {
        if (untilMillis <= fromMillis) {
            throw new InvalidFenceException("active_until", "must be after active_from");
        }
    }

    public boolean isAlways() {
        return hours == null && fromMillis == Long.MIN_VALUE && untilMillis == Long.MAX_VALUE;
    }

    /** Whether an active time ever ends. */
    public boolean ends() {
        return untilMillis != Long.MAX_VALUE || (hours != null && !hours.coverWholeWeek());
    }

    public boolean isActiveAt(long timeMillis) {
        return periodFrom(timeMillis).opensMillis <= timeMillis;
    }

    /** The active time that holds an instant, or else the next one. */
    public Period periodFrom(long timeMillis) {
        long startMillis = Math.max(timeMillis, fromMillis);
        if (startMillis >= untilMillis) {
            return Period.NEVER;
        }
        if (hours == null || hours.coverWholeWeek()) {
            return new Period(fromMillis, untilMillis);
        }
        Period open = hours.periodFrom(startMillis);
        return open.opensMillis >= untilMillis
                ? Period.NEVER
                : new Period(Math.max(open.opensMillis, fromMillis), Math.min(open.closesMillis, untilMillis));
    }
}
