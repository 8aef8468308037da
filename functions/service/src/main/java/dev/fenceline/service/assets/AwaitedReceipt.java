package dev.fenceline.service.assets;

import dev.fenceline.engine.Transition;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.TransitionFormat;
import dev.fenceline.engine.state.Unpacker;
import java.util.List;

/**
 * Dispatch runs behind the evaluator. Once it has given a receipt for a write, the ledger and the transitions since
 * that write together tell exactly what has been published.
 *
 * @param stampMillis that of the outbox that asked for a receipt
 */
public record AwaitedReceipt(long stampMillis, List<Transition> since) {
    /** No receipt has been asked for yet. The next write that leaves nothing unsent asks. */
    public static final AwaitedReceipt OWED = new AwaitedReceipt(Long.MAX_VALUE, List.of());

    public boolean isOwed() {
        return stampMillis == Long.MAX_VALUE;
    }

    void write(Packer out) {
        out.count(stampMillis);
        out.list(since, TransitionFormat::write);
    }

    static AwaitedReceipt read(Unpacker in) {
        return new AwaitedReceipt(in.count(), in.list(TransitionFormat::read));
    }
}
