package dev.fenceline.engine.state;

import dev.fenceline.engine.Ping;
import java.util.List;

/**
 * Packs a run of pings without loss, each as its difference from the one before. One instance reads or writes one
 * run. To write onto a stored run without reading it, keep its {@link End}.
 */
public final class PingPacking {
    private static final int HAS_ACCURACY = 1;
    private static final int HAS_MILLIS = 1 << 1;
    private static final int CHANGES_DECIMALS = 1 << 2;
    private static final int HAS_SPEED = 1 << 3;
    private static final int HAS_DATA = 1 << 4;
    private static final int IS_UNTIMED = 1 << 5;
    private static final int HAS_HEARTBEAT = 1 << 6;

    private long timeMillis;
    private double lon;
    private double lat;
    private int decimals;

    /** Where a run has got to, which is all that is needed to write onto its end. */
    public record End(long timeMillis, double lon, double lat, int decimals) {
        public static final End START = new End(0, 0, 0, 0);

        public void write(Packer out) {
            out.signed(timeMillis);
            out.fixed(Double.doubleToRawLongBits(lon));
            out.fixed(Double.doubleToRawLongBits(lat));
            out.octet(decimals);
        }

        public static End read(Unpacker in) {
            return new End(
                    in.signed(), Double.longBitsToDouble(in.fixed()), Double.longBitsToDouble(in.fixed()), in.octet());
        }
    }

    public PingPacking() {}

    public PingPacking(End after) {
        timeMillis = after.timeMillis;
        lon = after.lon;
        lat = after.lat;
        decimals = after.decimals;
    }

    public End end() {
        return new End(timeMillis, lon, lat, decimals);
    }

    public static void writeOne(Packer out, Ping ping) {
        new PingPacking().write(out, ping);
    }

    public static Ping readOne(Unpacker in) {
        return new PingPacking().read(in);
    }

    public static void writeAll(Packer out, List<Ping> pings) {
        out.list(pings, new PingPacking()::write);
    }

    public static List<Ping> readAll(Unpacker in) {
        return in.list(new PingPacking()::read);
    }

    public void write(Packer out, Ping ping) {
        Ping.Details details = ping.details();
        long stepMillis = ping.timeMillis() - timeMillis;
        int needed = decimalsFor(ping);
        int parts = (ping.accuracyMeters() == 0 ? 0 : HAS_ACCURACY)
                | (stepMillis % 1000 == 0 ? 0 : HAS_MILLIS)
                | (needed == decimals ? 0 : CHANGES_DECIMALS)
                | (details.speedKph() == null ? 0 : HAS_SPEED)
                | (details.eventData() == null ? 0 : HAS_DATA)
                | (details.untimed() ? IS_UNTIMED : 0)
                | (details.heardUntilMillis() == 0 ? 0 : HAS_HEARTBEAT);
        out.octet(parts);
        out.signed(has(parts, HAS_MILLIS) ? stepMillis : stepMillis / 1000);
        if (has(parts, CHANGES_DECIMALS)) {
            decimals = needed;
            out.octet(decimals);
        }
        out.signed(digits(ping.lon()) - digits(lon));
        out.signed(digits(ping.lat()) - digits(lat));
        if (has(parts, HAS_ACCURACY)) {
            out.number(ping.accuracyMeters());
        }
        out.ifPresent(details.speedKph(), Packer::number);
        out.ifPresent(details.eventData(), Packer::text);
        if (has(parts, HAS_HEARTBEAT)) {
            out.signed(details.heardUntilMillis() - ping.timeMillis());
        }
        timeMillis = ping.timeMillis();
        lon = ping.lon();
        lat = ping.lat();
    }

    public Ping read(Unpacker in) {
        int parts = in.octet();
        timeMillis += in.signed() * (has(parts, HAS_MILLIS) ? 1 : 1000);
        if (has(parts, CHANGES_DECIMALS)) {
            decimals = in.octet();
        }
        lon = degrees(digits(lon) + in.signed());
        lat = degrees(digits(lat) + in.signed());
        double accuracyMeters = has(parts, HAS_ACCURACY) ? in.number() : 0;
        Ping.Details details = parts < HAS_SPEED
                ? Ping.Details.NONE
                : new Ping.Details(
                        has(parts, HAS_SPEED) ? in.number() : null,
                        has(parts, HAS_DATA) ? in.text() : null,
                        has(parts, IS_UNTIMED),
                        has(parts, HAS_HEARTBEAT) ? timeMillis + in.signed() : 0);
        return new Ping(lon, lat, timeMillis, accuracyMeters, details);
    }

    /** Keeps the run's decimals while they do, since a device's coordinates mostly have the same number. */
    private int decimalsFor(Ping ping) {
        int forLon = Packer.decimalsOf(ping.lon(), decimals == Packer.EXACT_BITS ? 0 : decimals);
        return forLon == Packer.EXACT_BITS ? forLon : Packer.decimalsOf(ping.lat(), forLon);
    }

    private long digits(double degrees) {
        if (decimals > Packer.MAX_DECIMALS) {
            return Double.doubleToRawLongBits(degrees);
        }
        return Packer.digitsOf(degrees, decimals);
    }

    private double degrees(long digits) {
        return decimals == Packer.EXACT_BITS ? Double.longBitsToDouble(digits) : Unpacker.scaled(digits, decimals);
    }

    private static boolean has(int parts, int part) {
        return (parts & part) != 0;
    }
}
