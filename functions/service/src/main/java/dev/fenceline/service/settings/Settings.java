package dev.fenceline.service.settings;

import dev.fenceline.engine.Judge;
import dev.fenceline.formats.value.Limits;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The operator's choices.
 *
 * @param trackRetention zero keeps no track
 * @param maxSpeedKph 0 turns the jump rule off
 * @param offlineAfter zero turns the rule off
 * @param retryDelays the wait before each retry of a webhook
 */
public record Settings(
        Duration assetTtl,
        Duration historyRetention,
        Duration trackRetention,
        double maxSpeedKph,
        Duration offlineAfter,
        List<Duration> retryDelays,
        boolean allowPrivateWebhooks) {
    public static final String ASSET_TTL_SECONDS = "FENCELINE_ASSET_TTL_SECONDS";
    public static final String HISTORY_DAYS = "FENCELINE_HISTORY_DAYS";
    public static final String TRACK_DAYS = "FENCELINE_TRACK_DAYS";
    public static final String MAX_SPEED_KPH = "FENCELINE_MAX_SPEED_KPH";
    public static final String OFFLINE_AFTER_SECONDS = "FENCELINE_OFFLINE_AFTER_SECONDS";
    public static final String RETRY_SECONDS = "FENCELINE_RETRY_SECONDS";
    public static final String ALLOW_PRIVATE_WEBHOOKS = "FENCELINE_ALLOW_PRIVATE_WEBHOOKS";

    public static final long MIN_ASSET_TTL_SECONDS = 300;

    private static final long MAX_DAYS = 3650;
    private static final long MAX_SECONDS = TimeUnit.DAYS.toSeconds(MAX_DAYS);

    private static final long MAX_RETRY_SECONDS = 36_000;

    public static final Settings DEFAULTS = new Settings(
            Duration.ofMillis(Judge.DEFAULT_ASSET_TTL_MILLIS),
            Duration.ofDays(90),
            Duration.ofDays(30),
            Judge.DEFAULT_MAX_SPEED_KPH,
            Duration.ZERO,
            Stream.of(5, 30, 180, 1080, 6480).map(Duration::ofSeconds).toList(),
            false);

    /** @throws IllegalArgumentException with a message for the operator */
    public Settings {
        requireWithin("The asset TTL", assetTtl.toSeconds(), MIN_ASSET_TTL_SECONDS, MAX_SECONDS, "seconds");
        requireWithin("History retention", historyRetention.toDays(), 1, MAX_DAYS, "days");
        requireWithin("Track retention", trackRetention.toDays(), 0, MAX_DAYS, "days");
        if (!(maxSpeedKph >= 0 && Double.isFinite(maxSpeedKph))) {
            throw new IllegalArgumentException(
                    "The highest believable speed must be 0 or more km/h, not " + maxSpeedKph + ".");
        }
        if (!offlineAfter.isZero()) {
            requireWithin(
                    "The silence before an asset is offline",
                    offlineAfter.toSeconds(),
                    Limits.MIN_OFFLINE_SECONDS,
                    MAX_SECONDS,
                    "seconds");
        }
        retryDelays.forEach(
                delay -> requireWithin("A retry delay", delay.toSeconds(), 0, MAX_RETRY_SECONDS, "seconds"));
        retryDelays = List.copyOf(retryDelays);
    }

    /** @throws IllegalArgumentException with a message for the operator */
    public static Settings fromEnvironment(Function<String, @Nullable String> environment) {
        String retries = environment.apply(RETRY_SECONDS);
        return new Settings(
                Duration.ofSeconds(wholeNumber(environment, ASSET_TTL_SECONDS, DEFAULTS.assetTtl.toSeconds())),
                Duration.ofDays(wholeNumber(environment, HISTORY_DAYS, DEFAULTS.historyRetention.toDays())),
                Duration.ofDays(wholeNumber(environment, TRACK_DAYS, DEFAULTS.trackRetention.toDays())),
                (double) wholeNumber(environment, MAX_SPEED_KPH, Math.round(DEFAULTS.maxSpeedKph)),
                Duration.ofSeconds(wholeNumber(environment, OFFLINE_AFTER_SECONDS, DEFAULTS.offlineAfter.toSeconds())),
                retries == null
                        ? DEFAULTS.retryDelays
                        : Stream.of(retries.split(",", -1))
                                .map(text -> Duration.ofSeconds(wholeNumber(RETRY_SECONDS, text)))
                                .toList(),
                Boolean.parseBoolean(environment.apply(ALLOW_PRIVATE_WEBHOOKS)));
    }

    /** How long revisions and recorded visits are kept: for the history, and for as long as any part of a track is. */
    public Duration evidenceRetention() {
        return Collections.max(
                List.of(historyRetention, trackRetention.isZero() ? trackRetention : trackRetention.plusDays(2)));
    }

    /** The rules as these settings have them. */
    public Judge judge() {
        return new Judge(assetTtl.toMillis())
                .withMaxSpeedKph(maxSpeedKph)
                .withOfflineAfterMillis(offlineAfter.toMillis());
    }

    public Settings withAssetTtl(Duration ttl) {
        return new Settings(
                ttl, historyRetention, trackRetention, maxSpeedKph, offlineAfter, retryDelays, allowPrivateWebhooks);
    }

    public Settings withTrackRetention(Duration retention) {
        return new Settings(
                assetTtl, historyRetention, retention, maxSpeedKph, offlineAfter, retryDelays, allowPrivateWebhooks);
    }

    public Settings withMaxSpeedKph(double kph) {
        return new Settings(
                assetTtl, historyRetention, trackRetention, kph, offlineAfter, retryDelays, allowPrivateWebhooks);
    }

    public Settings withOfflineAfter(Duration silence) {
        return new Settings(
                assetTtl, historyRetention, trackRetention, maxSpeedKph, silence, retryDelays, allowPrivateWebhooks);
    }

    public Settings withRetryDelays(List<Duration> delays) {
        return new Settings(
                assetTtl, historyRetention, trackRetention, maxSpeedKph, offlineAfter, delays, allowPrivateWebhooks);
    }

    public Settings withPrivateWebhooks() {
        return new Settings(assetTtl, historyRetention, trackRetention, maxSpeedKph, offlineAfter, retryDelays, true);
    }

    private static long wholeNumber(Function<String, @Nullable String> environment, String name, long ifUnset) {
        String text = environment.apply(name);
        return text == null ? ifUnset : wholeNumber(name, text);
    }

    private static int wholeNumber(String name, String text) {
        try {
            return Integer.parseInt(text.strip());
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(name + " takes whole numbers, not '" + text + "'.", e);
        }
    }

    private static void requireWithin(String what, long value, long min, long max, String unit) {
        if (value < min || value > max) {
            throw new IllegalArgumentException(
                    what + " must be " + min + " to " + max + " " + unit + ", not " + value + ".");
        }
    }
}
