package dev.fenceline.service.catalogue;

import static java.util.Objects.requireNonNull;

import dev.fenceline.service.port.RowRange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The former revisions that a catalogue holds in memory: those that were replaced lately, and one older day's. Nothing
 * is read until an asset's track asks for it.
 */
final class RevisionCache {
    static final long DAY = 24 * Stamps.PER_HOUR;

    private static final long MAX_RECENT_BYTES = 12L << 20;
    private static final int MAX_MENDS = 10_000;

    private final RevisionArchive archive;
    private final Function<String, @Nullable FenceEntry> present;

    /** All that were replaced after one stamp, and by another. */
    private FormerRevisions recent = new FormerRevisions();

    private long recentAfterStamp;
    private long recentUntilStamp;

    private FormerRevisions mended = new FormerRevisions();
    private long mendedAfterStamp;
    private long mendedUntilStamp;

    private final List<Mend> mends = new ArrayList<>();
    private long mendsAfterStamp;
    private long mendsUntilStamp;

    private FormerRevisions olderDay = new FormerRevisions();
    private long olderDayNumber = -1;

    RevisionCache(RevisionArchive archive, Function<String, @Nullable FenceEntry> present) {
        this.archive = archive;
        this.present = present;
    }

    long memoryBytes() {
        return recent.memoryBytes() + mended.memoryBytes() + olderDay.memoryBytes();
    }

    /** All revisions that were replaced after a stamp, or null if they are too many to hold. */
    @Nullable
    FormerRevisions replacedAfter(long stamp, long headStamp) {
        if (recentUntilStamp < headStamp - 2 * DAY) {
            recent = new FormerRevisions();
            recentAfterStamp = headStamp;
        } else if (recentUntilStamp < headStamp) {
            archive.forEach(archive.keys().replacedWithin(recentUntilStamp, headStamp, false), into(recent));
            trimRecent(headStamp);
        }
        recentUntilStamp = headStamp;
        // What live pings need is held whatever its size.
        boolean isLate = stamp > headStamp - Stamps.PER_HOUR;
        boolean mayReadOn = true;
        while (stamp < recentAfterStamp && mayReadOn && (isLate || recent.memoryBytes() < MAX_RECENT_BYTES)) {
            recentAfterStamp =
                    archive
                            .readPage(archive.keys().replacedWithin(stamp, recentAfterStamp, true), into(recent))
                            .stream()
                            .mapToLong(left -> Stamps.ofSortKey(requireNonNull(left.before())))
                            .reduce(stamp, Math::max);
            mayReadOn = stamp > headStamp - 2 * DAY;
        }
        return stamp >= recentAfterStamp ? recent : null;
    }

    /** Those that were in force on a day, counted in stamps, but for those that name a few assets. */
    FormerRevisions sharedOn(long dayNumber) {
        if (dayNumber != olderDayNumber) {
            olderDay =
                    inForceOn(dayNumber, archive.keys().inForceWithin(dayNumber * DAY, (dayNumber + 1) * DAY, false));
            olderDayNumber = dayNumber;
        }
        return olderDay;
    }

    /** Call when the catalogue has changed, since a revision of that day may have been replaced. */
    void forgetOlderDay() {
        olderDay = new FormerRevisions();
        olderDayNumber = -1;
    }

    FormerRevisions namingOn(long dayNumber, String assetId) {
        return inForceOn(
                dayNumber,
                List.of(ArchiveKeys.range(archive.keys().byAsset(assetId), dayNumber * DAY, Long.MAX_VALUE, false)));
    }

    /** Those that changed the past, or that such a one replaced, and that lasted beyond a stamp. */
    FormerRevisions mendedAfter(long stamp, long headStamp) {
        if (mendedUntilStamp < stamp || (mendedUntilStamp < headStamp && mended.memoryBytes() > MAX_RECENT_BYTES)) {
            mended = new FormerRevisions();
            mendedAfterStamp = stamp;
            mendedUntilStamp = stamp;
        }
        String partition = archive.keys().mended();
        List<RowRange> unread = new ArrayList<>();
        if (stamp < mendedAfterStamp) {
            unread.add(ArchiveKeys.range(partition, stamp, mendedAfterStamp, false));
        }
        if (mendedUntilStamp < headStamp) {
            unread.add(ArchiveKeys.range(partition, mendedUntilStamp, headStamp, false));
        }
        archive.forEach(unread, into(mended));
        mendedAfterStamp = Math.min(mendedAfterStamp, stamp);
        mendedUntilStamp = Math.max(mendedUntilStamp, headStamp);
        return mended;
    }

    /** Those that were saved after a stamp, oldest first. */
    Stream<Mend> mendsAfter(long stamp, long lastMendStamp) {
        if (mendsUntilStamp < stamp || mends.size() > MAX_MENDS) {
            mends.clear();
            mendsAfterStamp = stamp;
            mendsUntilStamp = stamp;
        }
        if (stamp < mendsAfterStamp) {
            mends.addAll(0, archive.mends(stamp, mendsAfterStamp));
            mendsAfterStamp = stamp;
        }
        if (mendsUntilStamp < lastMendStamp) {
            mends.addAll(archive.mends(mendsUntilStamp, lastMendStamp));
            mendsUntilStamp = lastMendStamp;
        }
        return mends.stream().filter(mend -> mend.stamp() > stamp);
    }

    private FormerRevisions inForceOn(long dayNumber, List<RowRange> ranges) {
        var found = new FormerRevisions();
        Consumer<Former> keep = into(found);
        archive.forEach(ranges, former -> {
            if (former.revision().stamp() < (dayNumber + 1) * DAY) {
                keep.accept(former);
            }
        });
        return found;
    }

    /** Keeps the later half, and at least the last hour. */
    private void trimRecent(long headStamp) {
        if (recent.memoryBytes() > MAX_RECENT_BYTES && recentAfterStamp < headStamp - 2 * Stamps.PER_HOUR) {
            long[] untilStamps =
                    recent.all().mapToLong(Former::untilStamp).sorted().toArray();
            long afterStamp = Math.min(untilStamps[untilStamps.length / 2], headStamp - Stamps.PER_HOUR);
            var kept = new FormerRevisions();
            recent.all().filter(former -> former.untilStamp() > afterStamp).forEach(kept::add);
            recent = kept;
            recentAfterStamp = Math.max(recentAfterStamp, afterStamp);
        }
    }

    private Consumer<Former> into(FormerRevisions revisions) {
        return former -> revisions.add(Former.of(
                former.entry().withShapeOf(present.apply(former.entry().id())), former.untilStamp()));
    }
}
