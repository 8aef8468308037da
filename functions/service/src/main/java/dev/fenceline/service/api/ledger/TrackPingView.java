package dev.fenceline.service.api.ledger;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.fenceline.engine.Ping;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.tracks.TrackJudging;
import org.jspecify.annotations.Nullable;

/** A ping of a track as the API shows it. Only what applies is there. */
@JsonInclude(JsonInclude.Include.NON_NULL)
record TrackPingView(
        String ts,
        double lat,
        double lng,
        @Nullable Double accuracy,
        @Nullable Double speedKph,
        @Nullable RawValue eventData,
        @Nullable Boolean stray,
        @Nullable Boolean untimed,
        @Nullable String heardUntil) {
    static TrackPingView of(TrackJudging.Judged judged) {
        Ping ping = judged.ping();
        Ping.Details details = ping.details();
        String data = details.eventData();
        return new TrackPingView(
                Times.iso(ping.timeMillis()),
                ping.lat(),
                ping.lon(),
                ping.accuracyMeters() > 0 ? ping.accuracyMeters() : null,
                details.speedKph(),
                data == null ? null : new RawValue(data),
                judged.isStray() ? true : null,
                details.untimed() ? true : null,
                details.heardUntilMillis() == 0 ? null : Times.iso(details.heardUntilMillis()));
    }
}
