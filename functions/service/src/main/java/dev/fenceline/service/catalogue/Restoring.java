package dev.fenceline.service.catalogue;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out what a restore does to one fence. */
final class Restoring {
    /**
     * @param survivor the last revision that stays in force, or null if none does
     * @param undone the revisions that become void, or stop being so; never empty
     * @param prolonged the revisions that hold from then on
     */
    record Plan(
            String fenceId,
            long toMillis,
            @Nullable StoredFence survivor,
            List<FenceEntry> undone,
            List<FenceEntry> prolonged) {}

    private Restoring() {}

    /**
     * Empty if the restore would change nothing, as when it has been done before.
     *
     * @param revisions newest first; read only as far as is needed
     */
    static Optional<Plan> plan(String fenceId, Iterator<StoredFence> revisions, long toMillis) {
        var before = new Voiding();
        var after = new Voiding(toMillis);
        StoredFence survivor = null;
        List<FenceEntry> undone = new ArrayList<>();
        List<FenceEntry> prolonged = new ArrayList<>();
        while (revisions.hasNext()) {
            StoredFence revision = revisions.next();
            FenceEntry entry = revision.entry();
            boolean wasVoid = before.isVoid(entry);
            boolean isVoid = after.isVoid(entry);
            if (wasVoid != isVoid) {
                undone.add(entry);
            }
            if (!isVoid) {
                survivor = survivor == null ? revision : survivor;
                prolonged.add(entry);
                if (!wasVoid && before.endsAt(entry) && after.endsAt(entry)) {
                    break;
                }
            }
        }
        boolean changesAny = undone.stream().anyMatch(entry -> entry.revision().kind() != Revision.Kind.RESTORE);
        return changesAny ? Optional.of(new Plan(fenceId, toMillis, survivor, undone, prolonged)) : Optional.empty();
    }
}
