package dev.fenceline.local.embedded.sending;

import dev.fenceline.service.delivery.SendResult;
import dev.fenceline.service.delivery.Sending;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;

/** One subscription's new deliveries, or its retries, with their share of the senders. {@link Senders} guards it. */
final class Lane {
    static final int MAX_IN_FLIGHT_WHEN_YIELDING = 2;

    /** Requests beyond a lane's least limit come out of this number, so they take nothing that another lane counts on. */
    static final int MAX_EXTRAS_OF_ALL_LANES = 512;

    private static final long PROMPT_MILLIS = 1_000;

    /** Prepared, and on disk. */
    record Ready(Head head, Sending sending) {}

    /**
     * A lane may start a send only while fewer than its ceiling are in flight in all lanes together, extras apart. Those
     * in trouble stop lowest, so that however many there are, they leave senders to the others.
     */
    private enum Standing {
        /** Its last send ended promptly and needs no retry. */
        HEALTHY(1_000, 896),
        UNTRIED(768, 256),
        TROUBLED(512, 256);

        private final int ceilingForFirst;
        private final int ceilingForMore;

        Standing(int ceilingForFirst, int ceilingForMore) {
            this.ceilingForFirst = ceilingForFirst;
            this.ceilingForMore = ceilingForMore;
        }
    }

    private final String name;
    private final BooleanSupplier mustYield;
    private final Deque<Ready> ready = new ArrayDeque<>();
    private final InFlightLimit limit = new InFlightLimit();
    private Standing standing = Standing.UNTRIED;
    private int inFlight;

    Lane(String name, BooleanSupplier mustYield) {
        this.name = name;
        this.mustYield = mustYield;
    }

    String name() {
        return name;
    }

    /** How many more sends it may start now, given what all lanes have in flight. */
    int room(int allRegular, int allExtras) {
        if (mustYield.getAsBoolean()) {
            return Math.min(regularRoom(allRegular), Math.max(0, MAX_IN_FLIGHT_WHEN_YIELDING - inFlight));
        }
        int regular = regularRoom(allRegular);
        int extras = Math.min(limit.get() - inFlight - regular, MAX_EXTRAS_OF_ALL_LANES - allExtras);
        boolean mayHaveExtras = standing == Standing.HEALTHY && inFlight + regular >= InFlightLimit.LEAST;
        return regular + (mayHaveExtras ? Math.max(0, extras) : 0);
    }

    private int regularRoom(int allRegular) {
        int first = inFlight == 0 && allRegular < standing.ceilingForFirst ? 1 : 0;
        return Math.max(first, Math.min(InFlightLimit.LEAST - inFlight, standing.ceilingForMore - allRegular));
    }

    int readyCount() {
        return ready.size();
    }

    void add(Ready next) {
        ready.add(next);
    }

    Ready start() {
        inFlight++;
        return ready.remove();
    }

    void ended(SendResult result, long tookMillis) {
        boolean wentWell = !result.isUnfinished() && tookMillis <= PROMPT_MILLIS;
        standing = wentWell ? Standing.HEALTHY : Standing.TROUBLED;
        limit.ended(tookMillis, wentWell, inFlight >= limit.get() && !ready.isEmpty());
        inFlight--;
    }

    boolean hasExtras() {
        return inFlight > InFlightLimit.LEAST;
    }

    boolean isBusy() {
        return inFlight >= InFlightLimit.LEAST / 2;
    }
}
