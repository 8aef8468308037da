package dev.fenceline.engine;

import dev.fenceline.engine.rules.OrdinaryPing;
import dev.fenceline.engine.rules.RuleSettings;
import dev.fenceline.engine.rules.StepInProgress;
import dev.fenceline.engine.rules.Steps;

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
    public static final int MAX_PINGS_PER_INSTANT = 32;

    /** A step, and the reason for what it did to one fence. */
    public record Explained(Step step, Decision decision) {}

    private final RuleSettings settings;
    private final int maxTransitionsPerStep;

    public Judge(long assetTtlMillis) {
        this(assetTtlMillis, Integer.MAX_VALUE);
    }

    /** A judge whose steps fit a store's limits: see {@link Step.Outcome#UNFINISHED}. */
    public Judge(long assetTtlMillis, int maxTransitionsPerStep) {
        this(
                new RuleSettings(
                        Math.min(assetTtlMillis, Long.MAX_VALUE / 4),
                        DEFAULT_MAX_SPEED_KPH,
                        0,
                        Downtime.NONE,
                        0,
                        Approach.MAX_FIX_AGE_MILLIS,
                        true),
                maxTransitionsPerStep);
        if (assetTtlMillis < 1 || maxTransitionsPerStep < 1) {
            throw new IllegalArgumentException("the asset TTL and the transitions per step must be positive");
        }
    }

    private Judge(RuleSettings settings, int maxTransitionsPerStep) {
        this.settings = settings;
        this.maxTransitionsPerStep = maxTransitionsPerStep;
    }

    /** A fix that needs a higher speed is a jump. 0 turns the rule off. */
    public Judge withMaxSpeedKph(double kph) {
        return new Judge(settings.withMaxSpeedKph(kph), maxTransitionsPerStep);
    }

    /** An asset that is unheard for this long is offline. 0 turns the rule off. */
    public Judge withOfflineAfterMillis(long millis) {
        return new Judge(settings.withOfflineAfterMillis(millis), maxTransitionsPerStep);
    }

    public Judge withDowntime(Downtime downtime) {
        return new Judge(settings.withDowntime(downtime), maxTransitionsPerStep);
    }

    /** Holds {@code missed} back for a while, as when late pings that may show a visit have yet to be judged. */
    public Judge withMissedDelayMillis(long millis) {
        return new Judge(settings.withMissedDelayMillis(millis), maxTransitionsPerStep);
    }

    /** For an asset that sends only old or made-up times, whose pings publish {@code approach} whenever they arrive. */
    public Judge forOldTimes() {
        return new Judge(settings.withMaxApproachDelayMillis(Long.MAX_VALUE), maxTransitionsPerStep);
    }

    /** Judges a ping that arrives at its own time. */
    public Step ping(String assetId, AssetState state, Ping ping, Timeline fences) {
        return ping(assetId, state, ping, ping.timeMillis(), fences);
    }

    /**
     * Fires the timers that are due by the ping's time, judges the ping, then fires the timers that it made due.
     *
     * @param arrivalMillis when it arrived, on the service's clock
     * @throws IllegalArgumentException if the ping is not on the globe
     */
    public Step ping(String assetId, AssetState state, Ping ping, long arrivalMillis, Timeline fences) {
        requireOnGlobe(ping);

        Step ordinary = OrdinaryPing.judge(assetId, state, ping, arrivalMillis, fences, settings);
        return cut(ordinary != null ? ordinary : Steps.ping(begin(assetId, state, fences), ping, arrivalMillis));
    }

    /** As {@link #ping}, with the rules' own reason for what it does to one fence. */
    public Explained explain(
            String assetId, AssetState state, Ping ping, long arrivalMillis, Timeline fences, String fenceId) {
        requireOnGlobe(ping);
        StepInProgress step = begin(assetId, state, fences);
        step.watch(fenceId);
        return new Explained(cut(Steps.ping(step, ping, arrivalMillis)), step.decision(ping.timeMillis()));
    }

    /** Fires the timers that are due by the asset's clock: its latest ping's time plus the time since that arrived. */
    public Step advance(String assetId, AssetState state, long clockMillis, Timeline fences) {
        long nowMillis =
                state.isTracked() ? state.arrivalMillis() + clockMillis - state.latestTimeMillis() : clockMillis;
        return cut(Steps.tick(begin(assetId, state, fences), nowMillis, clockMillis));
    }

    /** Fires the timers that are due at a time of the service's clock. */
    public Step tick(String assetId, AssetState state, long nowMillis, Timeline fences) {
        return cut(Steps.tick(begin(assetId, state, fences), nowMillis, state.clockMillisAt(nowMillis)));
    }

    /** Fires the timers that are due by the asset's clock, then expires the asset at once and clears its profile. */
    public Step remove(String assetId, AssetState state, long clockMillis, Timeline fences) {
        return cut(Steps.remove(begin(assetId, state, fences), clockMillis));
    }

    /** Takes a report with no fix. It postpones {@code offline} and expiry, and vouches for no time in a visit. */
    public Step hear(String assetId, AssetState state, long arrivalMillis, Timeline fences) {
        return cut(Steps.hear(begin(assetId, state, fences), arrivalMillis, true));
    }

    /** Takes note that a ping has arrived which the caller treats as late, though it is the asset's newest. */
    public Step hearLate(String assetId, AssetState state, long arrivalMillis, Timeline fences) {
        return cut(Steps.hear(begin(assetId, state, fences), arrivalMillis, false));
    }

    /** Judges the last known place against every fence, as an edit of them all at this time of the asset's clock would. */
    public Step judgePlaceAgain(String assetId, AssetState state, long clockMillis, Timeline fences) {
        return cut(Steps.judgePlaceAgain(begin(assetId, state, fences), clockMillis));
    }

    /** Goes on with an {@link Step.Outcome#UNFINISHED} step, and does nothing else. */
    public Step resume(String assetId, AssetState state, Timeline fences) {
        return cut(Steps.resume(begin(assetId, state, fences)));
    }

    /**
     * When {@link #advance} next has work, on the asset's clock; {@link Long#MAX_VALUE} if it is not tracked. It leaves
     * out {@code missed}, which needs the asset's id: see {@link #nextTickMillis}.
     */
    public long nextDueMillis(AssetState state, Timeline fences) {
        return Steps.nextDueMillis(new StepInProgress("", state, fences, settings));
    }

    /** When {@link #tick} next has work, on the service's clock, or {@link Long#MAX_VALUE}. */
    public long nextTickMillis(String assetId, AssetState state, Timeline fences) {
        return Steps.nextTickMillis(new StepInProgress(assetId, state, fences, settings));
    }

    /** Whether the asset has expired once its clock reads this. */
    public boolean isExpiredBy(AssetState state, long clockMillis) {
        return !state.isTracked()
                || clockMillis
                        >= settings.expiryMillis(
                                state.latestTimeMillis(), state.extras().recent());
    }

    /** For the engine's own packages. */
    public RuleSettings settings() {
        return settings;
    }

    /** For the engine's own packages: a judge of visits alone, whose steps are never cut. */
    public Judge forThePast() {
        return new Judge(settings.forThePast(), Integer.MAX_VALUE);
    }

    private StepInProgress begin(String assetId, AssetState state, Timeline fences) {
        return new StepInProgress(
                assetId, VersionOneStep.converted(assetId, state, fences, settings), fences, settings);
    }

    private Step cut(Step step) {
        return step.cutTo(maxTransitionsPerStep);
    }

    private static void requireOnGlobe(Ping ping) {
        if (!(Math.abs(ping.lon()) <= 180 && Math.abs(ping.lat()) <= 90)) {
            throw new IllegalArgumentException("out of range: " + ping);
        }
    }
}
