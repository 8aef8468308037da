package dev.fenceline.service.ledger;

import static java.util.Objects.requireNonNull;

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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Lists the stored visits. An open one is shown if its asset confirms it, and takes its latest ping from there. */
public final class VisitLists {
    private static final int ASSETS_AT_ONCE = 100;

    /** A visit, and where it stands in the list. */
    public record Listed(String position, VisitView view) {}

    /** What an asset's state says of its open visits. */
    private record Present(Set<Visit> openVisits, long lastPingMillis) {}

    private final RowStore rows;
    private final AssetReader assets;
    private final ServiceClock clock;

    public VisitLists(RowStore rows, AssetReader assets, ServiceClock clock) {
        this.rows = rows;
        this.assets = assets;
        this.clock = clock;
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
        List<Listed> listed = new ArrayList<>();
        for (Row row : page.items()) {
            StoredVisit stored = StoredVisit.fromBytes(row.value());
            Visit visit = stored.visit();
            Present now = present.get(stored.assetId());
            if (!visit.isOpen() || (now != null && now.openVisits.contains(visit))) {
                long lastPingMillis = visit.isOpen() ? requireNonNull(now).lastPingMillis : visit.lastPingMillis();
                listed.add(new Listed(
                        RowScan.position(row),
                        VisitView.of(
                                new AssetKey(owner, stored.assetId()), visit, stored.fenceName(), lastPingMillis)));
            }
        }
        return new Page<>(listed, page.next());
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
                                    asset.state().latestTimeMillis())));
        }
        return present;
    }
}
