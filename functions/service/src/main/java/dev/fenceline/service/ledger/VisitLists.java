package dev.fenceline.service.ledger;

import dev.fenceline.engine.Visit;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.codec.StoredVisit;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowScan;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.ServiceClock;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lists the stored visits. An open one takes its latest ping from its asset, and stays open until its end is recorded. */
public final class VisitLists {
    private static final int ASSETS_AT_ONCE = 100;

    /** A visit, and where it stands in the list. */
    public record Listed(String position, VisitView view) {}

    /** What an asset's state says of its open visits. */
    private record Present(Set<Visit> openVisits, long lastPingMillis, boolean isBeingErased) {}

    private final RowStore rows;
    private final AssetReader assets;
    private final ServiceClock clock;
    private final Duration retention;

    public VisitLists(RowStore rows, AssetReader assets, ServiceClock clock, Duration retention) {
        this.rows = rows;
        this.assets = assets;
        this.clock = clock;
        this.retention = retention;
    }

    /** By arrival. */
    public Page<Listed> page(String owner, Visits.Filter filter, Paging paging) {
        long nowMillis = clock.nowMillis();
        Page<Row> page = RowScan.page(
                rows,
                VisitKeys.ranges(owner, filter, VisitKeys.Length.ALL),
                paging,
                found -> found.stream()
                        .filter(row -> row.evictAtMillis() > nowMillis && isShown(row, filter))
                        .toList());
        Map<String, Present> present = presentOf(owner, page.items());
        // A visit that ends while it is read can be met both open and closed. It has one position, and is listed once.
        Map<String, Listed> listed = new LinkedHashMap<>();
        for (Row row : page.items()) {
            StoredVisit stored = StoredVisit.fromBytes(row.value());
            var key = new AssetKey(owner, stored.assetId());
            String position = VisitKeys.positionAfter(RowScan.position(row));
            viewOf(key, row, present.get(stored.assetId()), filter)
                    .ifPresent(view -> listed.put(position, new Listed(position, view)));
        }
        String next = page.next();
        boolean endsWithinAVisit = next != null && listed.containsKey(VisitKeys.positionAfter(next));
        return new Page<>(
                List.copyOf(listed.values()), next != null && endsWithinAVisit ? VisitKeys.positionAfter(next) : next);
    }

    private Optional<VisitView> viewOf(AssetKey key, Row found, @Nullable Present now, Visits.Filter filter) {
        StoredVisit stored = StoredVisit.fromBytes(found.value());
        Visit visit = stored.visit();
        if (!visit.isOpen()) {
            return Optional.of(VisitView.of(key, visit, stored.fenceName(), visit.lastPingMillis()));
        }
        if (now == null) {
            return Optional.empty();
        }
        VisitView open = VisitView.of(key, visit, stored.fenceName(), now.lastPingMillis);
        if (now.openVisits.contains(visit)) {
            return Optional.of(open);
        }
        List<Row> ends = rows.getAll(VisitKeys.ofAnyEnd(key, visit));
        // With no end stored, dispatch has yet to record it, unless the visit is old enough for it to have been
        // dropped.
        if (ends.isEmpty()) {
            boolean isRecent = visit.arrivalMillis() > clock.nowMillis() - retention.toMillis();
            Erasures.Done done = new Erasures(rows).of(List.of(key)).get(key);
            boolean isErased = now.isBeingErased
                    || (done != null && found.version() <= done.erasure().assetVersion());
            return isRecent && !isErased ? Optional.of(open) : Optional.empty();
        }
        return ends.stream()
                .filter(row -> row.evictAtMillis() > clock.nowMillis() && isShown(row, filter))
                .findFirst()
                .flatMap(row -> viewOf(key, row, now, filter));
    }

    /** Passes on every visit by arrival. Stops and returns false once there are more than {@code maxVisits}. */
    public boolean forEach(String owner, Visits.Filter filter, int maxVisits, Consumer<VisitView> action) {
        int count = 0;
        String after = null;
        do {
            Page<Listed> page = page(owner, filter, new Paging(Limits.PAGE_ITEMS, after));
            count += page.items().size();
            if (count > maxVisits) {
                return false;
            }
            page.items().forEach(each -> action.accept(each.view));
            after = page.next();
        } while (after != null);
        return true;
    }

    private static boolean isShown(Row row, Visits.Filter filter) {
        StoredVisit stored = StoredVisit.fromBytes(row.value());
        return !stored.isRemoved() && filter.selects(stored.visit());
    }

    private Map<String, Present> presentOf(String owner, List<Row> visits) {
        List<AssetKey> keys = visits.stream()
                .map(row -> StoredVisit.fromBytes(row.value()))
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
                                    Set.copyOf(asset.state().openVisits()),
                                    asset.state().latestTimeMillis(),
                                    asset.erasing() != null && asset.erasing().history() != null)));
        }
        return present;
    }
}
