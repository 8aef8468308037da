package dev.fenceline.engine.state;

import dev.fenceline.engine.Ping;
import dev.fenceline.engine.geometry.Distances;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * How fast an asset has lately been going: the mean speed of its strides, each weighted by its length and fading with
 * age. Standing covers no ground and so has no weight, and an asset that sets off again has its old pace at once.
 *
 * <p>A <i>stride</i> runs from one fix, the mark, to the first that is both far enough from it and late enough. Drift
 * therefore adds nothing, however often the asset reports.
 *
 * @param mark only its place and time are kept
 * @param stoodMillis how long after the mark the asset was last seen standing at it, or 0
 * @param millimetersPerSecond 0 before the first stride
 * @param weightMeters the strides' faded length, as of the mark
 */
public record Pace(Ping mark, long stoodMillis, long millimetersPerSecond, long weightMeters) {
    private static final double MIN_STRIDE_METERS = 50;
    private static final long MIN_STRIDE_MILLIS = 30_000;
    private static final double FADE_SECONDS = 600;
    private static final double POOR_ACCURACY_METERS = 100;

    /** Longer than a red light. */
    private static final long STANDS_AFTER_MILLIS = 180_000;

    /** Once the pace rests on enough ground, a stride counts as at most so many times as fast, since it may be a stray. */
    private static final double MAX_SPEED_UP = 3;

    private static final long ENOUGH_GROUND_METERS = 300;

    /** The way ahead bends, and has halts in it. */
    private static final double DETOUR = 1.1;

    /** Of an asset that has only this fix. */
    public static Pace startingAt(Ping fix) {
        return new Pace(markAt(fix), 0, 0, 0);
    }

    /** As {@link #after(Ping)}, for an asset that has no pace until its first good fix. */
    public static @Nullable Pace afterOrStarting(@Nullable Pace before, Ping fix) {
        if (before != null) {
            return before.after(fix);
        }
        return isGood(fix) ? startingAt(fix) : null;
    }

    /** Whether a fix is accurate enough to show movement. */
    public static boolean isGood(Ping fix) {
        return fix.accuracyMeters() <= POOR_ACCURACY_METERS;
    }

    /** @param fix believed, and no older than those before it */
    public Pace after(Ping fix) {
        if (!isGood(fix)) {
            return this;
        }
        long sinceMarkMillis = fix.timeMillis() - mark.timeMillis();
        if (!isAwayFromMark(fix)) {
            return sinceMarkMillis < STANDS_AFTER_MILLIS
                    ? this
                    : new Pace(mark, sinceMarkMillis, millimetersPerSecond, weightMeters);
        }
        long strideMillis = sinceMarkMillis - stoodMillis;
        if (strideMillis < MIN_STRIDE_MILLIS) {
            return this;
        }
        double earlierMeters = weightMeters * fade(sinceMarkMillis);
        double earlierSpeed = millimetersPerSecond / 1000.0;
        double speed = 1000 * Distances.meters(mark, fix) / strideMillis;
        if (earlierMeters >= ENOUGH_GROUND_METERS) {
            speed = Math.min(speed, MAX_SPEED_UP * earlierSpeed);
        }
        // A long stride's own beginning has faded too.
        double strideMeters = speed * FADE_SECONDS * (1 - fade(strideMillis));
        double meters = earlierMeters + strideMeters;
        double mean = (earlierSpeed * earlierMeters + speed * strideMeters) / meters;
        return new Pace(markAt(fix), 0, Math.round(1000 * mean), Math.round(meters));
    }

    /** The time to a place so far away in a straight line. An asset that stands, or has yet to move, has none. */
    public OptionalDouble secondsToCover(double meters) {
        return stoodMillis > 0 || millimetersPerSecond == 0
                ? OptionalDouble.empty()
                : OptionalDouble.of(DETOUR * meters * 1000 / millimetersPerSecond);
    }

    /** Whether a fix is good enough, and far enough from the mark, to show which way the asset is going. */
    public boolean isAwayFromMark(Ping fix) {
        return isGood(fix) && Distances.meters(mark, fix) >= Math.max(MIN_STRIDE_METERS, fix.accuracyMeters());
    }

    public static void write(Packer out, Pace pace) {
        out.number(pace.mark.lon());
        out.number(pace.mark.lat());
        out.signed(pace.mark.timeMillis());
        out.count(pace.stoodMillis);
        out.count(pace.millimetersPerSecond);
        out.count(pace.weightMeters);
    }

    public static Pace read(Unpacker in) {
        return new Pace(new Ping(in.number(), in.number(), in.signed(), 0), in.count(), in.count(), in.count());
    }

    private static Ping markAt(Ping fix) {
        return new Ping(fix.lon(), fix.lat(), fix.timeMillis(), 0);
    }

    private static double fade(long millis) {
        return StrictMath.exp(-millis / 1000.0 / FADE_SECONDS);
    }
}
