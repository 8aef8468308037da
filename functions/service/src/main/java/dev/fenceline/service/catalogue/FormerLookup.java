package dev.fenceline.service.catalogue;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the former revisions that bear on a point of one asset's track: in the cache, or else a day at a time in the store. */
final class FormerLookup {
    private static final int MAX_HELD_DAYS = 3;

    private final Catalogue catalogue;
    private final Head head;
    private final String assetId;
    private final long mendsUntilStamp;
    private final long unjudgedMendsAfterStamp;
    private @Nullable Map<Long, List<FormerRevisions>> olderDays;
    private int olderDaysRead;
    private final Map<RevisionCache.Days, List<FormerRevisions>> olderMended = new HashMap<>(0);
    private int olderMendedRead;
    private final Map<String, FormerRevisions> wholeLists = new HashMap<>(0);

    /** The stamps are those of {@link FencesOverTime}. */
    FormerLookup(Catalogue catalogue, String assetId, long mendsUntilStamp, long unjudgedMendsAfterStamp) {
        this.catalogue = catalogue;
        this.head = catalogue.head();
        this.assetId = assetId;
        this.mendsUntilStamp = mendsUntilStamp;
        this.unjudgedMendsAfterStamp = unjudgedMendsAfterStamp;
    }

    boolean hasBackdatingAfter(long timeMillis) {
        return timeMillis < head.lastEffectiveFromMillis();
    }

    int olderDaysRead() {
        return Math.max(olderDaysRead, olderMendedRead);
    }

    boolean holdsOlderDay(long stamp) {
        return olderDays != null && olderDays.containsKey(stamp / RevisionCache.DAY);
    }

    boolean holdsOlderMended(long stamp, long timeMillis) {
        return !olderMended.isEmpty() && olderMended.containsKey(daysOf(stamp, timeMillis));
    }

    boolean needsMended(long stamp, long timeMillis) {
        return hasBackdatingAfter(timeMillis)
                || Math.min(stamp, Math.min(mendsUntilStamp, unjudgedMendsAfterStamp)) < head.lastMendStamp();
    }

    List<FormerRevisions> at(long stamp, long timeMillis) {
        List<FormerRevisions> found = new ArrayList<>(3);
        if (head.version() == 0) {
            return found;
        }
        RevisionCache cache = catalogue.formerRevisions();
        if (needsMended(stamp, timeMillis)) {
            addMended(stamp, timeMillis, found);
        }
        if (stamp < head.stamp()) {
            List<FormerRevisions> day = olderDays == null ? null : olderDays.get(stamp / RevisionCache.DAY);
            FormerRevisions recent = day != null ? null : cache.replacedAfter(stamp, head.stamp());
            found.addAll(
                    recent != null ? List.of(recent) : day != null ? day : readOlderDay(stamp / RevisionCache.DAY));
        }
        return found;
    }

    /** Every kept revision of one fence, whichever assets it names. None tells when it was replaced. */
    FormerRevisions allOf(String fenceId) {
        return wholeLists.computeIfAbsent(
                fenceId, id -> catalogue.formerRevisions().allOf(id, head.stamp()));
    }

    private void addMended(long stamp, long timeMillis, List<FormerRevisions> found) {
        RevisionCache cache = catalogue.formerRevisions();
        long unjudgedStamp = Math.min(head.stamp(), unjudgedMendsAfterStamp);
        long afterStamp = firstStampBearingOn(stamp, timeMillis);
        found.add(cache.allMendedAfter(unjudgedStamp, head.stamp()));
        if (afterStamp < unjudgedStamp) {
            List<FormerRevisions> older = olderMended.isEmpty() ? null : olderMended.get(daysOf(stamp, timeMillis));
            // Unless it is null, this adds to what has just been found.
            if (older != null || cache.mendedAfter(afterStamp, head.stamp()) == null) {
                found.addAll(older != null ? older : readOlderMended(daysOf(stamp, timeMillis)));
            }
        }
    }

    private List<FormerRevisions> readOlderMended(RevisionCache.Days days) {
        if (olderMended.size() == MAX_HELD_DAYS) {
            olderMended.clear();
        }
        RevisionCache cache = catalogue.formerRevisions();
        olderMended.put(days, List.of(cache.mendedOn(days), cache.namingFrom(days.first(), assetId)));
        olderMendedRead++;
        return requireNonNull(olderMended.get(days));
    }

    private long firstStampBearingOn(long stamp, long timeMillis) {
        long followedStamp = Math.min(stamp, mendsUntilStamp);
        return hasBackdatingAfter(timeMillis) ? Math.min(followedStamp, Stamps.firstIn(timeMillis)) : followedStamp;
    }

    RevisionCache.Days daysOf(long stamp, long timeMillis) {
        long seenStamp = Math.min(stamp, head.stamp());
        long timeStamp = Stamps.firstIn(Math.min(timeMillis, head.lastEffectiveFromMillis()));
        return new RevisionCache.Days(
                firstStampBearingOn(seenStamp, timeMillis) / RevisionCache.DAY,
                Math.min(seenStamp, mendsUntilStamp) / RevisionCache.DAY,
                Math.max(seenStamp, timeStamp) / RevisionCache.DAY);
    }

    private List<FormerRevisions> readOlderDay(long dayNumber) {
        if (olderDays == null || olderDays.size() == MAX_HELD_DAYS) {
            olderDays = new HashMap<>();
        }
        RevisionCache cache = catalogue.formerRevisions();
        List<FormerRevisions> day = List.of(cache.sharedOn(dayNumber), cache.namingOn(dayNumber, assetId));
        olderDays.put(dayNumber, day);
        olderDaysRead++;
        return day;
    }
}
