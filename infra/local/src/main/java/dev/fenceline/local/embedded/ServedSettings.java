package dev.fenceline.local.embedded;

import dev.fenceline.formats.value.Json;
import dev.fenceline.service.Backend;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.settings.Settings;
import java.time.Duration;
import java.util.Optional;

/** The settings that a folder was last served with, which a migration holds against the stack's. */
record ServedSettings(
        long assetTtlSeconds,
        long historyDays,
        long trackDays,
        double maxSpeedKph,
        long offlineAfterSeconds,
        boolean allowPrivateWebhooks) {
    private static final RowKey KEY = new RowKey(Table.CATALOGUES, RowKey.partitionOf("serve", "settings"), "last");

    /** A full disk must not keep the server from starting. */
    static void note(Backend backend) {
        Settings settings = backend.settings();
        var served = new ServedSettings(
                settings.assetTtl().toSeconds(),
                settings.historyRetention().toDays(),
                settings.trackRetention().toDays(),
                settings.maxSpeedKph(),
                settings.offlineAfter().toSeconds(),
                settings.allowPrivateWebhooks());
        try {
            backend.rows().write(RowWrite.put(new Row(KEY, 1, Json.bytes(served), Row.KEEP)));
        } catch (StoreUnavailableException e) {
            backend.telemetry().warn("The settings could not be noted in the data folder.", e);
        }
    }

    /** Empty if only release 0.2.0 or an earlier one has served the folder. */
    static Optional<ServedSettings> read(RowStore rows) {
        return rows.get(KEY).map(row -> StoredJson.read(row.value(), ServedSettings.class));
    }

    Settings over(Settings others) {
        return new Settings(
                Duration.ofSeconds(assetTtlSeconds),
                Duration.ofDays(historyDays),
                Duration.ofDays(trackDays),
                maxSpeedKph,
                Duration.ofSeconds(offlineAfterSeconds),
                others.retryDelays(),
                allowPrivateWebhooks);
    }
}
