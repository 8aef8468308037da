package dev.fenceline.engine.journeys;

import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;

/** What totals are summed by. A period is known by its first day. */
public enum CalendarPeriod {
    DAY,
    MONTH;

    public LocalDate holding(long timeMillis, ZoneId zone) {
        LocalDate day = LocalDate.ofInstant(Instant.ofEpochMilli(timeMillis), zone);
        return this == DAY ? day : day.withDayOfMonth(1);
    }

    public LocalDate after(LocalDate period) {
        return this == DAY ? period.plusDays(1) : period.plusMonths(1);
    }

    /** Such as 2026-03-02 or 2026-03. */
    public String label(LocalDate period) {
        return this == DAY ? period.toString() : YearMonth.from(period).toString();
    }
}
