package dev.fenceline.service.catalogue;

import java.time.Duration;
import java.util.List;

/** A segment that has been read, and how much of it is still of use. */
final class LoadedSegment {
    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

    private final Segment segment;
    private final List<String> ids;
    private final long weightBytes;
    private final long[] deletionsInOrderMillis;
    private long liveWeightBytes;

    /** @param ids those of the entries */
    LoadedSegment(Segment segment, List<FenceEntry> entries, List<String> ids) {
        this.segment = segment;
        this.ids = ids;
        weightBytes = entries.stream().mapToLong(FenceEntry::weightBytes).sum();
        deletionsInOrderMillis = entries.stream()
                .filter(FenceEntry::isDeleted)
                .mapToLong(FenceEntry::keptFromMillis)
                .sorted()
                .toArray();
    }

    Segment segment() {
        return segment;
    }

    List<String> ids() {
        return ids;
    }

    void addLiveWeight(long bytes) {
        liveWeightBytes += bytes;
    }

    boolean isSuperseded() {
        return liveWeightBytes == 0;
    }

    boolean isMostlySuperseded() {
        return 2 * liveWeightBytes < weightBytes;
    }

    /**
     * Whether half of its tombstones have outlived their use. Some must stay even so, to hide an older entry. If half
     * were that old already when it was written, it waits a day, so that it is not rewritten by every edit.
     */
    boolean hasSpentTombstones(long nowMillis, long keepMillis) {
        if (!segment.hasTombstones()) {
            return false;
        }
        long halfSpentMillis = deletionsInOrderMillis[deletionsInOrderMillis.length / 2] + keepMillis;
        boolean wereKept = halfSpentMillis < segment.writtenAtMillis();
        return nowMillis > (wereKept ? segment.writtenAtMillis() + DAY_MILLIS : halfSpentMillis);
    }
}
