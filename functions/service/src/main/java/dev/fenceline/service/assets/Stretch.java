package dev.fenceline.service.assets;

import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;

/**
 * A part of an asset's past that must be judged again.
 *
 * @param firstArrivalMillis with {@code lastArrivalMillis}, when its causes reached the service
 * @param reachesPresent whether no checkpoint after it can be trusted to be as the run will find it
 * @param mendsAfterStamp the mends after this are among its causes; {@link Long#MAX_VALUE} if none is
 */
public record Stretch(
        long fromMillis,
        long untilMillis,
        long firstArrivalMillis,
        long lastArrivalMillis,
        boolean reachesPresent,
        long mendsAfterStamp) {
    public static Stretch of(long fromMillis, long untilMillis, long arrivalMillis) {
        return new Stretch(fromMillis, untilMillis, arrivalMillis, arrivalMillis, false, Long.MAX_VALUE);
    }

    /** The asset may come near a mended fence again at any later time. */
    public static Stretch ofMend(long fromMillis, long afterStamp, long arrivalMillis) {
        return new Stretch(fromMillis, fromMillis, arrivalMillis, arrivalMillis, true, afterStamp);
    }

    /** With the same causes, from a time to the present. */
    public Stretch againFrom(long timeMillis) {
        return new Stretch(timeMillis, timeMillis, firstArrivalMillis, firstArrivalMillis, true, mendsAfterStamp);
    }

    public boolean isMend() {
        return mendsAfterStamp != Long.MAX_VALUE;
    }

    Stretch joined(Stretch other) {
        return new Stretch(
                Math.min(fromMillis, other.fromMillis),
                Math.max(untilMillis, other.untilMillis),
                Math.min(firstArrivalMillis, other.firstArrivalMillis),
                Math.max(lastArrivalMillis, other.lastArrivalMillis),
                reachesPresent || other.reachesPresent,
                Math.min(mendsAfterStamp, other.mendsAfterStamp));
    }

    void write(Packer out) {
        out.signed(fromMillis);
        out.signed(untilMillis);
        out.count(firstArrivalMillis);
        out.count(lastArrivalMillis);
        out.flag(reachesPresent);
        out.count(mendsAfterStamp);
    }

    static Stretch read(Unpacker in) {
        return new Stretch(in.signed(), in.signed(), in.count(), in.count(), in.flag(), in.count());
    }
}
