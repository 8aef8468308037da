package dev.fenceline.service.api.ledger;

import dev.fenceline.engine.Judge;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.assets.AssetReader;
import dev.fenceline.service.assets.TrackedAsset;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.tracks.Journey;
import dev.fenceline.service.tracks.Tracks;

/** Opens the stored tracks of assets, with the fences of their times. */
public record Journeys(AssetReader assets, Tracks tracks, Catalogues catalogues, Judge judge, ServiceClock clock) {
    /** That of the asset which a call's path names. */
    Journey of(Call call) {
        var key = new AssetKey(call.owner(), call.id());
        TrackedAsset asset = assets.get(key);
        return new Journey(
                judge,
                key.asset(),
                tracks.reader(key, asset.track(), clock.nowMillis()),
                asset.state().isTracked(),
                catalogues.hold(call.owner()));
    }
}
