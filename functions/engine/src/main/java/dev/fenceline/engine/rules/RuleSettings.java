package dev.fenceline.engine.rules;

import dev.fenceline.engine.Downtime;
import dev.fenceline.engine.Profile;
import dev.fenceline.engine.state.Recent;

/**
 * What holds for all assets of one judge.
 *
 * @param maxApproachDelayMillis how long after its time a ping may arrive and still publish {@code approach}
 * @param reportsAbsence false for a run over the past, which publishes no {@code offline}, {@code missed} or
 *     {@code approach}
 */
public record RuleSettings(
        long assetTtlMillis,
        double maxSpeedKph,
        long offlineAfterMillis,
        Downtime downtime,
        long missedDelayMillis,
        long maxApproachDelayMillis,
        boolean reportsAbsence) {
    public RuleSettings {
        if (!(maxSpeedKph >= 0) || offlineAfterMillis < 0) {
            throw new IllegalArgumentException("neither the highest speed nor the time until offline can be negative");
        }
    }

    public RuleSettings withMaxSpeedKph(double value) {
        return new RuleSettings(
                assetTtlMillis,
                value,
                offlineAfterMillis,
                downtime,
                missedDelayMillis,
                maxApproachDelayMillis,
                reportsAbsence);
    }

    public RuleSettings withOfflineAfterMillis(long value) {
        return new RuleSettings(
                assetTtlMillis,
                maxSpeedKph,
                value,
                downtime,
                missedDelayMillis,
                maxApproachDelayMillis,
                reportsAbsence);
    }

    public RuleSettings withDowntime(Downtime value) {
        return new RuleSettings(
                assetTtlMillis,
                maxSpeedKph,
                offlineAfterMillis,
                value,
                missedDelayMillis,
                maxApproachDelayMillis,
                reportsAbsence);
    }

    public RuleSettings withMissedDelayMillis(long value) {
        return new RuleSettings(
                assetTtlMillis,
                maxSpeedKph,
                offlineAfterMillis,
                downtime,
                value,
                maxApproachDelayMillis,
                reportsAbsence);
    }

    public RuleSettings withMaxApproachDelayMillis(long value) {
        return new RuleSettings(
                assetTtlMillis, maxSpeedKph, offlineAfterMillis, downtime, missedDelayMillis, value, reportsAbsence);
    }

    public RuleSettings forThePast() {
        return new RuleSettings(assetTtlMillis, maxSpeedKph, 0, Downtime.NONE, 0, 0, false);
    }

    /** A heartbeat postpones it. */
    public long expiryMillis(long latestTimeMillis, Recent recent) {
        return (recent.heardUntilMillis() == 0
                        ? latestTimeMillis
                        : Math.max(latestTimeMillis, recent.heardUntilMillis()))
                + assetTtlMillis;
    }

    double maxSpeedKph(Profile profile) {
        return profile.maxSpeedKph() == null ? maxSpeedKph : profile.maxSpeedKph();
    }

    /** 0 if the asset is never offline. */
    long offlineAfterMillis(Profile profile) {
        return profile.offlineAfterMillis() == null || !reportsAbsence
                ? offlineAfterMillis
                : profile.offlineAfterMillis();
    }
}
