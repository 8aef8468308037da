package dev.fenceline.engine;

import dev.fenceline.engine.Bookmark.Stage;
import dev.fenceline.engine.Step.Outcome;
import java.util.List;

/**
 * The rules. A state, a ping or a time, and fences go in; the next state and its transitions come out. A judge holds
 * only settings and may be shared between threads, though a {@link FenceSet} may not.
 */
public final class Judge {
    public static final long DEFAULT_ASSET_TTL_MILLIS = 30 * 86_400_000L;

    public static final double DEFAULT_MAX_SPEED_KPH = 1_200;

    /** The most fences that an asset can be in or pending on. Further enters are skipped and counted. */
    public static final int MAX_FENCES_PER_ASSET = 1_000;

    /** The most pings of one asset with one time that can be told from their repeats. Further ones are late. */
    static final int MAX_PINGS_PER_INSTANT = 32;

    private final long assetTtlMillis;
    private final int maxTransitionsPerStep;

    public Judge(long assetTtlMillis) {
        this(assetTtlMillis, Integer.MAX_VALUE);
    }

    /** A judge whose steps fit a store's limits: see {@link Outcome#UNFINISHED}. */
    public Judge(long assetTtlMillis, int maxTransitionsPerStep) {
        if (assetTtlMillis < 1 || maxTransitionsPerStep < 1) {
            throw new IllegalArgumentException("the asset TTL and the transitions per step must be positive");
        }
        this.assetTtlMillis = Math.min(assetTtlMillis, Long.MAX_VALUE / 2);
        this.maxTransitionsPerStep = maxTransitionsPerStep;
    }

    /**
     * Fires the timers that are due by the ping's time, judges the ping, then fires the timers that it made due.
     *
     * @throws IllegalArgumentException if the ping is not on the globe
     */
    public Step ping(String assetId, AssetState state, Ping ping, FenceSet fences) {
        if (!(Math.abs(ping.lon()) <= 180 && Math.abs(ping.lat()) <= 90)) {
            throw new IllegalArgumentException("out of range: " + ping);
        }
        long silentMillis = ping.timeMillis() - state.latestTimeMillis;
        if (state.isTracked()
                && silentMillis > 0
                && silentMillis < assetTtlMillis
                && isUneventful(assetId, state, ping, fences)) {
            return new Step(state.movedTo(ping, fences.version()), List.of(), Outcome.DONE);
        }
        return judge(assetId, state, ping, fences);
    }

    /** A shortcut for most pings: true only if no rule has anything to do. When in doubt, the rules decide. */
    private static boolean isUneventful(String assetId, AssetState state, Ping ping, FenceSet fences) {
        if (!state.extras.isIdle()
                || Verdict.isPoor(ping)
                || !fences.crossable().isEmpty()) {
            return false;
        }
        Membership[] held = state.memberships;
        int next = 0;
        for (Patch patch : fences.near(ping.lon(), ping.lat())) {
            if (next < held.length && Fence.isSameIdObject(held[next].fenceId(), patch.fenceId)) {
                Membership membership = held[next++];
                if (membership.pending() != null
                        || membership.lastCounted() != null
                        || TimerRules.dueMillis(membership, state.latestTimeMillis, fences) <= ping.timeMillis()
                        || !patch.appliesTo(assetId)
                        || patch.passesExitMargin(ping.lon(), ping.lat())) {
                    return false;
                }
            } else if (patch.reachesEnterMargin(ping.lon(), ping.lat())) {
                return false;
            }
        }
        return next == held.length;
    }

    private Step judge(String assetId, AssetState state, Ping ping, FenceSet fences) {
        if (ping.timeMillis() <= state.latestTimeMillis) {
            Outcome outcome = screen(state, ping);
            if (outcome == Outcome.UNFINISHED) {
                Draft draft = new Draft(assetId, state, fences, maxTransitionsPerStep);
                return draft.toStep(resume(draft));
            }
            if (outcome != Outcome.DONE) {
                return new Step(state, List.of(), outcome);
            }
        }
        Draft draft = new Draft(assetId, state, fences, maxTransitionsPerStep);
        return draft.toStep(resume(draft)
                && fire(draft, Stage.TIMERS, ping.timeMillis())
                && PingRules.judge(draft, ping)
                && fire(draft, Stage.TIMERS_AFTER_PING, ping.timeMillis()));
    }

    /** Fires the timers that are due by the asset's clock: its latest ping's time plus the time since that arrived. */
    public Step advance(String assetId, AssetState state, long clockMillis, FenceSet fences) {
        Draft draft = new Draft(assetId, state, fences, maxTransitionsPerStep);
        return draft.toStep(resume(draft) && fire(draft, Stage.TIMERS, clockMillis));
    }

    /** Fires the timers that are due, then expires the asset at once. */
    public Step remove(String assetId, AssetState state, long clockMillis, FenceSet fences) {
        Draft draft = new Draft(assetId, state, fences, maxTransitionsPerStep);
        long expiryMillis =
                Math.min(Math.max(clockMillis, state.latestTimeMillis), state.latestTimeMillis + assetTtlMillis);
        return draft.toStep(resume(draft) && new TimerRules(draft, Stage.TIMERS).fire(expiryMillis, expiryMillis));
    }

    /** When {@link #advance} next has work, on the asset's clock; {@link Long#MAX_VALUE} if it is not tracked. */
    public long nextDueMillis(AssetState state, FenceSet fences) {
        if (!state.isTracked()) {
            return TimerRules.NEVER;
        }
        Bookmark bookmark = state.extras.bookmark();
        if (bookmark != null) {
            return state.latestTimeMillis;
        }
        long dueMillis = state.latestTimeMillis + assetTtlMillis;
        for (Membership membership : state.memberships) {
            dueMillis = Math.min(dueMillis, TimerRules.dueMillis(membership, state.latestTimeMillis, fences));
        }
        return dueMillis;
    }

    /** Sorts a ping that is no newer than the latest: DONE means that it is new all the same. */
    private static Outcome screen(AssetState state, Ping ping) {
        if (ping.timeMillis() < state.latestTimeMillis) {
            return Outcome.LATE;
        }
        long fingerprint = AssetState.fingerprint(ping);
        if (state.lastPing != null && AssetState.fingerprint(state.lastPing) == fingerprint) {
            Bookmark bookmark = state.extras.bookmark();
            return bookmark != null && bookmark.stage() != Stage.TIMERS ? Outcome.UNFINISHED : Outcome.REPEAT;
        }
        List<Long> others = state.extras.fingerprints();
        if (others.contains(fingerprint)) {
            return Outcome.REPEAT;
        }
        return others.size() + (state.isTracked() ? 1 : 0) < MAX_PINGS_PER_INSTANT ? Outcome.DONE : Outcome.LATE;
    }

    /** Finishes what an earlier step left undone. Returns false if this one is full too. */
    private boolean resume(Draft draft) {
        Bookmark bookmark = draft.extras.bookmark();
        if (bookmark == null) {
            return true;
        }
        draft.extras = draft.extras.withBookmark(null);
        if (bookmark.editsMillis() != Bookmark.NO_EDITS
                && !new TimerRules(draft, bookmark.stage()).applyEdits(bookmark.editsMillis())) {
            return false;
        }
        return bookmark.stage() == Stage.TIMERS
                || (PingRules.resume(draft, bookmark) && fire(draft, Stage.TIMERS_AFTER_PING, draft.latestTimeMillis));
    }

    private boolean fire(Draft draft, Stage stage, long clockMillis) {
        return new TimerRules(draft, stage).fire(clockMillis, draft.latestTimeMillis + assetTtlMillis);
    }
}
