package dev.fenceline.engine;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Windows of local time that recur each week. Windows that touch or overlap are one. Immutable and thread-safe. */
public final class WeeklyHours {
    public static final int MAX_WINDOWS = 100;

    private static final int MINUTES_PER_DAY = 24 * 60;

    /** A clock change can swallow one week's only window, or its only gap, so two weeks hold a boundary. */
    private static final int DAYS_SEARCHED = 16;

    /**
     * One whose {@code to} is not after its {@code from} ends on the next day.
     *
     * @param days the days on which it opens
     */
    public record Window(Set<DayOfWeek> days, LocalTime from, LocalTime to) {
        /** Throws {@link InvalidFenceException}. */
        public Window {
            if (days.isEmpty()) {
                throw new InvalidFenceException("active_hours", "has a window with no days");
            }
            if (from.toNanoOfDay() % 60_000_000_000L != 0 || to.toNanoOfDay() % 60_000_000_000L != 0) {
                throw new InvalidFenceException("active_hours", "takes times in whole minutes");
            }
            days = Set.copyOf(days);
        }

        private int daysSpanned() {
            return to.isAfter(from) ? 0 : 1;
        }
    }

    /** The periods round a day, which answer for any instant of a range. */
    private record Calendar(long fromMillis, long untilMillis, List<Schedule.Period> periods) {}

    private final ZoneId zone;
    private final List<Window> windows;
    private final boolean coverWholeWeek;
    private volatile @Nullable Calendar latest;

    /** Throws {@link InvalidFenceException}. */
    public WeeklyHours(ZoneId zone, List<Window> windows) {
        if (windows.isEmpty() || windows.size() > MAX_WINDOWS) {
            throw new InvalidFenceException("active_hours", "needs 1 to " + MAX_WINDOWS + " windows");
        }
        this.zone = zone;
        this.windows = List.copyOf(windows);
        coverWholeWeek = coverWholeWeek(windows);
    }

    public ZoneId zone() {
        return zone;
    }

    public List<Window> windows() {
        return windows;
    }

    boolean coverWholeWeek() {
        return coverWholeWeek;
    }

    /** The window that holds an instant, or else the next one. */
    Schedule.Period periodFrom(long timeMillis) {
        Calendar calendar = latest;
        if (calendar == null || timeMillis < calendar.fromMillis || timeMillis >= calendar.untilMillis) {
            calendar = calendarAround(LocalDate.ofInstant(Instant.ofEpochMilli(timeMillis), zone));
            latest = calendar;
        }
        for (Schedule.Period period : calendar.periods) {
            if (period.closesMillis() > timeMillis) {
                return period;
            }
        }
        return Schedule.Period.NEVER;
    }

    /** Answers for a week on each side, since the assets of one fence do not share a clock. */
    private Calendar calendarAround(LocalDate today) {
        LocalDate first = today.minusWeeks(1);
        LocalDate last = today.plusWeeks(1);
        long fromMillis = millis(first, LocalTime.MIDNIGHT);
        List<Schedule.Period> joined = new ArrayList<>();
        for (Schedule.Period period : openings(first.minusDays(DAYS_SEARCHED), last.plusDays(2 * DAYS_SEARCHED))) {
            Schedule.Period before = joined.isEmpty() ? null : joined.get(joined.size() - 1);
            if (before != null && period.opensMillis() <= before.closesMillis()) {
                joined.set(
                        joined.size() - 1,
                        new Schedule.Period(
                                before.opensMillis(), Math.max(before.closesMillis(), period.closesMillis())));
            } else {
                joined.add(period);
            }
        }
        joined.removeIf(period -> period.closesMillis() <= fromMillis);
        return new Calendar(fromMillis, millis(last, LocalTime.MIDNIGHT), joined);
    }

    private List<Schedule.Period> openings(LocalDate first, LocalDate last) {
        return first.datesUntil(last)
                .flatMap(day -> windows.stream()
                        .filter(window -> window.days.contains(day.getDayOfWeek()))
                        .map(window -> new Schedule.Period(
                                millis(day, window.from), millis(day.plusDays(window.daysSpanned()), window.to))))
                .filter(period -> period.opensMillis() < period.closesMillis())
                .sorted(Comparator.comparingLong(Schedule.Period::opensMillis))
                .toList();
    }

    /** A time that a clock change skips moves on by the gap, and one that it repeats means the first. */
    private long millis(LocalDate day, LocalTime time) {
        return ZonedDateTime.of(day, time, zone).toInstant().toEpochMilli();
    }

    private static boolean coverWholeWeek(List<Window> windows) {
        var minutes = new BitSet();
        for (Window window : windows) {
            for (DayOfWeek day : window.days) {
                int midnight = (day.getValue() - 1) * MINUTES_PER_DAY;
                minutes.set(
                        midnight + window.from.toSecondOfDay() / 60,
                        midnight + window.daysSpanned() * MINUTES_PER_DAY + window.to.toSecondOfDay() / 60);
            }
        }
        // Sunday's window may run on into Monday.
        minutes.or(minutes.get(7 * MINUTES_PER_DAY, 8 * MINUTES_PER_DAY));
        return minutes.nextClearBit(0) >= 7 * MINUTES_PER_DAY;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof WeeklyHours hours && zone.equals(hours.zone) && windows.equals(hours.windows);
    }

    @Override
    public int hashCode() {
        return 31 * zone.hashCode() + windows.hashCode();
    }

    @Override
    public String toString() {
        return windows + " in " + zone;
    }
}
