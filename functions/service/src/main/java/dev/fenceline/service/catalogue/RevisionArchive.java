package dev.fenceline.service.catalogue;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.stores.RowCursor;
import dev.fenceline.service.stores.RowScan;
import dev.fenceline.service.stores.SortKeys;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One owner's revisions that have left the catalogue. An edit stores those that it replaces before it is published. They
 * existed whether or not it ever is, so what a lost edit leaves behind is still true.
 */
final class RevisionArchive {
    private static final int PAGE_ROWS = Limits.PAGE_ITEMS;
    private static final int FIRST_PAGE_ROWS = 8;

    /**
     * How far back a read has got.
     *
     * @param afterStamp all that was replaced after it has been passed on
     * @param nextBytes the size of the edit that did not fit, or 0
     */
    record Reached(long afterStamp, long nextBytes) {}

    private final RowStore rows;
    private final BlobStore blobs;
    private final ArchiveKeys keys;

    RevisionArchive(RowStore rows, BlobStore blobs, String owner) {
        this.rows = rows;
        this.blobs = blobs;
        keys = new ArchiveKeys(owner);
    }

    ArchiveKeys keys() {
        return keys;
    }

    /**
     * @param replaced with their Features
     * @param dropped tombstones that leave the catalogue
     * @param beforeBlob runs before a blob is written, to see to its collection
     */
    void store(
            Edit edit, List<StoredFence> replaced, List<FenceEntry> dropped, long evictAtMillis, Runnable beforeBlob) {
        var spill = new Spill(Ids.random(blobPrefix() + SortKeys.of(evictAtMillis) + "-"));
        Map<RowKey, byte[]> values = new LinkedHashMap<>();
        byPartition(edit, dropped).forEach((partition, entries) -> {
            byte[] content = SegmentCodec.encode(List.copyOf(entries));
            values.put(key(partition, edit.stamp(), content), spill.wrap(content));
        });
        Stream.concat(replaced.stream(), dropped.stream().map(tombstone -> new StoredFence(tombstone, new byte[0])))
                .forEach(fence -> values.put(
                        new RowKey(
                                Table.CATALOGUES,
                                keys.byFence(fence.entry().id()),
                                Stamps.sortKey(fence.entry().revision().stamp())),
                        spill.wrap(Binary.encode(out -> {
                            out.block(SegmentCodec.encode(List.of(fence.entry())));
                            out.block(fence.feature());
                        }))));
        dropped.forEach(
                tombstone -> values.put(keys.lastDeletion(tombstone.id()), Binary.encode(tombstone.revision()::write)));
        Mend.of(edit).map(Mend::toBytes).ifPresent(mend -> values.put(key(keys.mends(), edit.stamp(), mend), mend));
        if (!spill.isEmpty()) {
            beforeBlob.run();
            spill.writeTo(blobs);
        }
        rows.writeAll(values.entrySet().stream()
                .map(each ->
                        RowWrite.putUnlessNewer(new Row(each.getKey(), edit.version(), each.getValue(), evictAtMillis)))
                .toList());
    }

    /** Deletes the blobs whose rows' time is up. */
    void collectBlobs(long nowMillis) {
        blobs.list(blobPrefix()).stream()
                .filter(name -> name.compareTo(blobPrefix() + SortKeys.past(nowMillis)) < 0)
                .forEach(blobs::delete);
    }

    /** For the ids that had revisions before their tombstones were dropped. */
    Map<String, Revision> lastDeletions(List<String> fenceIds) {
        Map<RowKey, String> ids = fenceIds.stream()
                .collect(Collectors.toMap(keys::lastDeletion, id -> id, (one, other) -> one, LinkedHashMap::new));
        return rows.getAll(List.copyOf(ids.keySet())).stream()
                .collect(Collectors.toMap(
                        row -> requireNonNull(ids.get(row.key())),
                        row -> Binary.decode("a deletion", row.value(), Revision::read)));
    }

    /** A fence's revisions up to a stamp, newest first. They are read as the stream is taken. */
    Stream<StoredFence> of(String fenceId, long untilStamp, long nowMillis) {
        var range = new RowRange(Table.CATALOGUES, keys.byFence(fenceId), null, Stamps.past(untilStamp), true);
        return RowCursor.stream(rows, range, FIRST_PAGE_ROWS)
                .filter(row -> row.evictAtMillis() > nowMillis)
                .map(row -> Spill.unwrap(row, blobs))
                .filter(Optional::isPresent)
                .map(content -> Binary.decode(
                        "a former revision",
                        content.orElseThrow(),
                        in -> new StoredFence(SegmentCodec.decode(in.block()).get(0), in.block())));
    }

