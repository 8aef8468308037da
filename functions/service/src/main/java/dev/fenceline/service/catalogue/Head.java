package dev.fenceline.service.catalogue;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.formats.value.Json;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.port.Row;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The row that publishes a catalogue. Its version is the catalogue's.
 *
 * @param stamps those of the latest edits, oldest first, and never empty
 * @param lastMendStamp that of the last edit that changed the past, or 0
 * @param lastEffectiveFromMillis no revision is backdated to a later time
 * @param hasDroppedTombstones whether an id may have revisions though no segment has an entry for it
 */
record Head(
        long version,
        List<Segment> segments,
        List<Long> stamps,
        long lastMendStamp,
        long lastEffectiveFromMillis,
        boolean hasDroppedTombstones) {
    static final Head EMPTY = new Head(0, List.of(), List.of(Stamps.UPGRADE), 0, Long.MIN_VALUE, false);

    private static final int KEPT_STAMPS = 32;

    /** Format versions 1 and 2 had only the segments. */
    record Stored(List<Segment> segments, @Nullable Edits edits) {}

    record Edits(List<Long> stamps, long lastMendStamp, long lastEffectiveFromMillis, boolean hasDroppedTombstones) {}

    static Head of(Row row) {
        Stored stored = StoredJson.read(row.value(), Stored.class);
        Edits edits = requireNonNullElse(stored.edits, EMPTY.edits());
        return new Head(
                row.version(),
                stored.segments,
                edits.stamps,
                edits.lastMendStamp,
                edits.lastEffectiveFromMillis,
                edits.hasDroppedTombstones);
    }

    byte[] toBytes() {
        return Json.bytes(new Stored(segments, edits()));
    }

    long stamp() {
        return stamps.get(stamps.size() - 1);
    }

    /** The next version, with no change. */
    Head advanced() {
        return new Head(version + 1, segments, stamps, lastMendStamp, lastEffectiveFromMillis, hasDroppedTombstones);
    }

    Head after(Edit edit, List<Segment> newSegments, boolean dropsTombstones) {
        List<Revision> revisions = edit.changes().stream()
                .map(change -> change.after().entry().revision())
                .toList();
        return new Head(
                edit.version(),
                newSegments,
                Stream.concat(
                                stamps.stream().skip(Math.max(0, stamps.size() + 1 - KEPT_STAMPS)),
                                Stream.of(edit.stamp()))
                        .toList(),
                revisions.stream().anyMatch(Revision::mendsThePast) ? edit.stamp() : lastMendStamp,
                revisions.stream()
                        .filter(Revision::isBackdated)
                        .mapToLong(Revision::effectiveFromMillis)
                        .reduce(lastEffectiveFromMillis, Math::max),
                hasDroppedTombstones || dropsTombstones);
    }

    private Edits edits() {
        return new Edits(stamps, lastMendStamp, lastEffectiveFromMillis, hasDroppedTombstones);
    }
}
