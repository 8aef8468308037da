package dev.fenceline.service.api.journeys;

import java.math.BigDecimal;

/** Distances as they are shown. */
final class Meters {
    private Meters() {}

    /** To a tenth, with a fraction only where there is one, and never with an exponent. */
    static BigDecimal rounded(double meters) {
        long tenths = Math.round(10 * meters);
        return tenths % 10 == 0 ? BigDecimal.valueOf(tenths / 10) : BigDecimal.valueOf(tenths, 1);
    }
}
