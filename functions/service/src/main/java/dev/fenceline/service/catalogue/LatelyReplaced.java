package dev.fenceline.service.catalogue;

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

    private final RevisionArchive archive;
    private final Ranges ranges;
    private final UnaryOperator<Former> compacted;
    private final long maxBytes;
    private FormerRevisions held = new FormerRevisions();
    private long afterStamp;
    private long untilStamp;

    /** The memory that the edit at {@link #afterStamp} would take, if it has been left for its size. */
    private long nextBytes;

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
            readBackTowards(stamp, Long.MAX_VALUE);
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
        boolean hasRoom = held.memoryBytes() + nextBytes < allowedBytes;
        while (stamp < afterStamp && hasRoom) {
            readBackTowards(stamp, allowedBytes - held.memoryBytes());
            hasRoom = nextBytes == 0 && held.memoryBytes() < allowedBytes;
        }
        return stamp >= afterStamp ? held : null;
    }

    private void catchUp(long headStamp, long neededAfterStamp) {
        if (untilStamp < headStamp - Stamps.PER_HOUR) {
            held = new FormerRevisions();
            nextBytes = 0;
            afterStamp = headStamp;
        } else if (untilStamp < headStamp) {
            archive.forEach(ranges.within(untilStamp, headStamp, false), this::hold);
            trim(Math.min(neededAfterStamp, headStamp - Stamps.PER_HOUR));
        }
        untilStamp = headStamp;
    }

    private void readBackTowards(long stamp, long roomBytes) {
        RevisionArchive.Reached reached = archive.readBack(
                ranges.within(stamp, afterStamp, true),
                stamp,
                roomBytes / CatalogueCache.MEMORY_BYTES_PER_STORED_BYTE,
                this::hold);
        afterStamp = reached.afterStamp();
        nextBytes = reached.nextBytes() * CatalogueCache.MEMORY_BYTES_PER_STORED_BYTE;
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
            nextBytes = 0;
            afterStamp = Math.max(afterStamp, cutStamp);
        }
    }

    private void hold(Former former) {
        held.add(compacted.apply(former));
    }
}
