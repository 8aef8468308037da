package dev.fenceline.engine;

import java.util.Collections;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How one fence is judged. Start from {@link #DEFAULTS}.
 *
 * @param dwellMillis 0 for no dwell event
 * @param assets the asset ids that the fence applies to; with {@code assetTags} also null, it applies to all
 * @param assetTags the fence also applies to assets with any of these tags
 * @param speedLimitKph 0 for none
 * @param expectVisit whether each of {@code assets} must visit in each active time
 * @param approachMillis how long before its arrival each of {@code assets} is announced; 0 for never
 */
public record FenceRules(
        TriggerOn triggerOn,
        double enterMarginMeters,
        double exitMarginMeters,
        long debounceMillis,
        long dwellMillis,
        boolean detectCross,
        OnExpiry onExpiry,
        @Nullable Set<String> assets,
        @Nullable Set<String> assetTags,
        Schedule schedule,
        double speedLimitKph,
        boolean expectVisit,
        long approachMillis) {
    public static final int MAX_MARGIN_METERS = 100_000;

    /** Ten years. Keeps the sum of a time and a duration far from overflow. */
    public static final long MAX_DURATION_MILLIS = 3650 * 86_400_000L;

    public static final FenceRules DEFAULTS = new FenceRules(
            TriggerOn.BOTH, 15, 25, 0, 0, false, OnExpiry.EXIT, null, null, Schedule.ALWAYS, 0, false, 0);

    private static final long MIN_APPROACH_MILLIS = 60_000;
    private static final long MAX_APPROACH_MILLIS = 3_600_000;

    /** Throws {@link InvalidFenceException}, naming the property as users write it. */
    public FenceRules {
        requireMargin("enter_margin_meters", enterMarginMeters);
        requireMargin("exit_margin_meters", exitMarginMeters);
        if (exitMarginMeters <= enterMarginMeters && enterMarginMeters != 0) {
            throw new InvalidFenceException(
                    "exit_margin_meters",
                    "(" + exitMarginMeters + ") must exceed enter_margin_meters (" + enterMarginMeters
                            + "), unless both are 0");
        }
        requireDuration("debounce_seconds", debounceMillis);
        requireDuration("dwell_seconds", dwellMillis);
        if (!(speedLimitKph >= 0 && Double.isFinite(speedLimitKph))) {
            throw new InvalidFenceException("speed_limit_kph", "must be above 0");
        }
        if (expectVisit && (assets == null || !schedule.ends())) {
            throw new InvalidFenceException(
                    "expect_visit", "needs assets, and an active time that ends: set active_until or active_hours");
        }
        if (approachMillis != 0 && (approachMillis < MIN_APPROACH_MILLIS || approachMillis > MAX_APPROACH_MILLIS)) {
            throw new InvalidFenceException(
                    "approach_seconds",
                    "must be between " + MIN_APPROACH_MILLIS / 1000 + " and " + MAX_APPROACH_MILLIS / 1000);
        }
        if (approachMillis != 0 && assets == null) {
            throw new InvalidFenceException("approach_seconds", "needs assets: list those that are on their way");
        }
        assets = assets == null ? null : Set.copyOf(assets);
        assetTags = assetTags == null ? null : Set.copyOf(assetTags);
    }

    private static void requireMargin(String property, double meters) {
        if (!(meters >= 0 && meters <= MAX_MARGIN_METERS)) {
            throw new InvalidFenceException(property, "must be between 0 and " + MAX_MARGIN_METERS);
        }
    }

    private static void requireDuration(String property, long millis) {
        if (millis < 0 || millis > MAX_DURATION_MILLIS) {
            throw new InvalidFenceException(property, "must be between 0 and " + MAX_DURATION_MILLIS / 1000);
        }
    }

    public boolean appliesToAll() {
        return assets == null && assetTags == null;
    }

    /** For an asset that has no tags. */
    public boolean appliesTo(String assetId) {
        return appliesTo(assetId, Set.of());
    }

    public boolean appliesTo(String assetId, Set<String> tags) {
        return appliesToAll()
                || (assets != null && assets.contains(assetId))
                || (assetTags != null && !Collections.disjoint(assetTags, tags));
    }

    public boolean publishesEnter() {
        return triggerOn != TriggerOn.EXIT;
    }

    public boolean publishesExit(Reason reason) {
        return triggerOn != TriggerOn.ENTER && !(reason == Reason.EXPIRED && onExpiry == OnExpiry.FORGET);
    }

    public FenceRules withTriggerOn(TriggerOn value) {
        return with(copy -> copy.triggerOn = value);
    }

    /** The margins are set together because each limits the other. */
    public FenceRules withMargins(double enterMeters, double exitMeters) {
        return with(copy -> {
            copy.enterMarginMeters = enterMeters;
            copy.exitMarginMeters = exitMeters;
        });
    }

    public FenceRules withDebounceMillis(long value) {
        return with(copy -> copy.debounceMillis = value);
    }

    public FenceRules withDwellMillis(long value) {
        return with(copy -> copy.dwellMillis = value);
    }

    public FenceRules withDetectCross(boolean value) {
        return with(copy -> copy.detectCross = value);
    }

    public FenceRules withOnExpiry(OnExpiry value) {
        return with(copy -> copy.onExpiry = value);
    }

    public FenceRules withAssets(@Nullable Set<String> value) {
        return with(copy -> copy.assets = value);
    }

    public FenceRules withAssetTags(@Nullable Set<String> value) {
        return with(copy -> copy.assetTags = value);
    }

    public FenceRules withSchedule(Schedule value) {
        return with(copy -> copy.schedule = value);
    }

    public FenceRules withSpeedLimitKph(double value) {
        return with(copy -> copy.speedLimitKph = value);
    }

    /** Set the assets and the schedule first. */
    public FenceRules withExpectVisit(boolean value) {
        return with(copy -> copy.expectVisit = value);
    }

    /** Set the assets first. */
    public FenceRules withApproachMillis(long value) {
        return with(copy -> copy.approachMillis = value);
    }

    /** Without its choice of assets, and without the rules that need one. */
    public FenceRules forAllAssets() {
        return withExpectVisit(false).withApproachMillis(0).withAssets(null).withAssetTags(null);
    }

    private FenceRules with(Consumer<Copy> change) {
        var copy = new Copy(this);
        change.accept(copy);
        return new FenceRules(
                copy.triggerOn,
                copy.enterMarginMeters,
                copy.exitMarginMeters,
                copy.debounceMillis,
                copy.dwellMillis,
                copy.detectCross,
                copy.onExpiry,
                copy.assets,
                copy.assetTags,
                copy.schedule,
                copy.speedLimitKph,
                copy.expectVisit,
                copy.approachMillis);
    }

    private static final class Copy {
        TriggerOn triggerOn;
        double enterMarginMeters;
        double exitMarginMeters;
        long debounceMillis;
        long dwellMillis;
        boolean detectCross;
        OnExpiry onExpiry;

        @Nullable
        Set<String> assets;

        @Nullable
        Set<String> assetTags;

        Schedule schedule;
        double speedLimitKph;
        boolean expectVisit;
        long approachMillis;

        Copy(FenceRules from) {
            triggerOn = from.triggerOn;
            enterMarginMeters = from.enterMarginMeters;
            exitMarginMeters = from.exitMarginMeters;
            debounceMillis = from.debounceMillis;
            dwellMillis = from.dwellMillis;
            detectCross = from.detectCross;
            onExpiry = from.onExpiry;
            assets = from.assets;
            assetTags = from.assetTags;
            schedule = from.schedule;
            speedLimitKph = from.speedLimitKph;
            expectVisit = from.expectVisit;
            approachMillis = from.approachMillis;
        }
    }
}
