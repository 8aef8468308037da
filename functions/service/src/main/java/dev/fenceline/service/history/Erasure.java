package dev.fenceline.service.history;

import dev.fenceline.engine.Transition;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;

/**
 * What an erasure takes of an asset's past: all that was written up to it.
 *
 * @param assetVersion the version of the asset's item at the last write that is erased
 * @param sequence the last event that is erased
 * @param untilMillis nothing that happened from then on is erased. It limits only a request that was parked while the
 *     asset went on reporting.
 */
public record Erasure(long assetVersion, long sequence, long untilMillis) {
    /** For a published event. */
    public boolean covers(Transition transition) {
        return transition.sequence() <= sequence && transition.timeMillis() < untilMillis;
    }

    public void write(Packer out) {
        out.count(assetVersion);
        out.count(sequence);
        out.count(untilMillis);
    }

    public static Erasure read(Unpacker in) {
        return new Erasure(in.count(), in.count(), in.count());
    }
}
