package dev.fenceline.local.replay;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceHistory;
import dev.fenceline.engine.FenceSet;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Step;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.rules.Hindsight;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.pingfile.PingTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One processor's share of a replay's assets, with an index of its own. It touches only its assets' states. */
final class ReplayLane {
    /**
     * A transition that waits for its turn. The order does not depend on how the assets are shared out.
     *
     * @param cause twice the row of the ping that gave it, and one more if it came from the timers after that row
     * @param serial rises within a lane
     */
    record Held(long orderMillis, long cause, int asset, long serial, Transition transition)
            implements Comparable<Held> {
        @Override
        public int compareTo(Held other) {
            if (orderMillis != other.orderMillis) {
                return Long.compare(orderMillis, other.orderMillis);
            }
            if (cause != other.cause) {
                return Long.compare(cause, other.cause);
            }
            return asset != other.asset ? Integer.compare(asset, other.asset) : Long.compare(serial, other.serial);
        }
    }

    /** @param settledMillis no later round gives a transition before this, but for debounced ones */
    record Round(List<Held> transitions, long settledMillis) {}

    private final int lane;
    private final int laneCount;
    private final PingTable pings;
    private final List<String> assetIds;
    private final AssetState[] states;
    private final long[] lastOrderMillis;
    private final Judge judge;
    private final List<FenceDraft> fences;
    private final Deque<FenceDraft> toDelete;
    private @Nullable FenceSet index;
    private List<Held> transitions = new ArrayList<>();
    private long serial;
    private long repeats;

    ReplayLane(
            int lane,
            int laneCount,
            PingTable pings,
            List<String> assetIds,
            AssetState[] states,
            Judge judge,
            List<FenceDraft> fences) {
        this.lane = lane;
        this.laneCount = laneCount;
        this.pings = pings;
        this.assetIds = assetIds;
        this.states = states;
        this.judge = judge;
        this.fences = fences;
        toDelete = fences.stream()
                .filter(fence -> fence.deleteAtMillis() != FenceDraft.NEVER)
                .sorted(Comparator.comparingLong(FenceDraft::deleteAtMillis))
                .collect(Collectors.toCollection(ArrayDeque::new));
        lastOrderMillis = new long[states.length / laneCount + 1];
    }

    long repeats() {
        return repeats;
    }

    /** Judges its assets' pings among some rows, then fires their timers up to the last of those rows.
     *
     * @param hindsight null to judge each ping as it was judged when it came
     */
    Round judge(int fromRow, int untilRow, @Nullable HindsightStrays hindsight) {
        FenceSet set = index();
        transitions = new ArrayList<>();
        for (int row = fromRow; row < untilRow; row++) {
            while (!toDelete.isEmpty() && toDelete.element().deleteAtMillis() <= pings.timeMillis(row)) {
                deleteNext(row, set);
            }
            int asset = pings.assetIndex(row);
            if (asset % laneCount != lane) {
                continue;
            }
            if (hindsight != null && hindsight.isStray(states[asset], row)) {
                states[asset] = Hindsight.afterStray(states[asset], pings.ping(row));
            } else {
                take(asset, 2L * row, judge.ping(assetIds.get(asset), states[asset], pings.ping(row), set));
            }
        }
        long clockMillis = pings.timeMillis(untilRow - 1);
        long settledMillis = clockMillis;
        for (int asset = lane; asset < states.length; asset += laneCount) {
            AssetState state = states[asset];
            // A jump that waits may yet be judged, and take its place before these timers.
            if (untilRow < pings.size() && !state.waitingPings().isEmpty() && !judge.isExpiredBy(state, clockMillis)) {
                settledMillis = Math.min(settledMillis, state.latestTimeMillis());
            } else {
                take(asset, 2L * untilRow - 1, judge.tick(assetIds.get(asset), state, clockMillis, set));
            }
        }
        transitions.sort(null);
        return new Round(transitions, settledMillis);
    }

    /** Deletes the fences whose {@code delete_at} is next, after the timers that are due by then. Those inside exit. */
    private void deleteNext(int beforeRow, FenceSet set) {
        long atMillis = toDelete.element().deleteAtMillis();
        List<FenceDraft> due = new ArrayList<>();
        while (!toDelete.isEmpty() && toDelete.element().deleteAtMillis() == atMillis) {
            due.add(toDelete.remove());
        }
        for (int asset = lane; asset < states.length; asset += laneCount) {
            String id = assetIds.get(asset);
            AssetState state = states[asset];
            boolean isConcerned = state.memberships().size() > 0
                    || due.stream()
                            .anyMatch(fence ->
                                    fence.rules().expectVisit() && fence.rules().appliesTo(id));
            if (isConcerned && state.waitingPings().isEmpty()) {
                take(asset, 2L * beforeRow - 1, judge.tick(id, state, atMillis, set));
            }
        }
        due.forEach(fence -> set.retire(fence.id(), fence.rules()));
        for (int asset = lane; asset < states.length; asset += laneCount) {
            AssetState state = states[asset];
            if (due.stream().anyMatch(fence -> state.memberships().find(fence.id()) != null)) {
                take(asset, 2L * beforeRow - 1, judge.judgePlaceAgain(assetIds.get(asset), state, atMillis, set));
            }
        }
    }

    private FenceSet index() {
        if (index == null) {
            index = new FenceSet(
                    Math.min(FenceSet.DEFAULT_CELL_BYTES, Runtime.getRuntime().maxMemory() / (4L * laneCount)));
            for (FenceDraft fence : fences) {
                // As if saved at the file's first ping, so that no earlier active time is missed.
                index.put(new Fence(
                        fence.id(),
                        fence.shape(),
                        fence.rules(),
                        0,
                        FenceHistory.created(fence.rules(), pings.timeMillis(0))));
            }
        }
        return index;
    }

    private void take(int asset, long cause, Step step) {
        repeats += step.outcome() == Step.Outcome.REPEAT ? 1 : 0;
        states[asset] = step.state();
        int slot = asset / laneCount;
        for (Transition transition : step.transitions()) {
            lastOrderMillis[slot] = Math.max(lastOrderMillis[slot], transition.timeMillis());
            transitions.add(new Held(lastOrderMillis[slot], cause, asset, serial++, transition));
        }
    }
}
