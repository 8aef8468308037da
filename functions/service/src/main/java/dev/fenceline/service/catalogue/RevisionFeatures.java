package dev.fenceline.service.catalogue;

import dev.fenceline.service.port.ServiceClock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the Features of revisions whose entries are at hand. */
public final class RevisionFeatures {
    /** @param isCurrent whether the fence has the same shape and rules now */
    public record Read(StoredFence revision, boolean isCurrent) {}

    private final Catalogues catalogues;
    private final ServiceClock clock;

    public RevisionFeatures(Catalogues catalogues, ServiceClock clock) {
        this.catalogues = catalogues;
        this.clock = clock;
    }

    /** In no order, and without those that are no longer kept. */
    public List<Read> of(String owner, List<FenceEntry> revisions) {
        return catalogues.withStore(owner, store -> {
            Map<String, Slot> latest = catalogues.read(owner, catalogue -> slotsOf(catalogue, revisions));
            List<Read> found = new ArrayList<>();
            List<Slot> unreplaced = new ArrayList<>();
            for (FenceEntry revision : revisions) {
                Slot slot = latest.get(revision.id());
                long stamp = revision.revision().stamp();
                if (slot != null && slot.entry().revision().stamp() == stamp) {
                    unreplaced.add(slot);
                } else {
                    boolean isCurrent = slot != null && revision.judgesLike(slot.entry());
                    store.archive()
                            .of(revision.id(), stamp, clock.nowMillis())
                            .findFirst()
                            .filter(former -> former.entry().revision().stamp() == stamp)
                            .ifPresent(former -> found.add(new Read(former, isCurrent)));
                }
            }
            store.withFeatures(unreplaced).forEach(fence -> found.add(new Read(fence, true)));
            return found;
        });
    }

    private static Map<String, Slot> slotsOf(Catalogue catalogue, List<FenceEntry> revisions) {
        Map<String, Slot> slots = new HashMap<>();
        revisions.forEach(revision -> slots.computeIfAbsent(revision.id(), catalogue.contents()::slot));
        return slots;
    }
}
