package dev.fenceline.bench.engine;

import java.util.List;
import java.util.function.Consumer;

/** An engine with its fences loaded, and the states of the assets that it has judged. */
interface Contender {
    /** Judges the pings, and hands over every enter and exit. */
    void run(List<Workload.Fix> fixes, Consumer<Object> events);

    void forgetAssets();

    /** Replaces each asset's state with what a store would give back. The baseline stores nothing. */
    default void reloadStates() {}

    /** Forgets what earlier pings taught the index. The baseline's learns nothing. */
    default void forgetPlaces() {}

    /** Runs the pings until whatever is built lazily for them is built. */
    default Contender settle(List<Workload.Fix> fixes) {
        countEvents(fixes);
        return this;
    }

    /** Judges the pings as those of assets that have no state, and keeps none. */
    default long countEvents(List<Workload.Fix> fixes) {
        long[] count = {0};
        forgetAssets();
        run(fixes, event -> count[0]++);
        forgetAssets();
        return count[0];
    }

    enum Kind {
        OURS(10),
        BASELINE(1);

        /** Passes of other pings before the timing. The baseline needs one, to prepare its geometries. */
        final int earlierPasses;

        Kind(int earlierPasses) {
            this.earlierPasses = earlierPasses;
        }

        Contender load(List<Workload.Area> areas) {
            return this == OURS
                    ? new Ours(Ours.fencesOf(areas))
                    : new Baseline(areas.stream().map(Baseline.Source::of).toList());
        }
    }
}
