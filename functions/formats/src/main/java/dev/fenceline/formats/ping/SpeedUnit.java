package dev.fenceline.formats.ping;

/** The units in which devices and files give a speed. */
public enum SpeedUnit {
    KPH(1),
    MPH(1.609344),
    KNOTS(1.852),
    METERS_PER_SECOND(3.6);

    private final double kph;

    SpeedUnit(double kph) {
        this.kph = kph;
    }

    /** Rounds what it converts to a metre an hour, so that a speed right at a limit is not a hair over it. */
    public double toKph(double speed) {
        return this == KPH ? speed : Math.rint(speed * kph * 1000) / 1000;
    }
}
