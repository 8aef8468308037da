package dev.fenceline.service.stores;

import dev.fenceline.service.port.ServiceClock;
import java.util.List;
import java.util.function.UnaryOperator;

/** Repeats a batch operation for the part of it that a store left undone. */
public final class Backoff {
    private static final int ATTEMPTS = 5;
    private static final long FIRST_WAIT_MILLIS = 25;

    private Backoff() {}

    /** Returns what is still undone after a few attempts. {@code attempt} returns what it left undone. */
    public static <T> List<T> drain(ServiceClock clock, List<T> work, UnaryOperator<List<T>> attempt) {
        List<T> left = work;
        for (int done = 0; done < ATTEMPTS && !left.isEmpty(); done++) {
            if (done > 0) {
                clock.sleep(FIRST_WAIT_MILLIS << (done - 1));
            }
            left = attempt.apply(left);
        }
        return left;
    }
}
