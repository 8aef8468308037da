package dev.fenceline.service.api.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.tracks.LedgerProblem;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** A request's {@code since}, which is included, and {@code until}, which is not. */
record TimeRange(long sinceMillis, long untilMillis) {
    static TimeRange of(Query query) {
        return of(query, ZoneOffset.UTC);
    }

    /** @param zone of a bound that has no offset */
    static TimeRange of(Query query, ZoneId zone) {
        return new TimeRange(
                requireNonNullElse(query.timeMillis("since", zone), 0L),
                requireNonNullElse(query.timeMillis("until", zone), Long.MAX_VALUE));
    }

    /** Refuses bounds that are the wrong way round, which would pass for a time in which nothing happened. */
    TimeRange inOrder() {
        if (untilMillis < sinceMillis) {
            throw new Problem(LedgerProblem.UNTIL_BEFORE_SINCE, "until", "until must not be before since.");
        }
        return this;
    }
}
