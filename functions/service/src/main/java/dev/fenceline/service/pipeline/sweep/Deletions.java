package dev.fenceline.service.pipeline.sweep;

import dev.fenceline.engine.Downtime;
import dev.fenceline.service.catalogue.Catalogue;
import dev.fenceline.service.catalogue.CatalogueEditor;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.catalogue.FenceEntry;
import dev.fenceline.service.catalogue.SweepTask;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Deletes fences at their {@code delete_at}, but not before the timers that came due under them have run.
 */
public final class Deletions {
    private static final int MAX_FENCES_PER_SHARE = 5_000;
    private static final long RETRY_MILLIS = Duration.ofSeconds(2).toMillis();

    /** What happens at a closing can wait this long, for silence to confirm a debounce or for late pings to be judged. */
    private static final long SETTLING_MILLIS = Duration.ofMinutes(15).toMillis();

    /** An asset whose timers cannot be run must not keep a fence for ever. */
    private static final long MAX_WAIT_MILLIS = Duration.ofDays(1).toMillis();

    private final Catalogues catalogues;
    private final CatalogueEditor editor;
    private final FenceAssets fenceAssets;
    private final AssetStore assets;
    private final Supplier<Downtime> downtime;

    public Deletions(
            Catalogues catalogues,
            CatalogueEditor editor,
            FenceAssets fenceAssets,
            AssetStore assets,
            Supplier<Downtime> downtime) {
        this.catalogues = catalogues;
        this.editor = editor;
        this.fenceAssets = fenceAssets;
        this.assets = assets;
        this.downtime = downtime;
    }

    /** Also leaves a task for the owner's next deletion. */
    void deleteDue(OwnerShare share) {
        List<FenceEntry> ready = new ArrayList<>();
        Downtime outages = downtime.get();
        for (FenceEntry entry : catalogues.read(share.owner(), catalogue -> due(catalogue, share.nowMillis()))) {
            if (isReady(entry, share, outages)) {
                ready.add(entry);
            }
            if (share.isOver()) {
                break;
            }
        }
        editor.tryToDeleteDue(share.owner(), ready);
        catalogues.read(share.owner(), catalogue -> next(catalogue, share)).ifPresent(share::doLater);
    }

    private static List<FenceEntry> due(Catalogue catalogue, long nowMillis) {
        return catalogue
                .byDeletion()
                .takeWhile(entry -> entry.deleteAtMillis() <= nowMillis)
                .limit(MAX_FENCES_PER_SHARE)
                .toList();
    }

    private static Optional<SweepTask> next(Catalogue catalogue, OwnerShare share) {
        return catalogue
                .byDeletion()
                .findFirst()
                .map(FenceEntry::deleteAtMillis)
                .map(atMillis -> atMillis > share.nowMillis() ? atMillis : share.nowMillis() + RETRY_MILLIS)
                .map(dueMillis ->
                        new SweepTask(share.owner(), SweepTask.Kind.DELETE_FENCES, dueMillis, catalogue.version()));
    }

    /** A {@code missed}, or an exit at closing time, would be lost with the fence. */
    private boolean isReady(FenceEntry fence, OwnerShare share, Downtime outages) {
        long atMillis = afterCatchingUp(fence.deleteAtMillis(), outages);
        if (share.nowMillis() < atMillis || share.hasWoken(fence.id())) {
            return false;
        }
        return fence.rules().schedule().isAlways()
                || share.nowMillis() - atMillis > MAX_WAIT_MILLIS
                || !hasTimersDueBy(Math.max(atMillis, lastClosingSettledMillis(fence)), fence, share);
    }

    /** When an active time that closed shortly before {@code delete_at} is sure to be decided, or else 0. */
    private static long lastClosingSettledMillis(FenceEntry fence) {
        long settlingMillis = SETTLING_MILLIS + fence.rules().debounceMillis();
        long closesMillis = fence.rules()
                .schedule()
                .periodFrom(fence.deleteAtMillis() - settlingMillis)
                .closesMillis();
        return closesMillis <= fence.deleteAtMillis() ? closesMillis + settlingMillis : 0;
    }

    /** After an outage, devices get the same time to send their backlogs that timers give them. */
    private static long afterCatchingUp(long deleteAtMillis, Downtime downtime) {
        return downtime.outages().stream()
                .filter(outage -> outage.fromMillis() <= deleteAtMillis)
                .mapToLong(outage -> downtime.releaseMillis(outage.untilMillis()))
                .reduce(deleteAtMillis, Math::max);
    }

    /** Of a crowd of occupants, the first page stands for all. */
    private boolean hasTimersDueBy(long atMillis, FenceEntry fence, OwnerShare share) {
        List<AssetKey> keys = Stream.concat(
                        FenceAssets.listed(fence.rules()).stream(),
                        fenceAssets.occupants(share, fence.id(), null).items().stream())
                .distinct()
                .map(asset -> new AssetKey(share.owner(), asset))
                .toList();
        if (keys.isEmpty()) {
            return false;
        }
        share.countRequest();
        share.countAssets(keys.size());
        AssetStore.Read read = assets.read(keys);
        return !read.unread().isEmpty() || read.found().stream().anyMatch(item -> item.wakeAtMillis() <= atMillis);
    }
}
