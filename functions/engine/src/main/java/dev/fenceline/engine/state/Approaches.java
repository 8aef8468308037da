package dev.fenceline.engine.state;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an asset's state holds only while a fence with {@code approach_seconds} names it, and a little longer.
 *
 * @param pace null until it has a good fix
 * @param told in fence-id order
 */
public record Approaches(@Nullable Pace pace, List<Told> told) {
    /** An approach that was published, and still holds back the next. */
    public record Told(String fenceId, long timeMillis, double distanceMeters, boolean hasVisited) {
        public Told visited() {
            return new Told(fenceId, timeMillis, distanceMeters, true);
        }
    }

    static void write(Packer out, Approaches approaches) {
        out.optional(approaches.pace, Pace::write);
        out.list(approaches.told, (to, told) -> {
            to.text(told.fenceId);
            to.signed(told.timeMillis);
            to.number(told.distanceMeters);
            to.flag(told.hasVisited);
        });
    }

    static Approaches read(Unpacker in) {
        return new Approaches(
                in.optional(Pace::read),
                in.list(from -> new Told(from.text(), from.signed(), from.number(), from.flag())));
    }
}
