package dev.fenceline.local.replay;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.FenceSet;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Profile;
import dev.fenceline.engine.Step;
import dev.fenceline.engine.journeys.BelievedTrack;
import dev.fenceline.engine.rules.Hindsight;
import dev.fenceline.formats.pingfile.PingTable;
import java.util.Arrays;

/** Asks the rules which of a file's pings they believe, an asset at a time, and counts those that they leave out. */
final class BelievedFixes {
    private final PingTable pings;
    private final Judge judge;
    private final FenceSet noFences = new FenceSet();
    private final HindsightStrays hindsight;
    private long repeats;
    private long strayPings;
    private long waitingPings;

    BelievedFixes(PingTable pings, Judge judge) {
        this.pings = pings;
        this.judge = judge;
        hindsight = new HindsightStrays(pings, judge);
    }

    /** @param rows all of one asset's, in order */
    BelievedTrack among(int[] rows, String assetId, Profile profile) {
        int[] kept = new int[rows.length];
        int count = 0;
        AssetState state = AssetState.NEW.withProfile(profile);
        for (int row : rows) {
            if (hindsight.isStray(state, row)) {
                state = Hindsight.afterStray(state, pings.ping(row));
                continue;
            }
            Step step = judge.ping(assetId, state, pings.ping(row), noFences);
            // The fixes that a ping makes strays of are the last ones before it.
            count -= (int) (step.state().strayPings() - state.strayPings());
            if (step.outcome() == Step.Outcome.DONE) {
                kept[count++] = row;
            }
            repeats += step.outcome() == Step.Outcome.REPEAT ? 1 : 0;
            state = step.state();
        }
        int believed = count - state.waitingPings().size();
        // As for events, the clock runs on to the file's last ping, and expiry makes strays of the jumps that wait.
        state = judge.tick(assetId, state, pings.timeMillis(pings.size() - 1), noFences)
                .state();
        strayPings += state.strayPings();
        waitingPings += state.waitingPings().size();
        return new BelievedTrack(
                pings.timeMillis(rows[0]),
                fromMillis ->
                        Arrays.stream(kept, 0, believed).mapToObj(pings::ping).iterator());
    }

    Replay.Totals totals() {
        return new Replay.Totals(repeats, 0, strayPings, waitingPings);
    }
}
