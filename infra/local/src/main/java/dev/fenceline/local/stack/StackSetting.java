package dev.fenceline.local.stack;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The template's parameters that bear on what is stored and published. */
enum StackSetting {
    ASSET_TTL(
            "AssetTtlSeconds",
            Settings.ASSET_TTL_SECONDS,
            settings -> settings.assetTtl().toSeconds()),
    HISTORY(
            "HistoryDays",
            Settings.HISTORY_DAYS,
            settings -> settings.historyRetention().toDays()),
    TRACK(
            "TrackDays",
            Settings.TRACK_DAYS,
            settings -> settings.trackRetention().toDays()),
    MAX_SPEED("MaxSpeedKph", Settings.MAX_SPEED_KPH, settings -> Math.round(settings.maxSpeedKph())),
    OFFLINE(
            "OfflineAfterSeconds",
            Settings.OFFLINE_AFTER_SECONDS,
            settings -> settings.offlineAfter().toSeconds()),
    PRIVATE_WEBHOOKS("AllowPrivateWebhooks", Settings.ALLOW_PRIVATE_WEBHOOKS, Settings::allowPrivateWebhooks);

    private final String parameter;
    private final String variable;

    @SuppressWarnings("ImmutableEnumChecker") // Each only reads its argument.
    private final Function<Settings, Object> value;

    StackSetting(String parameter, String variable, Function<Settings, Object> value) {
        this.parameter = parameter;
        this.variable = variable;
        this.value = value;
    }

    static Settings of(Map<String, String> parameters) {
        Map<String, String> variables = new HashMap<>();
        for (StackSetting setting : values()) {
            if (parameters.containsKey(setting.parameter)) {
                variables.put(setting.variable, parameters.get(setting.parameter));
            }
        }
        try {
            return Settings.fromEnvironment(variables::get);
        } catch (IllegalArgumentException e) {
            throw Problem.invalid("stack", "The stack's parameters cannot be used: " + e.getMessage());
        }
    }

    /** A sentence for each that differs. */
    static List<String> differences(Settings served, Settings stack) {
        return Stream.of(values())
                .filter(setting -> !setting.value.apply(served).equals(setting.value.apply(stack)))
                .map(setting -> setting.parameter + " is " + setting.value.apply(stack) + " in the stack, and was "
                        + setting.value.apply(served) + " in serve.")
                .toList();
    }
}