    /** Passes on all revisions of some ranges of {@link ArchiveKeys}. */
    void forEach(List<RowRange> ranges, Consumer<Former> action) {
        RowScan.forEachPage(rows, ranges, PAGE_ROWS, found -> unpack(found, action));
    }

    /**
     * Passes on what the last edits in some ranges replaced: whole edits, of one page, as far as they fit.
     *
     * @param newestFirst all start after {@code afterStamp}
     * @param maxBytes of their stored forms
     */
    Reached readBack(List<RowRange> newestFirst, long afterStamp, long maxBytes, Consumer<Former> action) {
        List<List<Row>> found = rows.ranges(newestFirst, PAGE_ROWS);
        long wholeAfterStamp = found.stream()
                .filter(page -> page.size() == PAGE_ROWS)
                .mapToLong(page -> stampOf(page.get(PAGE_ROWS - 1)))
                .reduce(afterStamp, Math::max);
        NavigableMap<Long, List<Row>> byEdit = found.stream()
                .flatMap(List::stream)
                .filter(row -> stampOf(row) > wholeAfterStamp)
                .collect(Collectors.groupingBy(RevisionArchive::stampOf, TreeMap::new, Collectors.toList()));
        var reached = new Reached(wholeAfterStamp, 0);
        List<Row> taken = new ArrayList<>();
        long leftBytes = maxBytes;
        for (Map.Entry<Long, List<Row>> edit : byEdit.descendingMap().entrySet()) {
            long bytes = edit.getValue().stream().mapToLong(Spill::contentBytes).sum();
            if (bytes > leftBytes) {
                reached = new Reached(edit.getKey(), bytes);
                break;
            }
            taken.addAll(edit.getValue());
            leftBytes -= bytes;
        }
        unpack(taken, action);
        return reached;
    }

    List<Mend> mends(long afterStamp, long untilStamp) {
        List<Mend> mends = new ArrayList<>();
        RowScan.forEach(
                rows,
                ArchiveKeys.range(keys.mends(), afterStamp, untilStamp, false),
                row -> mends.add(Mend.fromBytes(row.value())));
        return mends;
    }

    private void unpack(List<Row> found, Consumer<Former> action) {
        Spill.unwrapAll(
                found,
                blobs,
                (row, content) ->
                        SegmentCodec.decode(content).forEach(entry -> action.accept(Former.of(entry, stampOf(row)))));
    }

    private static long stampOf(Row row) {
        return Stamps.ofSortKey(row.key().sort());
    }

    private Map<String, Set<FenceEntry>> byPartition(Edit edit, List<FenceEntry> dropped) {
        Map<String, Set<FenceEntry>> groups = new LinkedHashMap<>();
        BiConsumer<FenceEntry, Stream<String>> file = (entry, partitions) ->
                partitions.forEach(partition -> groups.computeIfAbsent(partition, unused -> new LinkedHashSet<>())
                        .add(entry));
        for (Edit.Change change : edit.changes()) {
            FenceEntry before = change.before();
            if (before != null && !before.isDeleted()) {
                file.accept(before, Stream.of(keys.byLifetime(before, edit.stamp())));
                file.accept(
                        before,
                        requireNonNullElse(ArchiveKeys.namedBy(before.rules()), Set.<String>of()).stream()
                                .map(keys::byAsset));
            }
            Revision after = change.after().entry().revision();
            if (before != null && (before.revision().mendsThePast() || after.wasMended())) {
                long firstStamp = Math.min(before.revision().firstStampConcerned(), after.firstStampConcerned());
                file.accept(before, keys.mended(before, edit.stamp() - firstStamp, after.wasMended()));
            }
            // An asset that has yet to meet a restore needs what that undid, or the prolonged would seem to be in
            // force.
            Stream.concat(change.prolonged().stream(), change.undone().stream())
                    .forEach(entry -> file.accept(entry, keys.mended(entry, edit.stamp(), true)));
        }
        for (FenceEntry tombstone : dropped) {
            if (tombstone.revision().wasMended()) {
                long lifetime = edit.stamp() - tombstone.revision().firstStampConcerned();
                file.accept(tombstone, keys.mended(tombstone, lifetime, true));
            }
        }
        return groups;
    }

    /** Two edits that race can have one stamp. */
    private static RowKey key(String partition, long stamp, byte[] content) {
        return new RowKey(
                Table.CATALOGUES,
                partition,
                Stamps.sortKey(stamp) + HexFormat.of().formatHex(Ids.sha256(content), 0, 8));
    }

    private String blobPrefix() {
        return "fences/" + Ids.derive(keys.owner()) + "-former/";
    }
}
