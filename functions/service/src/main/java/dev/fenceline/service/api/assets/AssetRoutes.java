package dev.fenceline.service.api.assets;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Tags;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Audited;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.NearQuery;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.assets.AssetReader;
import dev.fenceline.service.assets.TrackedAsset;
import dev.fenceline.service.audit.Action;
import dev.fenceline.service.catalogue.Catalogue;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.pipeline.ingest.ProfileEditor;
import dev.fenceline.service.pipeline.stream.RecordAppender;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.profiles.Profiles;
import dev.fenceline.service.visits.Occupancy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code /assets} and {@code /fences/{id}/assets}. */
public final class AssetRoutes {
    private static final int READ_CHUNK_ASSETS = 100;

    /** A page with a narrow filter looks at this many assets. */
    private static final int MAX_ASSETS_EXAMINED = 5_000;

    /** No store indexes assets by place, so each page in order of distance reads them all, within one request's time. */
    private static final int MAX_ASSETS_SEARCHED_BY_DISTANCE = 50_000;

    private record Occupant(String assetId, @Nullable String assetName, String since) {}

    private final AssetReader assets;
    private final Profiles profiles;
    private final RowStore rows;
    private final Catalogues catalogues;
    private final ProfileEditor editor;

    public AssetRoutes(
            AssetReader assets,
            Profiles profiles,
            RowStore rows,
            Catalogues catalogues,
            RecordAppender appender,
            ServiceClock clock) {
        this.assets = assets;
        this.profiles = profiles;
        this.rows = rows;
        this.catalogues = catalogues;
        this.editor = new ProfileEditor(profiles, appender, clock);
    }

    public List<Route> routes() {
        return List.of(
                Route.keyed(Route.Method.GET, "/assets", Scope.READ, this::list),
                Route.keyed(Route.Method.GET, "/assets/{id}", Scope.READ, this::get),
                Route.write(Route.Method.DELETE, "/assets/{id}", this::remove),
                Route.keyed(Route.Method.GET, "/fences/{id}/assets", Scope.READ, this::occupants));
    }

    private ApiResponse list(Call call) {
        Query query = call.query().only("tag", "bbox", "near", "within_meters", "q", "expired", "limit", "cursor");
        Paging paging = Pages.requested(query);
        AssetFilter filter = AssetFilter.of(query);
        String tag = query.id("tag");
        Function<Paging, Page<String>> ids = part -> tag == null
                ? assets.ids(call.owner(), part)
                : profiles.assetIdsTagged(call.owner(), Tags.check("tag", tag), part);
        Function<List<String>, List<AssetView>> show = chunk -> views(call.owner(), chunk, filter, tag != null);
        NearQuery near = filter.near();
        if (near != null) {
            return Pages.respond(
                    nearest(near, allToSearch(ids), paging, show), NearestAssets.Found::position, found -> found);
        }
        Paging examined = filter.isNarrow() ? new Paging(MAX_ASSETS_EXAMINED, paging.after()) : paging;
        return Pages.respond(read(ids.apply(examined), paging, show, AssetView::id), AssetView::id, view -> view);
    }

    /** Refuses before any asset's item is read. */
    private static List<String> allToSearch(Function<Paging, Page<String>> ids) {
        List<String> all = new ArrayList<>();
        String after = null;
        do {
            Page<String> part = ids.apply(new Paging(MAX_ASSETS_EXAMINED, after));
            all.addAll(part.items());
            if (all.size() > MAX_ASSETS_SEARCHED_BY_DISTANCE) {
                throw new Problem(
                        AssetSearchProblem.TOO_MANY_TO_SEARCH,
                        "near",
                        "near searches at most " + MAX_ASSETS_SEARCHED_BY_DISTANCE
                                + " assets. Choose fewer with tag, or use bbox, which has no such limit.");
            }
            after = part.next();
        } while (after != null);
        return all;
    }

    private static Page<NearestAssets.Found> nearest(
            NearQuery near, List<String> ids, Paging paging, Function<List<String>, List<AssetView>> show) {
        var nearest = new NearestAssets(near, paging);
        for (int from = 0; from < ids.size(); from += READ_CHUNK_ASSETS) {
            show.apply(ids.subList(from, Math.min(from + READ_CHUNK_ASSETS, ids.size())))
                    .forEach(nearest::offer);
        }
        return nearest.page();
    }

    private ApiResponse get(Call call) {
        var key = new AssetKey(call.owner(), call.id());
        TrackedAsset asset = assets.get(key);
        Optional<AssetProfile> profile = profiles.find(key);
        if (!asset.state().isTracked() && asset.lastRefusal() == null && profile.isEmpty()) {
            throw Problem.notFound("asset", call.id());
        }
        return ApiResponse.json(
                200, catalogues.read(call.owner(), catalogue -> view(key, asset, profile.orElse(null), catalogue)));
    }

