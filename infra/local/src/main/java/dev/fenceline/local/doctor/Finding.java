package dev.fenceline.local.doctor;

import java.util.Locale;

/** The outcome of one check. */
record Finding(Level level, String subject, String detail) {
    enum Level {
        OK,
        /** The stack works, but not as well as it could. */
        WARNING,
        FAILED
    }

    String line() {
        return String.format(Locale.ROOT, "%-8s%s: %s", level.name().toLowerCase(Locale.ROOT), subject, detail);
    }
}
