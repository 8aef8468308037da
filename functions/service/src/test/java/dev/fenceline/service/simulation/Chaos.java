package dev.fenceline.service.simulation;

import dev.fenceline.service.port.StoreUnavailableException;
import java.util.EnumMap;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;

/** Decides from a seed when a fault strikes, and counts them. */
public final class Chaos {
    /** The death of a process. It is an Error so that no production code catches it. */
    public static final class Crash extends Error {
        public Crash() {
            super(null, null, false, false);
        }
    }

    public final Random random;
    final Map<Fault, Long> counts = new EnumMap<>(Fault.class);
    /** Another process's work, run in the middle of a store call. */
    Runnable rival = () -> {};

    private final double rate;
    private final long crashAtPoint;
    private long crashPoints;
    private boolean calm;

    private Chaos(long seed, double rate, long crashAtPoint) {
        this.random = new Random(seed);
        this.rate = rate;
        this.crashAtPoint = crashAtPoint;
    }

    public static Chaos none() {
        return crashAt(-1);
    }

    public static Chaos seeded(long seed) {
        return new Chaos(seed, 0.005 + 0.01 * Math.floorMod(seed, 5), -1);
    }

    /** No fault but one crash, at the given one of the points before and after each write. */
    static Chaos crashAt(long point) {
        return new Chaos(0, 0, point);
    }

    long crashPoints() {
        return crashPoints;
    }

    public void setCalm(boolean isCalm) {
        calm = isCalm;
    }

    /** @param weight how many times as likely as the rarest faults */
    public boolean strikes(double weight) {
        return !calm && rate > 0 && random.nextDouble() < rate * weight;
    }

    boolean strikes(Fault fault, double weight) {
        boolean strikes = strikes(weight);
        if (strikes) {
            count(fault);
        }
        return strikes;
    }

    void count(Fault fault) {
        counts.merge(fault, 1L, Long::sum);
    }

    <T> T read(Supplier<T> read) {
        failIf(Fault.THROTTLED, 1);
        T result = read.get();
        maybeRace();
        return result;
    }

    /** @param writesInCall shares the odds among the writes of a batch, so that a large batch can still get through */
    <T> T write(int writesInCall, Supplier<T> write) {
        double weight = 1.0 / writesInCall;
        failIf(Fault.THROTTLED, weight);
        crashPoint(Fault.CRASH_BEFORE_WRITE, weight);
        T result = write.get();
        crashPoint(Fault.CRASH_AFTER_WRITE, weight);
        failIf(Fault.LOST_ACKNOWLEDGEMENT, weight);
        return result;
    }

    public void maybeRace() {
        if (strikes(4)) {
            rival.run();
        }
    }

    private void crashPoint(Fault fault, double weight) {
        if (!calm && crashPoints++ == crashAtPoint) {
            count(fault);
            throw new Crash();
        }
        if (strikes(fault, weight)) {
            throw new Crash();
        }
    }

    private void failIf(Fault fault, double weight) {
        if (strikes(fault, weight)) {
            throw new StoreUnavailableException(fault.name());
        }
    }
}
