package dev.fenceline.service.pipeline.sweep;

import dev.fenceline.engine.FenceRules;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.visits.Occupancy;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the assets that can have a timer of a fence. */
public final class FenceAssets {
    private final Catalogues catalogues;
    private final RowStore rows;

    public FenceAssets(Catalogues catalogues, RowStore rows) {
        this.catalogues = catalogues;
        this.rows = rows;
    }

    /** Those that the fence expects a visit of. None if it is gone or inactive. */
    List<String> expected(OwnerShare share, String fenceId) {
        share.countRequest();
        return catalogues.read(share.owner(), catalogue -> {
            if (!catalogue.has(fenceId) || !catalogue.isActive(fenceId)) {
                return List.of();
            }
            FenceRules rules = catalogue.fence(fenceId).rules();
            return rules.expectVisit() ? listed(rules) : List.of();
        });
    }

    static List<String> listed(FenceRules rules) {
        Set<String> assets = rules.assets();
        return assets == null ? List.of() : assets.stream().sorted().toList();
    }

    Page<String> occupants(OwnerShare share, String fenceId, @Nullable String afterAsset) {
        share.countRequest();
        return Occupancy.assetIds(rows, share.owner(), fenceId, new Paging(Limits.PAGE_ITEMS, afterAsset));
    }
}
