package dev.fenceline.service.pipeline.sweep;

import dev.fenceline.formats.value.Json;
import dev.fenceline.service.catalogue.Agenda;
import dev.fenceline.service.catalogue.SweepTask;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.settings.Settings;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;

/**
 * Has every asset woken once after an upgrade, or after a change to a setting that stored wake times were worked out
 * from. A marker row says what they were worked out from.
 */
public final class SettingsWatch {
    public static final RowKey MARKER = new RowKey(Table.CATALOGUES, RowKey.partitionOf("sweeper", "marker"), "timers");

    /**
     * The search for owners cannot be resumed, so it must end within a Lambda invocation. It meets the assets that
     * have been silent longest first, and a ping mends the timers of any other.
     */
    private static final long MAX_SEARCH_MILLIS = Duration.ofSeconds(30).toMillis();

    record Marker(int formatVersion, long assetTtlSeconds, long offlineAfterSeconds) {}

    private final RowStore rows;
    private final AssetStore assets;
    private final Agenda agenda;
    private final ServiceClock clock;
    private final byte[] wanted;

    public SettingsWatch(RowStore rows, AssetStore assets, Agenda agenda, ServiceClock clock, Settings settings) {
        this.rows = rows;
        this.assets = assets;
        this.agenda = agenda;
        this.clock = clock;
        this.wanted = Json.bytes(new Marker(
                Binary.VERSION,
                settings.assetTtl().toSeconds(),
                settings.offlineAfter().toSeconds()));
    }

    /** The settings, but with those that the marker tells, if there is one. */
    public static Settings asLastSwept(RowStore rows, Settings settings) {
        return rows.get(MARKER)
                .map(row -> StoredJson.read(row.value(), Marker.class))
                .map(marker -> settings.withAssetTtl(Duration.ofSeconds(marker.assetTtlSeconds))
                        .withOfflineAfter(Duration.ofSeconds(marker.offlineAfterSeconds)))
                .orElse(settings);
    }

    void check() {
        if (rows.get(MARKER).filter(row -> Arrays.equals(row.value(), wanted)).isPresent()) {
            return;
        }
        long nowMillis = clock.nowMillis();
        Set<String> owners = new TreeSet<>();
        assets.forEachDue(AssetStore.NEVER - 1, tracked -> {
            tracked.forEach(key -> owners.add(key.owner()));
            return clock.nowMillis() - nowMillis < MAX_SEARCH_MILLIS;
        });
        agenda.add(owners.stream()
                .map(owner -> new SweepTask(owner, SweepTask.Kind.WAKE_ALL, nowMillis, 0))
                .toList());
        rows.write(RowWrite.put(new Row(MARKER, 1, wanted, Row.KEEP)));
    }
}
