package dev.fenceline.service.catalogue;

import static java.util.Objects.requireNonNull;

import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.port.RowRange;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The end of a part of the archive, held in memory: all that was replaced after some stamp, within a bound of bytes. */
final class LatelyReplaced {
    /** Finds the rows of the revisions that were replaced after one stamp, and by another. */
    @FunctionalInterface
    interface Ranges {
        List<RowRange> within(long afterStamp, long untilStamp, boolean newestFirst);
    }

    private static final int FIRST_PAGE_ROWS = 2;
    private static final int MAX_PAGE_GROWTH = 32;

    private final RevisionArchive archive;
    private final Ranges ranges;
    private final UnaryOperator<Former> compacted;
    private final long maxBytes;
    private FormerRevisions held = new FormerRevisions();
    private long afterStamp;
    private long untilStamp;

    LatelyReplaced(RevisionArchive archive, Ranges ranges, UnaryOperator<Former> compacted, long maxBytes) {
        this.archive = archive;
        this.ranges = ranges;
        this.compacted = compacted;
        this.maxBytes = maxBytes;
    }

    long memoryBytes() {
        return held.memoryBytes();
    }

    /** At least all that were replaced after a stamp, however many they are. */
    FormerRevisions allAfter(long stamp, long headStamp) {
        catchUp(headStamp, stamp);
        while (stamp < afterStamp) {
            readBackTowards(stamp, Limits.PAGE_ITEMS);
        }
        return held;
    }

    /** The same, or null if they are too many to hold. What live pings need is held whatever its size. */
    @Nullable
    FormerRevisions after(long stamp, long headStamp) {
        if (stamp > headStamp - Stamps.PER_HOUR) {
            return allAfter(stamp, headStamp);
        }
        catchUp(headStamp, headStamp);
        // So far back, it is worth reading on only for an owner who seldom edits.
        long allowedBytes = stamp > headStamp - 2 * RevisionCache.DAY ? maxBytes : maxBytes / 4;
        // A row holds all that one edit replaced, so each page's size is judged from the one before.
        for (long rows = FIRST_PAGE_ROWS; stamp < afterStamp && held.memoryBytes() < allowedBytes; ) {
            long bytesBefore = held.memoryBytes();
            readBackTowards(stamp, (int) rows);
            long fitting = rows * (allowedBytes - held.memoryBytes()) / Math.max(1, held.memoryBytes() - bytesBefore);
            rows = Math.min(
                    Math.min(Limits.PAGE_ITEMS, MAX_PAGE_GROWTH * rows), Math.max(0, fitting) + FIRST_PAGE_ROWS);
        }
        return stamp >= afterStamp ? held : null;
    }

    private void catchUp(long headStamp, long neededAfterStamp) {
        if (untilStamp < headStamp - 2 * RevisionCache.DAY) {
            held = new FormerRevisions();
            afterStamp = headStamp;
        } else if (untilStamp < headStamp) {
            archive.forEach(ranges.within(untilStamp, headStamp, false), this::hold);
            trim(Math.min(neededAfterStamp, headStamp - Stamps.PER_HOUR));
        }
        untilStamp = headStamp;
    }

    private void readBackTowards(long stamp, int rowsPerRange) {
        afterStamp = archive.readPage(ranges.within(stamp, afterStamp, true), rowsPerRange, this::hold).stream()
                .mapToLong(left -> Stamps.ofSortKey(requireNonNull(left.before())))
                .reduce(stamp, Math::max);
    }

    /** Keeps the later half, and at least all after a stamp. */
    private void trim(long keptAfterStamp) {
        if (held.memoryBytes() > maxBytes && afterStamp < keptAfterStamp - Stamps.PER_HOUR) {
            long[] untilStamps =
                    held.all().mapToLong(Former::untilStamp).sorted().toArray();
            long cutStamp = Math.min(untilStamps[untilStamps.length / 2], keptAfterStamp);
            var kept = new FormerRevisions();
            held.all().filter(former -> former.untilStamp() > cutStamp).forEach(kept::add);
            held = kept;
            afterStamp = Math.max(afterStamp, cutStamp);
        }
    }

    private void hold(Former former) {
        held.add(compacted.apply(former));
    }
}
