package dev.fenceline.local.replay;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.FenceSet;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Profile;
import dev.fenceline.engine.journeys.AssetFences;
import dev.fenceline.engine.journeys.BelievedTrack;
import dev.fenceline.engine.journeys.DistanceByFence;
import dev.fenceline.engine.journeys.StopsAndTrips;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.pingfile.PingTable;
import dev.fenceline.service.api.journeys.DistanceView;
import dev.fenceline.service.api.journeys.TrackPartView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** The stops, trips and distances of a file's pings. Ask it one question. */
final class ReplayJourneys {
    private final PingTable pings;
    private final Map<String, AssetProfile> profiles;
    private final BelievedFixes believed;
    private final Map<String, AssetFences.InForce> fencesById = new HashMap<>();
    private final FenceSet shapes = new FenceSet();

    /** @param profiles by asset id */
    ReplayJourneys(List<FenceDraft> drafts, PingTable pings, Judge judge, Map<String, AssetProfile> profiles) {
        this.pings = pings;
        this.profiles = profiles;
        believed = new BelievedFixes(pings, judge);
        drafts.stream().filter(FenceDraft::active).forEach(draft -> {
            var fence = new Fence(draft.id(), draft.shape(), draft.rules());
            fencesById.put(
                    draft.id(),
                    new AssetFences.InForce(fence, draft.routing().name(), Long.MIN_VALUE, draft.deleteAtMillis()));
            shapes.put(new Fence(draft.id(), draft.shape(), FenceRules.DEFAULTS));
        });
    }

    /** By asset, and then in order of time. */
    void forEachPart(long stopMillis, Consumer<TrackPartView> take, LongConsumer pingsDone) {
        forEachAsset(
                (track, fences) -> StopsAndTrips.overlapping(track, Long.MIN_VALUE, Long.MAX_VALUE, stopMillis)
                        .forEach(part -> take.accept(TrackPartView.of(part, fences))),
                pingsDone);
    }

    /** By period, asset and fence. */
    List<DistanceView> distances(DistanceByFence.Question question, LongConsumer pingsDone) {
        List<DistanceView> views = new ArrayList<>();
        forEachAsset(
                (track, fences) -> DistanceByFence.totals(track, fences, question)
                        .forEach(total -> views.add(DistanceView.of(fences.assetId(), total, question.by()))),
                pingsDone);
        views.sort(Comparator.comparing(DistanceView::period));
        return views;
    }

    Replay.Totals totals() {
        return believed.totals();
    }

    private void forEachAsset(BiConsumer<BelievedTrack, AssetFences> use, LongConsumer pingsDone) {
        long done = 0;
        for (Map.Entry<String, int[]> asset : rowsByAssetId().entrySet()) {
            String id = asset.getKey();
            Profile profile = profiles.getOrDefault(id, AssetProfile.NONE).forRules();
            use.accept(
                    believed.among(asset.getValue(), id, profile),
                    new AssetFences(
                            id,
                            new TreeMap<>(Map.of(Long.MIN_VALUE, profile.tags())),
                            (point, meters, fromMillis, untilMillis) -> fencesNear(point, meters)));
            done += asset.getValue().length;
            pingsDone.accept(done);
        }
    }

    private Map<String, int[]> rowsByAssetId() {
        int[] counts = new int[pings.assetCount()];
        for (int row = 0; row < pings.size(); row++) {
            counts[pings.assetIndex(row)]++;
        }
        int[][] rows = new int[counts.length][];
        Map<String, int[]> byId = new TreeMap<>();
        for (int row = pings.size() - 1; row >= 0; row--) {
            int asset = pings.assetIndex(row);
            if (rows[asset] == null) {
                rows[asset] = new int[counts[asset]];
                byId.put(pings.assetId(asset), rows[asset]);
            }
            rows[asset][--counts[asset]] = row;
        }
        return byId;
    }

    private List<AssetFences.InForce> fencesNear(LonLat point, double meters) {
        return shapes.within(point, meters).stream()
                .map(fence -> requireNonNull(fencesById.get(fence.id())))
                .toList();
    }
}
