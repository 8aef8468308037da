package dev.fenceline.service.visits;

import dev.fenceline.engine.Visit;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.assets.AssetReader;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.history.Erasures;
import dev.fenceline.service.history.Receipt;
import dev.fenceline.service.keys.Visibility;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.stores.RowScan;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Lists the stored visits. An open one takes its latest ping from its asset, and stays open until its end is recorded. */
public final class VisitLists {
    private static final int ASSETS_AT_ONCE = 100;

    /**
     * A visit, and where it stands in the list.
     *
     * @param toldAssetName in a customer's list, the name that the visit's event gave it
     */
    public record Listed(
            String position, VisitView view, @Nullable String toldAssetName) {}

    /** What an asset's item says of its open visits. */
    private record Present(Set<Visit> openVisits, long lastPingMillis, long outboxStampMillis, boolean isBeingErased) {}

    private record Found(Row row, StoredVisit stored) {
        static Found of(Row row) {
            return new Found(row, StoredVisit.fromBytes(row.value()));
        }
    }

    private final RowStore rows;
    private final Catalogues catalogues;
    private final AssetReader assets;
    private final Ledger ledger;
    private final ServiceClock clock;
    private final Duration retention;

    public VisitLists(
            RowStore rows,
            Catalogues catalogues,
            AssetReader assets,
            Ledger ledger,
            ServiceClock clock,
            Duration retention) {
        this.rows = rows;
        this.catalogues = catalogues;
        this.assets = assets;
        this.ledger = ledger;
        this.clock = clock;
        this.retention = retention;
    }

    /** By arrival. */
    public Page<Listed> page(Visibility visibility, Visits.Filter filter, Paging paging) {
        String owner = visibility.owner();
        VisitSelection selection = VisitSelection.of(visibility, filter, catalogues, ledger.history());
        Predicate<Found> isShown = found -> isShown(found, selection);
        Page<Found> page = RowScan.page(
                        rows,
                        selection.ranges(),
                        paging,
                        read -> read.stream()
                                .filter(row -> !Visits.isRemovedForConsumer(row))
                                .map(Found::of)
                                .filter(found ->
                                        isShown.test(found) && !selection.isSecondCopy(found.row, found.stored))
                                .map(Found::row)
                                .toList())
                .map(Found::of);
        Map<String, Present> present = presentOf(owner, page.items());
        // A visit that ends while it is read can be met both open and closed. It has one position, and is listed once.
        Map<String, Listed> listed = new LinkedHashMap<>();
        for (Found found : page.items()) {
            var key = new AssetKey(owner, found.stored.assetId());
            String position = VisitKeys.positionAfter(RowScan.position(found.row));
            viewOf(key, found, present.get(key.asset()), isShown)
                    .ifPresent(view -> listed.put(position, new Listed(position, view, found.stored.toldAssetName())));
        }
        String next = page.next();
        if (next != null && listed.containsKey(VisitKeys.positionAfter(next))) {
            next = VisitKeys.positionAfter(next);
        }
        return new Page<>(List.copyOf(listed.values()), next);
    }

    private Optional<VisitView> viewOf(AssetKey key, Found found, @Nullable Present now, Predicate<Found> isShown) {
        Visit visit = found.stored.visit();
        String fenceName = found.stored.fenceName();
        if (!visit.isOpen()) {
            return Optional.of(VisitView.of(key, visit, fenceName, visit.lastPingMillis()));
        }
        if (now == null) {
            return Optional.empty();
        }
        if (now.openVisits.contains(visit)) {
            return Optional.of(VisitView.of(key, visit, fenceName, now.lastPingMillis));
        }
        // Read first, so that an end which is recorded meanwhile is not taken for missing.
        Receipt receipt = ledger.receipts().of(key);
        List<Row> ends = rows.getAll(VisitKeys.ofAnyEnd(key, visit));
        if (!ends.isEmpty()) {
            return ends.stream()
                    .map(Found::of)
                    .filter(isShown)
                    .findFirst()
                    .flatMap(end -> viewOf(key, end, now, isShown));
        }
        boolean isEndOnItsWay = receipt.gaps().isEmpty() && !receipt.has(now.outboxStampMillis);
        boolean mayEndBeEvicted = visit.arrivalMillis() <= clock.nowMillis() - retention.toMillis();
        if (mayEndBeEvicted || now.isBeingErased || isErased(key, found.row)) {
            return Optional.empty();
        }
        // An end that was set aside may stay away for days, in which the asset's later pings must run up no bill.
        long untilMillis = isEndOnItsWay ? Math.min(now.lastPingMillis, now.outboxStampMillis) : 0;
        return Optional.of(VisitView.of(key, visit, fenceName, Math.max(visit.arrivalMillis(), untilMillis)));
    }

    private boolean isErased(AssetKey key, Row row) {
        Erasures.Done done = ledger.erasures().of(List.of(key)).get(key);
        return done != null && row.version() <= done.erasure().assetVersion();
    }

    /** Passes on every visit by arrival. Stops and returns false once there are more than {@code maxVisits}. */
    public boolean forEach(Visibility visibility, Visits.Filter filter, int maxVisits, Consumer<Listed> action) {
        int count = 0;
        String after = null;
        do {
            Page<Listed> page = page(visibility, filter, new Paging(Limits.PAGE_ITEMS, after));
            count += page.items().size();
            if (count > maxVisits) {
                return false;
            }
            page.items().forEach(action);
            after = page.next();
        } while (after != null);
        return true;
    }

    private boolean isShown(Found found, VisitSelection selection) {
        return found.row.evictAtMillis() - found.stored.unlistedMillis() > clock.nowMillis()
                && !found.stored.isRemoved()
                && selection.selects(found.stored);
    }

    private Map<String, Present> presentOf(String owner, List<Found> visits) {
        List<AssetKey> keys = visits.stream()
                .map(Found::stored)
                .filter(stored -> stored.visit().isOpen())
                .map(stored -> new AssetKey(owner, stored.assetId()))
                .distinct()
                .toList();
        Map<String, Present> present = new HashMap<>();
        for (int from = 0; from < keys.size(); from += ASSETS_AT_ONCE) {
            assets.readAll(keys.subList(from, Math.min(from + ASSETS_AT_ONCE, keys.size())))
                    .forEach((key, asset) -> present.put(
                            key.asset(),
                            new Present(
                                    Set.copyOf(asset.toldState().openVisits()),
                                    asset.state().latestTimeMillis(),
                                    asset.outboxStampMillis(),
                                    asset.erasing() != null && asset.erasing().history() != null)));
        }
        return present;
    }
}
