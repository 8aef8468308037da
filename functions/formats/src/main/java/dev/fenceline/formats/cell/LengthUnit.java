package dev.fenceline.formats.cell;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A unit in which tables give a radius or an accuracy. */
public enum LengthUnit {
    METERS(1, "m|met(er|re)s?"),
    KILOMETERS(1000, "kms?|kilomet(er|re)s?"),
    CENTIMETERS(0.01, "cm|centimet(er|re)s?"),
    MILLIMETERS(0.001, "mm|millimet(er|re)s?"),
    FEET(0.3048, "ft|feet|foot"),
    YARDS(0.9144, "yds?|yards?"),
    MILES(1609.344, "mi|miles?"),
    NAUTICAL_MILES(1852, "nmi?|nauticalmiles?");

    /** A pattern for every unit's name in lower case. */
    public static final String ANY =
            Stream.of(values()).map(unit -> unit.spellings).collect(Collectors.joining("|"));

    private final double meters;
    private final String spellings;

    LengthUnit(double meters, String spellings) {
        this.meters = meters;
        this.spellings = spellings;
    }

    public static Optional<LengthUnit> named(String text) {
        String plain = text.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
        return Stream.of(values()).filter(unit -> plain.matches(unit.spellings)).findFirst();
    }

    /** Converted amounts are rounded to a millimetre. */
    public double toMeters(double amount) {
        return this == METERS ? amount : Math.rint(amount * meters * 1000) / 1000;
    }
}
