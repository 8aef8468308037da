package dev.fenceline.service.pipeline.ingest;

import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.pipeline.stream.RecordAppender;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.profiles.Profiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Changes profiles. The stored rows answer reads. The evaluator gets a copy through the stream, ahead of any later ping,
 * and so needs no read of its own.
 */
public final class ProfileEditor {
    private final Profiles profiles;
    private final RecordAppender appender;
    private final ServiceClock clock;

    public ProfileEditor(Profiles profiles, RecordAppender appender, ServiceClock clock) {
        this.profiles = profiles;
        this.appender = appender;
        this.clock = clock;
    }

    /**
     * Sends the evaluator even a profile that did not change, since this may repeat a request that failed halfway.
     *
     * @param changes by asset id
     */
    public Map<String, Profiles.Versioned> change(String owner, Map<String, UnaryOperator<AssetProfile>> changes) {
        Map<String, Profiles.Versioned> saved = profiles.change(owner, changes);
        long nowMillis = clock.nowMillis();
        List<AssetRecord> records = new ArrayList<>();
        saved.forEach((asset, each) -> records.add(new AssetRecord(
                new AssetKey(owner, asset), nowMillis, new AssetRecord.ProfileChange(each.profile(), each.version()))));
        appender.append(records);
        return saved;
    }

    /** The profile goes at once. The rest goes through the stream, behind the asset's queued pings. */
    public void remove(AssetKey key, boolean erasesHistory) {
        var removal = new AssetRecord.Removal(erasesHistory, profiles.delete(key));
        appender.append(List.of(new AssetRecord(key, clock.nowMillis(), removal)));
    }
}
