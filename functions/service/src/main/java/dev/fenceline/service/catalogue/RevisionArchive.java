package dev.fenceline.service.catalogue;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.state.Unpacker;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
            byte[] content = SegmentCodec.encode(entries);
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
        dropped.forEach(tombstone -> values.put(
                keys.lastNumber(tombstone.id()),
                Binary.encode(out -> out.count(tombstone.revision().number()))));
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
    Map<String, Integer> lastNumbers(List<String> fenceIds) {
        Map<RowKey, String> ids = fenceIds.stream()
                .collect(Collectors.toMap(keys::lastNumber, id -> id, (one, other) -> one, LinkedHashMap::new));
        return rows.getAll(List.copyOf(ids.keySet())).stream()
                .collect(Collectors.toMap(
                        row -> requireNonNull(ids.get(row.key())),
                        row -> Binary.decode("a revision's number", row.value(), Unpacker::smallCount)));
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
        for (List<RowRange> left = ranges; !left.isEmpty(); ) {
            left = readPage(left, PAGE_ROWS, action);
        }
    }

    /** Passes on the first revisions of each range, and returns what is left of those that have more. */
    List<RowRange> readPage(List<RowRange> ranges, int rowsPerRange, Consumer<Former> action) {
        List<List<Row>> found = rows.ranges(ranges, rowsPerRange);
        Spill.unwrapAll(found.stream().flatMap(List::stream).toList(), blobs, (row, content) -> {
            long untilStamp = Stamps.ofSortKey(row.key().sort());
            SegmentCodec.decode(content).forEach(entry -> action.accept(Former.of(entry, untilStamp)));
        });
        List<RowRange> left = new ArrayList<>();
        for (int i = 0; i < ranges.size(); i++) {
            if (found.get(i).size() == rowsPerRange) {
                left.add(ranges.get(i)
                        .resumedAt(found.get(i).get(rowsPerRange - 1).key().sort()));
            }
        }
        return left;
    }

    List<Mend> mends(long afterStamp, long untilStamp) {
        List<Mend> mends = new ArrayList<>();
        RowScan.forEach(
                rows,
                ArchiveKeys.range(keys.mends(), afterStamp, untilStamp, false),
                row -> mends.add(Mend.fromBytes(row.value())));
        return mends;
    }

    private Map<String, List<FenceEntry>> byPartition(Edit edit, List<FenceEntry> dropped) {
        Map<String, List<FenceEntry>> groups = new LinkedHashMap<>();
        BiConsumer<String, FenceEntry> file = (partition, entry) ->
                groups.computeIfAbsent(partition, unused -> new ArrayList<>()).add(entry);
        for (Edit.Change change : edit.changes()) {
            FenceEntry before = change.before();
            if (before != null && !before.isDeleted()) {
                file.accept(keys.byLifetime(before, edit.stamp()), before);
                requireNonNullElse(ArchiveKeys.namedBy(before), Set.<String>of())
                        .forEach(assetId -> file.accept(keys.byAsset(assetId), before));
            }
            Revision after = change.after().entry().revision();
            if (before != null && (before.revision().mendsThePast() || after.mendsThePast())) {
                long firstStamp = Math.min(before.revision().firstStampConcerned(), after.firstStampConcerned());
                file.accept(keys.mended(edit.stamp() - firstStamp, after.mendsThePast()), before);
            }
            // An asset that has yet to meet a restore needs what that undid, or the prolonged would seem to be in
            // force.
            Stream.concat(change.prolonged().stream(), change.undone().stream())
                    .distinct()
                    .forEach(entry -> file.accept(keys.mended(edit.stamp(), true), entry));
        }
        dropped.stream()
                .filter(tombstone -> tombstone.revision().mendsThePast())
                .forEach(tombstone -> file.accept(
                        keys.mended(edit.stamp() - tombstone.revision().firstStampConcerned(), true), tombstone));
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
