package dev.fenceline.service.api.explain;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Decision;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.corrections.PastRun;
import dev.fenceline.formats.ping.PingChecks;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.ValueProblem;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.assets.AssetReader;
import dev.fenceline.service.assets.TrackedAsset;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.catalogue.FenceEntry;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.timeline.AssetTimeline;
import dev.fenceline.service.timeline.InForce;
import dev.fenceline.service.tracks.LedgerProblem;
import dev.fenceline.service.tracks.TrackJudging;
import dev.fenceline.service.tracks.Tracks;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code /fences/{id}/bands}, {@code /fences/{id}/explain} and {@code /assets/{id}/track/explain}. None changes anything. */
public final class ExplainRoutes {
    private static final double NEARBY_METERS = 200;
    private static final int MAX_FENCES_EXPLAINED = 50;

    private record Explanations(List<Explanation> items) {}

    private final AssetReader assets;
    private final Tracks tracks;
    private final Catalogues catalogues;
    private final Judge judge;
    private final ServiceClock clock;

    public ExplainRoutes(AssetReader assets, Tracks tracks, Catalogues catalogues, Judge judge, ServiceClock clock) {
        this.assets = assets;
        this.tracks = tracks;
        this.catalogues = catalogues;
        this.judge = judge;
        this.clock = clock;
    }

    public List<Route> routes() {
        return List.of(
                Route.keyed(Route.Method.GET, "/fences/{id}/bands", Scope.READ, this::bands),
                Route.keyed(Route.Method.GET, "/fences/{id}/explain", Scope.READ, this::explainTrial),
                Route.keyed(Route.Method.GET, "/assets/{id}/track/explain", Scope.READ, this::explainPast));
    }

    private ApiResponse bands(Call call) {
        return ApiResponse.json(200, Bands.of(catalogues.read(call.owner(), catalogue -> catalogue.fence(call.id()))));
    }

    /** A ping that the engine judges as the evaluator would have it now. */
    private ApiResponse explainTrial(Call call) {
        Query query = call.query().only("asset_id", "lat", "lng", "accuracy");
        // An unknown fence is the first thing to report, and spares the read of the asset.
        catalogues.read(call.owner(), catalogue -> catalogue.fence(call.id()));
        String assetId = required("asset_id", query.id("asset_id"));
        long nowMillis = clock.nowMillis();
        Ping ping = PingChecks.checked(
                required("lat", query.number("lat")),
                required("lng", query.number("lng")),
                nowMillis,
                requireNonNullElse(query.number("accuracy"), 0.0),
                nowMillis);
        TrackedAsset asset = assets.get(new AssetKey(call.owner(), assetId));
        return ApiResponse.json(200, catalogues.read(call.owner(), catalogue -> {
            FenceEntry entry = catalogue.existingEntry(call.id());
            var now = AssetTimeline.of(catalogue, assetId, InForce.beforeAnyPing(asset.profile(), 0));
            AssetState before = judge.resume(assetId, asset.state(), now).state();
            return Explanation.of(
                    entry, entry.name(), before, ping, judge.explain(assetId, before, ping, nowMillis, now, call.id()));
        }));
    }

    /** A ping of the track, as the fences of its time judged it. */
    private ApiResponse explainPast(Call call) {
        long timeMillis = required("ts", call.query().only("ts").timeMillis("ts"));
        var key = new AssetKey(call.owner(), call.id());
        TrackedAsset asset = assets.get(key);
        return ApiResponse.json(200, catalogues.read(call.owner(), catalogue -> {
            TrackJudging.Judged judged = new TrackJudging(
                            judge,
                            key.asset(),
                            catalogue,
                            tracks.reader(key, asset.track(), clock.nowMillis()),
                            asset.state().isTracked(),
                            timeMillis)
                    .firstAt(timeMillis)
                    .orElseThrow(
                            () -> new Problem(LedgerProblem.NO_SUCH_PING, "ts", "The track has no ping of that time."));
            var run = new PastRun(judge, key.asset(), judged.timeline());
            return new Explanations(fencesNear(judged, run).stream()
                    .flatMap(fenceId -> Stream.ofNullable(judged.timeline().entryAt(fenceId, timeMillis)))
                    .filter(entry -> !entry.isDeleted())
                    .map(entry -> explain(run, judged, entry))
                    .toList());
        }));
    }

    private static Explanation explain(PastRun run, TrackJudging.Judged judged, FenceEntry entry) {
        String fenceId = entry.id();
        Judge.Explained explained = run.explain(judged.before(), judged.ping(), fenceId);
        return Explanation.of(
                entry,
                judged.timeline()
                        .labelAt(fenceId, judged.ping().timeMillis())
                        .fence()
                        .name(),
                judged.before(),
                judged.ping(),
                judged.isStray() ? new Judge.Explained(explained.step(), Decision.STRAY) : explained);
    }

    /** Those that the ping changed, then those that the asset was in, then the others round it. */
    private static List<String> fencesNear(TrackJudging.Judged judged, PastRun run) {
        Ping ping = judged.ping();
        Stream<String> changed =
                run.ping(judged.before(), ping).transitions().stream().map(Transition::fenceId);
        Stream<String> nearby = run
                .timeline()
                .fencesAt(ping.timeMillis())
                .within(new LonLat(ping.lon(), ping.lat()), NEARBY_METERS)
                .stream()
                .sorted(Comparator.comparing(Fence::id))
                .filter(fence -> !fence.shape().isOutsideBy(ping.lon(), ping.lat(), NEARBY_METERS))
                .map(Fence::id);
        return Stream.concat(Stream.concat(changed, judged.before().fencesStayedIn().stream()), nearby)
                .distinct()
                .limit(MAX_FENCES_EXPLAINED)
                .toList();
    }

    private static <T> T required(String name, @Nullable T value) {
        if (value == null) {
            throw new Problem(ValueProblem.MISSING_FIELD, name, name + " is missing.");
        }
        return value;
    }
}
