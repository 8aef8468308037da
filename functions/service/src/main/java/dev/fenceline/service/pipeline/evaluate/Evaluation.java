package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.engine.Judge;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.visits.Ledger;

/** What every asset's run in one batch works with. */
record Evaluation(Judge judge, Ledger ledger, Eraser eraser, Settings settings) {
    /** Late pings may yet show the visit, so {@code missed} waits for them, though not for ever. */
    Judge judgeOf(WorkingAsset asset) {
        return asset.past().correction().isSettled()
                ? judge
                : judge.withMissedDelayMillis(2 * Piecework.MAX_WAIT_MILLIS);
    }
}
