package dev.fenceline.service.api.http;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Times;
import dev.fenceline.formats.value.ValueProblem;
import dev.fenceline.service.catalogue.Revision;

/** Reads {@code effective_from}, which every write of fences takes. */
public final class Backdating {
    public static final String PARAMETER = "effective_from";

    private Backdating() {}

    /** Rounded down to a second, or {@link Revision#NOT_BACKDATED}. */
    public static long effectiveFromMillis(Query query, long nowMillis) {
        Long millis = query.id(PARAMETER) == null ? null : query.timeMillis(PARAMETER);
        return millis == null ? Revision.NOT_BACKDATED : pastSecondMillis(PARAMETER, millis, nowMillis);
    }

    public static long pastSecondMillis(String field, long millis, long nowMillis) {
        long secondMillis = Math.floorDiv(millis, 1000) * 1000;
        if (secondMillis > nowMillis || secondMillis < 0) {
            throw new Problem(
                    ValueProblem.OUT_OF_RANGE,
                    field,
                    field + " must lie between 1970 and the present, which is " + Times.iso(nowMillis) + ".");
        }
        return secondMillis;
    }
}
