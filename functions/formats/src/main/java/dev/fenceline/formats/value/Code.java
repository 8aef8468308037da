package dev.fenceline.formats.value;

import java.util.Locale;

/**
 * Names a refusal or warning for programs. Each area has an enum of them. A constant's name in lower case is part of
 * the API, and never changes.
 */
public interface Code {
    String name();

    default String text() {
        return name().toLowerCase(Locale.ROOT);
    }
}
