package dev.fenceline.service.pipeline.sweep;

import dev.fenceline.engine.Downtime;
import dev.fenceline.service.catalogue.Catalogue;
import dev.fenceline.service.catalogue.CatalogueEditor;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.catalogue.Chore;
import dev.fenceline.service.catalogue.FenceEntry;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Deletes fences at their {@code delete_at}, but not before the timers that came due under them have run. It also lets
 * go of the tombstones that no asset is inside, which would otherwise be most of a catalogue of short-lived fences.
 */
public final class Deletions {
    private static final int MAX_FENCES_PER_TURN = 5_000;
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

    /** Also leaves a chore for the owner's next deletion. */
    void deleteDue(Turn turn) {
        var clearance = new CatalogueEditor.Clearance(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Downtime outages = downtime.get();
        for (FenceEntry entry : catalogues.read(turn.owner(), catalogue -> due(catalogue, turn.nowMillis()))) {
            if (entry.isDeleted()) {
                boolean isVacant =
                        fenceAssets.occupants(turn, entry.id(), null).items().isEmpty();
                (isVacant ? clearance.vacant() : clearance.occupied()).add(entry);
            } else if (isReady(entry, turn, outages)) {
                clearance.fences().add(entry);
            }
            if (turn.isOver()) {
                break;
            }
        }
        editor.tryToClear(turn.owner(), clearance);
        catalogues.read(turn.owner(), catalogue -> next(catalogue, turn)).ifPresent(turn::doLater);
    }

    /** Fences come before tombstones, which nobody is waiting for. */
    private static List<FenceEntry> due(Catalogue catalogue, long nowMillis) {
        Predicate<FenceEntry> isDue = entry -> entry.deleteAtMillis() <= nowMillis;
        return Stream.concat(
                        catalogue.byDeletion().takeWhile(isDue),
                        catalogue.tombstonesByReview().takeWhile(isDue))
                .limit(MAX_FENCES_PER_TURN)
                .toList();
    }

    private static Optional<Chore> next(Catalogue catalogue, Turn turn) {
        return Stream.concat(
                        catalogue.byDeletion().limit(1),
                        catalogue.tombstonesByReview().limit(1))
                .map(FenceEntry::deleteAtMillis)
                .min(Long::compare)
                .map(atMillis -> atMillis > turn.nowMillis() ? atMillis : turn.nowMillis() + RETRY_MILLIS)
                .map(dueMillis -> new Chore(turn.owner(), Chore.Kind.DELETE_FENCES, dueMillis, catalogue.version()));
    }

    /** A {@code missed}, or an exit at closing time, would be lost with the fence. */
    private boolean isReady(FenceEntry fence, Turn turn, Downtime outages) {
        long atMillis = afterCatchingUp(fence.deleteAtMillis(), outages);
        if (turn.nowMillis() < atMillis || turn.hasWoken(fence.id())) {
            return false;
        }
        return fence.rules().schedule().isAlways()
                || turn.nowMillis() - atMillis > MAX_WAIT_MILLIS
                || !hasTimersDueBy(Math.max(atMillis, lastClosingSettledMillis(fence)), fence, turn);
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
    private boolean hasTimersDueBy(long atMillis, FenceEntry fence, Turn turn) {
        List<AssetKey> keys = Stream.concat(
                        FenceAssets.listed(fence.rules()).stream(),
                        fenceAssets.occupants(turn, fence.id(), null).items().stream())
                .distinct()
                .map(asset -> new AssetKey(turn.owner(), asset))
                .toList();
        if (keys.isEmpty()) {
            return false;
        }
        turn.countRequest();
        turn.countAssets(keys.size());
        AssetStore.Read read = assets.read(keys);
        return !read.unread().isEmpty() || read.found().stream().anyMatch(item -> item.wakeAtMillis() <= atMillis);
    }
}
