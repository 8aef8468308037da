package dev.fenceline.local.replay;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.rules.DebounceRule;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.pingfile.PingTable;
import dev.fenceline.formats.value.Futures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Judges a file's pings, with its assets shared among the processors. Transitions come out in order of time, except
 * that each asset's keep the order of their sequence numbers, as its webhooks would.
 */
public final class Replay {
    /** @param repeats pings that the file lists more than once */
    public record Totals(long repeats, long skippedEnters, long strayPings, long waitingPings) {}

    /** Told of each transition, published or not, and at the end of each visit that is still open. */
    public record Listener(BiConsumer<String, Transition> onTransition, BiConsumer<String, AssetState> onEnd) {}

    private static final int MIN_PINGS_PER_ROUND = 50_000;

    /** Below this, building a second index costs more than a second processor saves. */
    private static final int MIN_PINGS_PER_LANE = 100_000;

    private final PingTable pings;
    private final List<String> assetIds;
    private final AssetState[] states;
    private final List<ReplayLane> lanes;
    private final Judge judge;
    private @Nullable HindsightStrays hindsight;

    /** How far a debounced transition can lie behind the clock that confirms it. */
    private final long maxDelayMillis;

    /** @param profiles by asset id */
    public Replay(List<FenceDraft> drafts, PingTable pings, Judge judge, Map<String, AssetProfile> profiles) {
        this(
                drafts,
                pings,
                judge,
                profiles,
                Math.min(Runtime.getRuntime().availableProcessors(), 1 + pings.size() / MIN_PINGS_PER_LANE));
    }

    Replay(List<FenceDraft> drafts, PingTable pings, Judge judge, Map<String, AssetProfile> profiles, int laneCount) {
        this.pings = pings;
        this.judge = judge;
        List<FenceDraft> fences = drafts.stream().filter(FenceDraft::active).toList();
        // An asset that a fence expects is judged even if it never reports.
        Stream<String> expected = fences.stream()
                .map(FenceDraft::rules)
                .filter(FenceRules::expectVisit)
                .flatMap(rules -> requireNonNull(rules.assets()).stream())
                .sorted();
        assetIds = Stream.concat(IntStream.range(0, pings.assetCount()).mapToObj(pings::assetId), expected)
                .distinct()
                .toList();
        states = assetIds.stream()
                .map(id -> AssetState.NEW.withProfile(
                        profiles.getOrDefault(id, AssetProfile.NONE).forRules()))
                .toArray(AssetState[]::new);
        lanes = IntStream.range(0, laneCount)
                .mapToObj(lane -> new ReplayLane(lane, laneCount, pings, assetIds, states, judge, fences))
                .toList();
        maxDelayMillis = fences.stream()
                .mapToLong(fence -> DebounceRule.maxDelayMillis(fence.rules()))
                .max()
                .orElse(0);
    }

    /** Leaves out the strays that only later fixes give away, as the service does once it has corrected its visits. */
    public Replay withHindsight() {
        hindsight = new HindsightStrays(pings, judge);
        return this;
    }

    /** Call once. {@code pingsJudged} is told of the total now and then. */
    public Totals run(Listener listener, LongConsumer pingsJudged) {
        // A round ends by visiting every asset, so it must be longer than that for the time to stay linear.
        int pingsPerRound = Math.max(MIN_PINGS_PER_ROUND, states.length);
        List<ReplayLane.Held> held = new ArrayList<>();
        CompletableFuture<List<ReplayLane.Round>> next = judgeRound(0, pingsPerRound);
        for (int from = 0; from < pings.size(); from += pingsPerRound) {
            List<ReplayLane.Round> rounds = Futures.join(next);
            int until = Math.min(from + pingsPerRound, pings.size());
            if (until < pings.size()) {
                next = judgeRound(until, pingsPerRound);
            }
            rounds.forEach(round -> held.addAll(round.transitions()));
            long settledMillis = rounds.stream()
                    .mapToLong(ReplayLane.Round::settledMillis)
                    .min()
                    .orElseThrow();
            release(held, until == pings.size() ? Long.MAX_VALUE : settledMillis - maxDelayMillis, listener);
            pingsJudged.accept(until);
        }
        IntStream.range(0, states.length).forEach(asset -> listener.onEnd.accept(assetIds.get(asset), states[asset]));
        return new Totals(
                lanes.stream().mapToLong(ReplayLane::repeats).sum(),
                Stream.of(states).mapToLong(AssetState::skippedEnters).sum(),
                Stream.of(states).mapToLong(AssetState::strayPings).sum(),
                Stream.of(states)
                        .mapToLong(state -> state.waitingPings().size())
                        .sum());
    }

    /** In the background, so that the round before can be printed meanwhile. */
    private CompletableFuture<List<ReplayLane.Round>> judgeRound(int from, int pingCount) {
        int until = Math.min(from + pingCount, pings.size());
        return CompletableFuture.supplyAsync(() -> lanes.parallelStream()
                .map(lane -> lane.judge(from, until, hindsight))
                .toList());
    }

    private void release(List<ReplayLane.Held> held, long beforeMillis, Listener listener) {
        held.sort(null);
        int count = 0;
        while (count < held.size() && held.get(count).orderMillis() < beforeMillis) {
            ReplayLane.Held next = held.get(count++);
            listener.onTransition.accept(assetIds.get(next.asset()), next.transition());
        }
        held.subList(0, count).clear();
    }
}
