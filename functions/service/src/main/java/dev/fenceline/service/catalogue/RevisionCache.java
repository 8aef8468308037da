package dev.fenceline.service.catalogue;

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

    static final long USUAL_BYTES = 8L << 20;

    private static final long MAX_MENDS_BYTES = 2L << 20;

    /**
     * The days, counted in stamps, that bear on a point of a track. Its time and its last edit can lie far apart.
     *
     * @param seen that of the last edit up to which it follows all
     */
    record Days(long first, long seen, long last) {
        long endStamp() {
            return (last + 1) * DAY;
        }
    }

    private final RevisionArchive archive;
    private final Function<String, @Nullable FenceEntry> present;

    private final LatelyReplaced recent;
    private final LatelyReplaced mended;

    private final List<Mend> mends = new ArrayList<>();
    private long mendsAfterStamp;
    private long mendsUntilStamp;

    private FormerRevisions olderDay = new FormerRevisions();
    private long olderDayNumber = -1;
    private FormerRevisions olderMended = new FormerRevisions();
    private @Nullable Days olderMendedDays;

    /** @param maxBytes for those that were replaced lately. The mended get half as much. */
    RevisionCache(RevisionArchive archive, Function<String, @Nullable FenceEntry> present, long maxBytes) {
        this.archive = archive;
        this.present = present;
        recent = new LatelyReplaced(archive, archive.keys()::replacedWithin, this::sharingShape, maxBytes);
        mended = new LatelyReplaced(archive, archive.keys()::mendedWithin, this::sharingShape, maxBytes / 2);
    }

    RevisionArchive archive() {
        return archive;
    }

    long memoryBytes() {
        return recent.memoryBytes() + mended.memoryBytes() + olderDay.memoryBytes() + olderMended.memoryBytes();
    }

    /** All revisions that were replaced after a stamp, or null if they are too many to hold. */
    @Nullable
    FormerRevisions replacedAfter(long stamp, long headStamp) {
        return recent.after(stamp, headStamp);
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
        olderMended = new FormerRevisions();
        olderMendedDays = null;
    }

    FormerRevisions namingOn(long dayNumber, String assetId) {
        return inForceOn(dayNumber, ofAssetFrom(dayNumber, assetId));
    }

    /** Those that changed the past, or that such a one replaced, and that lasted beyond a stamp. */
    FormerRevisions allMendedAfter(long stamp, long headStamp) {
        return mended.allAfter(stamp, headStamp);
    }

    /** The same, or null if they are too many to hold. */
    @Nullable
    FormerRevisions mendedAfter(long stamp, long headStamp) {
        return mended.after(stamp, headStamp);
    }

    /** Of all such, those that matter on some days, but for the fences that have always named a few assets. */
    FormerRevisions mendedOn(Days days) {
        if (!days.equals(olderMendedDays)) {
            var found = new FormerRevisions();
            archive.forEach(archive.keys().mendedInForceWithin(days.first * DAY, days.endStamp(), true), into(found));
            archive.forEach(archive.keys().mendedInForceWithin(days.seen * DAY, days.endStamp(), false), former -> {
                if (former.revision().firstStampConcerned() < days.endStamp()) {
                    found.add(sharingShape(former));
                }
            });
            olderMended = found;
            olderMendedDays = days;
        }
        return olderMended;
    }

    /** All that is filed under an asset from a day on, which has what {@link #mendedOn} leaves out. */
    FormerRevisions namingFrom(long dayNumber, String assetId) {
        var found = new FormerRevisions();
        archive.forEach(ofAssetFrom(dayNumber, assetId), into(found));
        return found;
    }

    /** One fence's own list, with those whose time is up, as the other partitions have them too. */
    FormerRevisions allOf(String fenceId, long headStamp) {
        var found = new FormerRevisions();
        archive.of(fenceId, headStamp, Long.MIN_VALUE)
                .forEach(each -> found.add(sharingShape(Former.of(each.entry(), Long.MAX_VALUE))));
        return found;
    }

    /** Those that were saved after a stamp, oldest first. */
    Stream<Mend> mendsAfter(long stamp, long lastMendStamp) {
        if (mendsUntilStamp < stamp || (mendsUntilStamp < lastMendStamp && mendsBytes() > MAX_MENDS_BYTES)) {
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

    private long mendsBytes() {
        return mends.stream().mapToLong(Mend::memoryBytes).sum();
    }

    private List<RowRange> ofAssetFrom(long dayNumber, String assetId) {
        return List.of(ArchiveKeys.range(archive.keys().byAsset(assetId), dayNumber * DAY - 1, Long.MAX_VALUE, false));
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

    private Consumer<Former> into(FormerRevisions revisions) {
        return former -> revisions.add(sharingShape(former));
    }

    private Former sharingShape(Former former) {
        return Former.of(former.entry().withShapeOf(present.apply(former.entry().id())), former.untilStamp());
    }
}
