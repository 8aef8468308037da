package dev.fenceline.service.delivery;

import org.jspecify.annotations.Nullable;

/** A message of the queue that the {@link Sender} has prepared. */
public interface Sending {
    /**
     * @param unrecorded a delivery whose first attempt succeeded. Its message must stay in the queue, and hold back its
     *     group, until {@link Sender#record} has given the final result.
     */
    record Outcome(SendResult result, @Nullable Delivery unrecorded) {
        public static Outcome of(SendResult result) {
            return new Outcome(result, null);
        }
    }

    /** Unless {@code restMillis} is 0, makes the delivery wait for that long, where it would have been attempted. */
    Outcome run(long restMillis);
}
