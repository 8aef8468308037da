package dev.fenceline.service.catalogue;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where one owner's catalogue lies: a head row, whose version is the catalogue's, and the segments that it names. */
final class CatalogueStore {
    /** Reading on through a gap of this size is quicker than a second request. */
    private static final int MAX_GAP_BYTES = 1024 * 1024;

    /** A segment was merged away after the head was read. */
    static final class SegmentGoneException extends RuntimeException {
        SegmentGoneException(Segment segment) {
            super("The fence catalogue's segment " + segment.name() + " is missing.");
        }
    }

    private final RowStore rows;
    private final BlobStore blobs;
    private final String owner;
    private final RowKey headKey;

    CatalogueStore(RowStore rows, BlobStore blobs, String owner) {
        this.rows = rows;
        this.blobs = blobs;
        this.owner = owner;
        this.headKey = new RowKey(Table.CATALOGUES, owner, "head");
    }

    RevisionArchive archive() {
        return new RevisionArchive(rows, blobs, owner);
    }

    Head readHead() {
        return headOf(rows.get(headKey));
    }

    /** Empty if it still has this version. Each batch asks, and is then spared the parsing. */
    Optional<Head> readHeadUnless(long knownVersion) {
        Optional<Row> row = rows.get(headKey);
        return row.map(Row::version).orElse(0L) == knownVersion ? Optional.empty() : Optional.of(headOf(row));
    }

    private static Head headOf(Optional<Row> found) {
        return found.map(Head::of).orElse(Head.EMPTY);
    }

    /** Returns false if the version is taken, which a write that is retried after it succeeded also finds. */
    boolean advanceHead(Head head) {
        return rows.write(RowWrite.advance(new Row(headKey, head.version(), head.toBytes(), Row.KEEP)));
    }

    Segment write(List<StoredFence> fences, long nowMillis) {
        List<StoredFence> sorted = fences.stream()
                .sorted(Comparator.comparing(fence -> fence.entry().id()))
                .toList();
        List<FenceEntry> entries = sorted.stream().map(StoredFence::entry).toList();
        byte[] index = SegmentCodec.encode(entries);
        int featureBytes = entries.stream().mapToInt(FenceEntry::featureBytes).sum();
        ByteBuffer blob = ByteBuffer.allocate(index.length + featureBytes).put(index);
        sorted.forEach(fence -> blob.put(fence.feature()));
        String name = Ids.random(namePrefix());
        blobs.put(name, blob.array());
        return new Segment(
                name, index.length, blob.capacity(), nowMillis, entries.stream().anyMatch(FenceEntry::isDeleted));
    }

    List<FenceEntry> readEntries(Segment segment) {
        List<FenceEntry> entries = SegmentCodec.decode(read(segment, 0, segment.indexBytes()));
        Map<String, FenceEntry> mended = inactiveWithSavedConsumers(segment, entries);
        return mended.isEmpty()
                ? entries
                : entries.stream()
                        .map(entry -> mended.getOrDefault(entry.id(), entry))
                        .toList();
    }

    /** Earlier releases left an inactive fence's entry with the consumers that it had while active. */
    private Map<String, FenceEntry> inactiveWithSavedConsumers(Segment segment, List<FenceEntry> entries) {
        List<Slot> stale = new ArrayList<>();
        int offsetBytes = segment.indexBytes();
        for (FenceEntry entry : entries) {
            if (entry.revision().kind() == Revision.Kind.CONVERTED && !entry.active() && !entry.isDeleted()) {
                stale.add(new Slot(entry, segment, offsetBytes));
            }
            offsetBytes += entry.featureBytes();
        }
        Map<String, FenceEntry> mended = new HashMap<>();
        for (StoredFence fence : withFeatures(stale)) {
            List<String> consumers = StoredJson.read(fence.feature(), ObjectNode.class)
                    .at("/properties/consumers")
                    .valueStream()
                    .map(JsonNode::asText)
                    .toList();
            mended.put(fence.entry().id(), fence.entry().withConsumers(consumers));
        }
        return mended;
    }

    /** Fetches neighbouring Features with one read, and keeps the order. */
    List<StoredFence> withFeatures(List<Slot> wanted) {
        Map<Segment, Integer> firstSeen = new HashMap<>();
        wanted.forEach(slot -> firstSeen.putIfAbsent(slot.segment(), firstSeen.size()));
        List<Slot> asStored = wanted.stream()
                .sorted(Comparator.comparing((Slot slot) -> requireNonNull(firstSeen.get(slot.segment())))
                        .thenComparingInt(Slot::featureOffsetBytes)
                        .thenComparingInt(Slot::featureEndBytes))
                .toList();
        Map<String, byte[]> features = new HashMap<>();
        int runStart = 0;
        for (int i = 1; i <= asStored.size(); i++) {
            if (i == asStored.size() || !continuesRun(asStored.subList(runStart, i), asStored.get(i))) {
                readRun(asStored.subList(runStart, i), features);
                runStart = i;
            }
        }
        return wanted.stream()
                .map(slot -> new StoredFence(slot.entry(), requireNonNull(features.get(slot.id()))))
                .toList();
    }

    /** Those in storage, whether or not the head names them. */
    List<String> segmentNames() {
        return blobs.list(namePrefix());
    }

    void delete(String segmentName) {
        blobs.delete(segmentName);
    }

    /** A run is read with its gaps into one array, so it has a limit as a whole too. */
    private static boolean continuesRun(List<Slot> run, Slot next) {
        Slot last = run.get(run.size() - 1);
        return last.segment().equals(next.segment())
                && next.featureOffsetBytes() - last.featureEndBytes() <= MAX_GAP_BYTES
                && next.featureEndBytes() - run.get(0).featureOffsetBytes() <= Limits.PAGE_BYTES;
    }

    private void readRun(List<Slot> run, Map<String, byte[]> features) {
        int start = run.get(0).featureOffsetBytes();
        byte[] span = read(run.get(0).segment(), start, run.get(run.size() - 1).featureEndBytes() - start);
        for (Slot slot : run) {
            features.put(
                    slot.id(),
                    Arrays.copyOfRange(span, slot.featureOffsetBytes() - start, slot.featureEndBytes() - start));
        }
    }

    private byte[] read(Segment segment, int offsetBytes, int lengthBytes) {
        return lengthBytes == 0
                ? new byte[0]
                : blobs.getPart(segment.name(), offsetBytes, lengthBytes)
                        .orElseThrow(() -> new SegmentGoneException(segment));
    }

    private String namePrefix() {
        return "fences/" + Ids.derive(owner) + "/";
    }
}
