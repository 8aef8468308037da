package dev.fenceline.service.share;

import dev.fenceline.service.catalogue.FenceEntry;
import java.util.List;
import java.util.Set;

/**
 * A link's fence as it was saved, up to the first time at which it stopped waiting for the asset. Backdating and restores
 * play no part, since they cannot take back what a customer has been told.
 *
 * @param revisions oldest first, and never empty
 * @param endMillis {@link #NEVER} while it still waits
 * @param remadeMillis when it was next saved after its end, or {@link #NEVER}. Visits from then on are not the link's.
 */
record Destination(List<FenceEntry> revisions, long endMillis, long remadeMillis) {
    static final long NEVER = Long.MAX_VALUE;

    /**
     * @param saved the revisions, oldest first, from one that was no deletion
     * @param formerTags those that the asset had under the first
     */
    static Destination of(
            List<FenceEntry> saved, String assetId, Set<String> formerTags, Set<String> tags, long nowMillis) {
        for (int i = 0; i < saved.size(); i++) {
            FenceEntry entry = saved.get(i);
            boolean isLatest = i == saved.size() - 1;
            boolean applies = entry.rules().appliesTo(assetId, tags)
                    || (!isLatest && entry.rules().appliesTo(assetId, formerTags));
            long replacedMillis = isLatest ? NEVER : instantOf(saved.get(i + 1));
            if (!entry.active() || !applies) {
                // A revision that is for somebody else is not shown.
                return new Destination(saved.subList(0, Math.max(1, i)), instantOf(entry), replacedMillis);
            }
            long lapsesMillis = Math.min(entry.rules().schedule().untilMillis(), entry.deleteAtMillis());
            if (lapsesMillis <= (isLatest ? nowMillis : saved.get(i + 1).updatedAtMillis())) {
                return new Destination(saved.subList(0, i + 1), lapsesMillis, replacedMillis);
            }
        }
        return new Destination(saved, NEVER, NEVER);
    }

    /** As it is for an asset that was removed at a time. */
    Destination endedBy(long removalMillis) {
        long instantMillis = wholeSecond(removalMillis);
        int kept = revisions.indexOf(at(removalMillis)) + 1;
        return new Destination(
                revisions.subList(0, kept), Math.min(endMillis, instantMillis), Math.min(remadeMillis, instantMillis));
    }

    /** Before its end. */
    boolean hasInactiveTimeAfter(long timeMillis) {
        return revisions.stream()
                .map(entry -> entry.rules().schedule())
                .anyMatch(schedule -> schedule.hours() != null || schedule.fromMillis() > timeMillis);
    }

    boolean hasEnded() {
        return endMillis != NEVER;
    }

    /** The last that had been saved by a time, or else the first. */
    FenceEntry at(long timeMillis) {
        int index = revisions.size() - 1;
        while (index > 0 && instantOf(revisions.get(index)) > timeMillis) {
            index--;
        }
        return revisions.get(index);
    }

    FenceEntry last() {
        return revisions.get(revisions.size() - 1);
    }

    static long wholeSecond(long timeMillis) {
        return timeMillis / 1000 * 1000;
    }

    private static long instantOf(FenceEntry entry) {
        return wholeSecond(entry.updatedAtMillis());
    }
}
