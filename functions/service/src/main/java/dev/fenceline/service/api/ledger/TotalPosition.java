package dev.fenceline.service.api.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.journeys.DistanceByFence;
import dev.fenceline.service.api.http.Pages;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A place in a list of distances, as a cursor.
 *
 * @param afterFenceId empty after the period's whole distance, and null before that
 */
record TotalPosition(LocalDate period, @Nullable String afterFenceId) {
    private static final Pattern TEXT = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?: (.*))?", Pattern.DOTALL);

    static TotalPosition of(DistanceByFence.Total total) {
        return new TotalPosition(total.period(), requireNonNullElse(total.fenceId(), ""));
    }

    static TotalPosition before(LocalDate period) {
        return new TotalPosition(period, null);
    }

    /** Null stands for the start. */
    static TotalPosition parse(@Nullable String text) {
        if (text == null) {
            return before(LocalDate.of(1, 1, 1));
        }
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw Pages.badCursor();
        }
        try {
            return new TotalPosition(LocalDate.parse(parts.group(1)), parts.group(2));
        } catch (DateTimeException e) {
            throw Pages.badCursor();
        }
    }

    String text() {
        return afterFenceId == null ? period.toString() : period + " " + afterFenceId;
    }

    long startMillis(ZoneId zone) {
        return period.atStartOfDay(zone).toInstant().toEpochMilli();
    }

    /** @param total of this period or a later one */
    boolean precedes(DistanceByFence.Total total) {
        return afterFenceId == null
                || total.period().isAfter(period)
                || requireNonNullElse(total.fenceId(), "").compareTo(afterFenceId) > 0;
    }
}
