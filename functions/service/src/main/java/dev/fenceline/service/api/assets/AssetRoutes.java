package dev.fenceline.service.api.assets;

import static dev.fenceline.service.api.http.Route.Method.DELETE;
import static dev.fenceline.service.api.http.Route.Method.GET;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.Backend;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.codec.AssetRecord;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.ledger.AssetItems;
import dev.fenceline.service.ledger.Occupancy;
import dev.fenceline.service.pipeline.stream.RecordAppender;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.StoreUnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** {@code /assets} and {@code /fences/{id}/assets}. */
public final class AssetRoutes {
    private static final int READ_CHUNK_ASSETS = 100;

    private record Occupant(String assetId, String since) {}

    private final Backend backend;
    private final Catalogues catalogues;

    public AssetRoutes(Backend backend, Catalogues catalogues) {
        this.backend = backend;
        this.catalogues = catalogues;
    }

    public List<Route> routes() {
        return List.of(
                Route.keyed(GET, "/assets", Scope.READ, this::list),
                Route.keyed(GET, "/assets/{id}", Scope.READ, this::get),
                Route.keyed(DELETE, "/assets/{id}", Scope.ADMIN, this::remove),
                Route.keyed(GET, "/fences/{id}/assets", Scope.READ, this::occupants));
    }

    private ApiResponse list(Call call) {
        Paging paging = Pages.requested(call.query().only("limit", "cursor"));
        List<String> ids =
                backend.assets().listIds(call.owner(), requireNonNullElse(paging.after(), ""), paging.limit() + 1);
        return Pages.respond(
                read(call.owner(), Page.of(ids, paging.limit(), id -> id), Stream::of), AssetView::id, view -> view);
    }

    private ApiResponse get(Call call) {
        List<AssetView> found = read(call.owner(), new Page<>(List.of(call.id()), null), Stream::of)
                .items();
        return ApiResponse.json(
                200, found.stream().findFirst().orElseThrow(() -> Problem.notFound("asset", call.id())));
    }

    /** Goes through the stream, behind the asset's queued pings; so an asset not yet seen is no error. */
    private ApiResponse remove(Call call) {
        new RecordAppender(backend.stream(), backend.clock())
                .append(List.of(AssetRecord.removal(
                        new AssetKey(call.owner(), call.id()), backend.clock().nowMillis())));
        return ApiResponse.empty(202);
    }

    private ApiResponse occupants(Call call) {
        String fenceId = call.id();
        Paging paging = Pages.requested(call.query().only("limit", "cursor"));
        boolean active = catalogues.read(call.owner(), catalogue -> catalogue.isActive(fenceId));
        Page<String> ids = active
                ? Occupancy.assetIds(backend.rows(), call.owner(), fenceId, paging)
                : new Page<>(List.of(), null);
        Page<Occupant> page = read(
                call.owner(),
                ids,
                asset -> asset.fences().stream()
                        .filter(inside -> inside.fenceId().equals(fenceId))
                        .map(inside -> new Occupant(asset.id(), inside.since())));
        return Pages.respond(page, Occupant::assetId, occupant -> occupant);
    }

    /** Reads a few at a time, and stops once the page is full, because an asset can be in a thousand fences. */
    private <T> Page<T> read(String owner, Page<String> ids, Function<AssetView, Stream<T>> show) {
        List<AssetKey> keys =
                ids.items().stream().map(id -> new AssetKey(owner, id)).toList();
        List<T> shown = new ArrayList<>();
        long bytes = 0;
        for (int from = 0; from < keys.size(); from += READ_CHUNK_ASSETS) {
            if (bytes > Limits.PAGE_BYTES) {
                return new Page<>(shown, keys.get(from - 1).asset());
            }
            List<AssetKey> chunk = keys.subList(from, Math.min(from + READ_CHUNK_ASSETS, keys.size()));
            AssetItems items = AssetItems.read(backend, chunk);
            if (!items.unread().isEmpty()) {
                throw new StoreUnavailableException("Some assets could not be read.");
            }
            List<T> views = chunk.stream()
                    .flatMap(key -> Optional.ofNullable(items.found().get(key)).flatMap(AssetView::of).stream())
                    .flatMap(show)
                    .toList();
            shown.addAll(views);
            bytes += Json.bytes(views).length;
        }
        return new Page<>(shown, ids.next());
    }
}
