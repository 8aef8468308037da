package dev.fenceline.local.replay;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.InvalidFenceException;
import dev.fenceline.engine.Judge;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.ValueProblem;
import dev.fenceline.service.settings.Settings;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code replay} that stand for the service's settings, and for properties that a fence does not set. */
final class RuleFlags {
    private static final Map<String, String> FLAGS_BY_PROPERTY = Map.of(
            "enter_margin_meters",
            "--enter-margin",
            "exit_margin_meters",
            "--exit-margin",
            "debounce_seconds",
            "--debounce");

    @Option(names = "--enter-margin", paramLabel = "METRES", description = "Default: ${DEFAULT-VALUE}.")
    double enterMarginMeters = FenceRules.DEFAULTS.enterMarginMeters();

    @Option(names = "--exit-margin", paramLabel = "METRES", description = "Default: ${DEFAULT-VALUE}.")
    double exitMarginMeters = FenceRules.DEFAULTS.exitMarginMeters();

    @Option(names = "--debounce", paramLabel = "SECONDS", description = "Default: 0. 30 suits noisy phones.")
    double debounceSeconds;

    @Option(
            names = "--asset-ttl",
            paramLabel = "SECONDS",
            description = "The silence after which an asset leaves its fences. Default: 30 days.")
    long assetTtlSeconds = Settings.DEFAULTS.assetTtl().toSeconds();

    @Option(
            names = "--max-speed",
            paramLabel = "KPH",
            description =
                    "A fix that needs a higher speed is a jump. Default: 1200; 0 believes every fix. With it, rows marked as strays are judged anew.")
    @Nullable
    Double maxSpeedKph;

    @Option(
            names = "--offline-after",
            paramLabel = "SECONDS",
            description = "The silence after which an asset is offline. Default: never.")
    long offlineAfterSeconds;

    FenceRules fenceDefaults() {
        try {
            return FenceRules.DEFAULTS
                    .withMargins(enterMarginMeters, exitMarginMeters)
                    .withDebounceMillis(Double.isNaN(debounceSeconds) ? -1 : Math.round(debounceSeconds * 1000));
        } catch (InvalidFenceException e) {
            throw refusal(requireNonNull(FLAGS_BY_PROPERTY.get(e.property())), e);
        }
    }

    Judge judge() {
        Settings withTtl =
                set("--asset-ttl", () -> Settings.DEFAULTS.withAssetTtl(Duration.ofSeconds(assetTtlSeconds)));
        Settings withSpeed = set(
                "--max-speed", () -> withTtl.withMaxSpeedKph(requireNonNullElse(maxSpeedKph, withTtl.maxSpeedKph())));
        return set("--offline-after", () -> withSpeed.withOfflineAfter(Duration.ofSeconds(offlineAfterSeconds)))
                .judge();
    }

    /** A track's marks were made under the service's own limit. */
    boolean judgesStraysAnew() {
        return maxSpeedKph != null;
    }

    private static Settings set(String flag, Supplier<Settings> change) {
        try {
            return change.get();
        } catch (IllegalArgumentException e) {
            throw refusal(flag, e);
        }
    }

    private static Problem refusal(String flag, IllegalArgumentException cause) {
        return new Problem(ValueProblem.OUT_OF_RANGE, flag, flag + ": " + cause.getMessage());
    }
}
