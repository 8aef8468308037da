package dev.fenceline.service.tracks;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.journeys.AssetFences;
import dev.fenceline.service.catalogue.Catalogue;
import dev.fenceline.service.catalogue.FenceEntry;
import dev.fenceline.service.catalogue.FencesOverTime;
import dev.fenceline.service.catalogue.HeldCatalogue;
import dev.fenceline.service.timeline.AssetTimeline;
import dev.fenceline.service.timeline.InForce;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The fences and tags that were in force along one reading of a track. It locks the catalogue for one look-up at a
 * time, so that a long answer does not hold up the evaluator. Edits that are saved meanwhile play no part.
 */
final class FencesAlongTrack {
    private final HeldCatalogue held;
    private final String assetId;
    private final long askedAtStamp;
    private final NavigableMap<Long, InForce> editsFrom = new TreeMap<>();
    private final NavigableMap<Long, Set<String>> tagsFrom = new TreeMap<>();
    private @Nullable InForce latestEdits;
    private @Nullable FencesOverTime fences;
    private long fencesVersion;

    FencesAlongTrack(HeldCatalogue held, String assetId) {
        this.held = held;
        this.assetId = assetId;
        askedAtStamp = held.read(Catalogue::stamp);
    }

    AssetFences forJourneys() {
        return new AssetFences(assetId, tagsFrom, this::near);
    }

    void startAgain() {
        editsFrom.clear();
        tagsFrom.clear();
        latestEdits = null;
    }

    /** @param timeMillis no earlier than that of the call before */
    @SuppressWarnings("ReferenceEquality") // Nearly all pings share the object with the one before.
    void holdFrom(long timeMillis, InForce edits) {
        if (edits == latestEdits) {
            return;
        }
        latestEdits = edits;
        editsFrom.put(timeMillis, edits);
        tagsFrom.tailMap(timeMillis).clear();
        noteTags(timeMillis, edits);
        edits.ahead().profiles().stream()
                .filter(edit -> edit.instantMillis() > timeMillis)
                .forEach(edit -> noteTags(edit.instantMillis(), edits));
    }

    List<FenceEntry> revisionsNear(LonLat point, double meters, long fromMillis, long untilMillis) {
        List<FenceEntry> revisions = new ArrayList<>();
        for (AssetFences.InForce form : near(point, meters, fromMillis, untilMillis)) {
            long timeMillis = form.fromMillis();
            held.read(catalogue -> Optional.ofNullable(timelineAt(timeMillis, catalogue)
                            .entryAt(form.fence().id(), timeMillis)))
                    .filter(entry -> !entry.isDeleted())
                    .ifPresent(revisions::add);
        }
        return revisions;
    }

    private void noteTags(long timeMillis, InForce edits) {
        tagsFrom.put(timeMillis, edits.profileAt(timeMillis).forRules().tags());
    }

    private List<AssetFences.InForce> near(LonLat point, double meters, long fromMillis, long untilMillis) {
        List<AssetFences.InForce> forms = new ArrayList<>();
        for (long atMillis = fromMillis; atMillis < untilMillis; ) {
            long startMillis = atMillis;
            long endMillis = Math.min(untilMillis, requireNonNullElse(editsFrom.higherKey(atMillis), untilMillis));
            atMillis = held.read(catalogue -> {
                AssetTimeline timeline = timelineAt(startMillis, catalogue);
                long editMillis =
                        Math.min(endMillis, timeline.nextFenceEditMillis(startMillis, endMillis, point, meters));
                for (Fence fence : timeline.fencesAt(startMillis).within(point, meters)) {
                    String name =
                            timeline.labelAt(fence.id(), startMillis).fence().name();
                    forms.add(new AssetFences.InForce(fence, name, startMillis, editMillis));
                }
                return editMillis;
            });
        }
        return forms;
    }

    private AssetTimeline timelineAt(long timeMillis, Catalogue catalogue) {
        if (fences == null || fencesVersion != catalogue.version()) {
            fences = new FencesOverTime(catalogue, assetId, askedAtStamp, Long.MAX_VALUE);
            fencesVersion = catalogue.version();
        }
        return new AssetTimeline(
                fences, requireNonNull(editsFrom.floorEntry(timeMillis)).getValue());
    }
}
