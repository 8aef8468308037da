package dev.fenceline.service.api.explain;

import static dev.fenceline.service.api.http.Route.Method.GET;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Ping;
import dev.fenceline.formats.ping.PingChecks;
import dev.fenceline.formats.value.Decimals;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.Backend;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.codec.TrackedAsset;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.ledger.AssetItems;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.StoreUnavailableException;
import java.util.List;

/** {@code /fences/{id}/bands} and {@code /fences/{id}/explain}. */
public final class ExplainRoutes {

    private final Backend backend;
    private final Catalogues catalogues;

    public ExplainRoutes(Backend backend, Catalogues catalogues) {
        this.backend = backend;
        this.catalogues = catalogues;
    }

    public List<Route> routes() {
        return List.of(
                Route.keyed(GET, "/fences/{id}/bands", Scope.READ, this::bands),
                Route.keyed(GET, "/fences/{id}/explain", Scope.READ, this::explain));
    }

    private ApiResponse bands(Call call) {
        return ApiResponse.json(200, Bands.of(catalogues.read(call.owner(), catalogue -> catalogue.fence(call.id()))));
    }

    private ApiResponse explain(Call call) {
        Query query = call.query().only("asset_id", "lat", "lng", "accuracy");
        // An unknown fence is the first thing to report, and spares the read of the asset.
        catalogues.read(call.owner(), catalogue -> catalogue.fence(call.id()));
        String assetId = query.id("asset_id");
        if (assetId == null) {
            throw Problem.invalid("asset_id", "asset_id is missing. The asset need not exist.");
        }
        long nowMillis = backend.clock().nowMillis();
        Ping ping = PingChecks.checked(
                number(query, "lat", ""),
                number(query, "lng", ""),
                nowMillis,
                number(query, "accuracy", "0"),
                nowMillis);
        var trial = new Trial(
                new Judge(backend.settings().assetTtl().toMillis()),
                assetId,
                stateOf(new AssetKey(call.owner(), assetId)),
                ping);
        return ApiResponse.json(200, catalogues.read(call.owner(), catalogue -> trial.explain(catalogue, call.id())));
    }

    private static double number(Query query, String name, String ifAbsent) {
        return Decimals.read(name, TextNode.valueOf(requireNonNullElse(query.get(name), ifAbsent)));
    }

    private AssetState stateOf(AssetKey key) {
        AssetItems read = AssetItems.read(backend, List.of(key));
        if (!read.unread().isEmpty()) {
            throw new StoreUnavailableException("The asset could not be read.");
        }
        AssetStore.Item item = read.found().get(key);
        return item == null
                ? AssetState.NEW
                : TrackedAsset.fromBytes(item.state()).state();
    }
}