    /** Goes through the stream, behind the asset's queued pings; so an asset not yet seen is no error. */
    private Audited remove(Call call) {
        boolean erase = call.query().only("erase").flag("erase");
        var key = new AssetKey(call.owner(), call.idToWrite(prefix -> assets.anyIdStartsWith(call.owner(), prefix)));
        return call.audited(erase ? Action.ASSET_ERASED : Action.ASSET_REMOVED, List.of(key.asset()), () -> {
            editor.remove(key, erase);
            return ApiResponse.empty(202);
        });
    }

    private ApiResponse occupants(Call call) {
        String fenceId = call.id();
        Paging paging = Pages.requested(call.query().only("limit", "cursor"));
        boolean isActive = catalogues.read(call.owner(), catalogue -> catalogue.isActive(fenceId));
        Page<String> ids =
                isActive ? Occupancy.assetIds(rows, call.owner(), fenceId, paging) : new Page<>(List.of(), null);
        return Pages.respond(
                read(ids, paging, chunk -> confirmed(call.owner(), fenceId, chunk), Occupant::assetId),
                Occupant::assetId,
                occupant -> occupant);
    }

    private List<Occupant> confirmed(String owner, String fenceId, List<String> ids) {
        Map<AssetKey, TrackedAsset> found = assets.readAll(keys(owner, ids));
        List<Occupant> occupants = new ArrayList<>();
        for (AssetKey key : keys(owner, ids)) {
            TrackedAsset asset = found.getOrDefault(key, TrackedAsset.NEW);
            asset.state().stays().stream()
                    .filter(stay -> stay.fenceId().equals(fenceId))
                    .forEach(stay -> occupants.add(
                            new Occupant(key.asset(), asset.profile().name(), Times.iso(stay.sinceMillis()))));
        }
        return occupants;
    }

    /** @param areTagged whether the ids are those of profiles, which may be ahead of the assets' items */
    private List<AssetView> views(String owner, List<String> ids, AssetFilter filter, boolean areTagged) {
        List<AssetKey> keys = keys(owner, ids);
        Map<AssetKey, TrackedAsset> found = assets.readAll(keys);
        Map<AssetKey, AssetProfile> latest =
                areTagged || !filter.isNarrow() ? profiles.findAll(keys) : profilesIn(found);
        List<AssetKey> selected = keys.stream()
                .filter(key -> filter.selects(key.asset(), found.getOrDefault(key, TrackedAsset.NEW), latest.get(key)))
                .toList();
        return selected.isEmpty()
                ? List.of()
                : catalogues.read(
                        owner,
                        catalogue -> selected.stream()
                                .map(key -> view(
                                        key, found.getOrDefault(key, TrackedAsset.NEW), latest.get(key), catalogue))
                                .toList());
    }

    /** Saves a search the second read of each asset. */
    private static Map<AssetKey, AssetProfile> profilesIn(Map<AssetKey, TrackedAsset> found) {
        return found.entrySet().stream()
                .filter(each -> each.getValue().standing().hasProfile())
                .collect(Collectors.toMap(
                        Map.Entry::getKey, each -> each.getValue().profile()));
    }

    private static AssetView view(
            AssetKey key, TrackedAsset asset, @Nullable AssetProfile profile, Catalogue catalogue) {
        return AssetView.of(
                key.asset(),
                asset,
                requireNonNullElse(profile, AssetProfile.NONE),
                fenceId -> catalogue.routing(fenceId).name());
    }

    /** Reads a few at a time, and stops once the page is full, because an asset can be in a thousand fences. */
    private static <T> Page<T> read(
            Page<String> ids, Paging paging, Function<List<String>, List<T>> show, Function<T, String> idOf) {
        List<String> all = ids.items();
        List<T> shown = new ArrayList<>();
        long bytes = 0;

        for (int from = 0; from < all.size(); from += READ_CHUNK_ASSETS) {
            for (T view : show.apply(all.subList(from, Math.min(from + READ_CHUNK_ASSETS, all.size())))) {
                if (shown.size() == paging.limit() || bytes > Limits.PAGE_BYTES) {
                    return new Page<>(shown, idOf.apply(shown.get(shown.size() - 1)));
                }
                shown.add(view);
                bytes += Json.bytes(view).length;
            }
        }
        return new Page<>(shown, ids.next());
    }

    private static List<AssetKey> keys(String owner, List<String> ids) {
        return ids.stream().map(id -> new AssetKey(owner, id)).toList();
    }
}
