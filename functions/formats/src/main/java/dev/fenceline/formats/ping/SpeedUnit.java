package dev.fenceline.formats.ping;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A unit in which devices and files give speed. */
public enum SpeedUnit {
    KPH("km/h", 1, "km/?hr?|kmph|kph|kmperh(our)?|kilomet(er|re)sperhour"),
    MPH("mph", 1.609344, "mph|mi/h|milesperhour"),
    KNOTS("knots", 1.852, "kn|kts?|knots?"),
    METERS_PER_SECOND("m/s", 3.6, "m/?s|mps|m/sec|met(er|re)spersecond");

    private final String symbol;
    private final double kph;
    private final String spellings;

    SpeedUnit(String symbol, double kph, String spellings) {
        this.symbol = symbol;
        this.kph = kph;
        this.spellings = spellings;
    }

    public static Optional<SpeedUnit> named(String text) {
        String plain = text.toLowerCase(Locale.ROOT).replaceAll("[^a-z/]", "");
        return Stream.of(values()).filter(unit -> plain.matches(unit.spellings)).findFirst();
    }

    /** Rounds what it converts to a metre an hour, so that a speed right at a limit is not a hair over it. */
    public double toKph(double speed) {
        return this == KPH ? speed : Math.rint(speed * kph * 1000) / 1000;
    }

    @Override
    public String toString() {
        return symbol;
    }
}
