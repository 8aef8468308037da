package dev.fenceline.service.pipeline.sweep;

import dev.fenceline.service.assets.AssetReader;
import dev.fenceline.service.assets.Correction;
import dev.fenceline.service.assets.TrackedAsset;
import dev.fenceline.service.catalogue.Catalogue;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.catalogue.Stamps;
import dev.fenceline.service.catalogue.SweepTask;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.UnreadableDataException;
import dev.fenceline.service.timeline.AssetTimeline;
import dev.fenceline.service.timeline.InForce;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Wakes the silent assets that an edit concerns, and looks at them again until they have followed it. */
public final class EditWatch {
    private static final int ASSETS_AT_ONCE = 100;
    private static final long SECOND_MILLIS = 1_000;
    private static final long MAX_PAUSE_MILLIS = Duration.ofMinutes(5).toMillis();

    private enum Standing {
        FOLLOWS,
        AT_WORK,
        ASLEEP
    }

    private final AssetReader assets;
    private final Catalogues catalogues;

    public EditWatch(AssetReader assets, Catalogues catalogues) {
        this.assets = assets;
        this.catalogues = catalogues;
    }

    void watch(SweepTask task, List<String> assetIds, OwnerShare share) {
        List<String> behind = new ArrayList<>();
        for (int from = 0; from < assetIds.size(); from += ASSETS_AT_ONCE) {
            List<AssetKey> keys = assetIds.subList(from, Math.min(from + ASSETS_AT_ONCE, assetIds.size())).stream()
                    .map(id -> new AssetKey(share.owner(), id))
                    .toList();
            share.countRequest();
            AssetReader.Items items = assets.read(keys);
            items.unread().forEach(key -> behind.add(key.asset()));
            behind.addAll(
                    catalogues.read(share.owner(), catalogue -> wakeThoseAsleep(task, keys, items, catalogue, share)));
        }
        // The longer it has taken, the less often they are looked at.
        long waitedMillis = share.nowMillis() - Stamps.millisOf(task.cause().stamp());
        long laterMillis = share.nowMillis() + Math.max(SECOND_MILLIS, Math.min(waitedMillis / 8, MAX_PAUSE_MILLIS));
        for (int from = 0; from < behind.size(); from += ASSETS_AT_ONCE) {
            share.doLater(task.watching(
                    laterMillis, List.copyOf(behind.subList(from, Math.min(from + ASSETS_AT_ONCE, behind.size())))));
        }
    }

    /** Returns those that have yet to follow the edits. */
    private static List<String> wakeThoseAsleep(
            SweepTask task, List<AssetKey> keys, AssetReader.Items items, Catalogue catalogue, OwnerShare share) {
        List<String> behind = new ArrayList<>();
        for (AssetKey key : keys) {
            AssetStore.Item item = items.found().get(key);
            Standing standing = item == null ? Standing.FOLLOWS : standingOf(item, task, catalogue, share.nowMillis());
            if (standing == Standing.ASLEEP) {
                share.wake(List.of(key.asset()));
            }
            if (standing != Standing.FOLLOWS) {
                behind.add(key.asset());
            }
        }
        return behind;
    }

    private static Standing standingOf(AssetStore.Item item, SweepTask task, Catalogue catalogue, long nowMillis) {
        TrackedAsset asset;
        try {
            asset = TrackedAsset.of(item);
        } catch (UnreadableDataException e) {
            // The evaluator reports it, and it must not hold up the others.
            return Standing.FOLLOWS;
        }
        InForce inForce = asset.inForce();
        long stamp = Math.min(task.cause().stamp(), catalogue.stamp());
        if (inForce.metStamp() < stamp) {
            boolean isConcerned = AssetTimeline.of(catalogue, item.key().asset(), inForce)
                    .hasUnmetEditsFor(asset.state(), asset.track().area().inDegrees());
            return isConcerned ? Standing.ASLEEP : Standing.FOLLOWS;
        }
        Correction correction = asset.past().correction();
        boolean isMending = correction.mendsAfterStamp() < stamp
                || (task.kind() == SweepTask.Kind.WATCH_ASSETS
                        && !correction.isSettled()
                        && correction.unjudged().isEmpty());
        boolean isAboutToApply = inForce.stamp() < stamp && item.wakeAtMillis() <= nowMillis;
        return isMending || isAboutToApply ? Standing.AT_WORK : Standing.FOLLOWS;
    }
}
