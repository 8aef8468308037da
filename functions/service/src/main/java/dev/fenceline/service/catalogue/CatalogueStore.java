package dev.fenceline.service.catalogue;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.Backend;
import dev.fenceline.service.codec.FenceEntry;
import dev.fenceline.service.codec.Segment;
import dev.fenceline.service.codec.SegmentCodec;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Table;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Where one owner's catalogue lies: a head row, whose version is the catalogue's, and the segments that it names. */
public final class CatalogueStore {
    /** A segment was merged away after the head was read. */
    static final class SegmentGoneException extends RuntimeException {
        SegmentGoneException(Segment segment) {
            super("The fence catalogue's segment " + segment.name() + " is missing.");
        }
    }

    /** An entry with its Feature, which is empty for a tombstone. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Full(FenceEntry entry, byte[] feature) {}

    record Head(List<Segment> segments) {}

    private final Backend backend;
    private final String owner;
    private final RowKey headKey;

    CatalogueStore(Backend backend, String owner) {
        this.backend = backend;
        this.owner = owner;
        this.headKey = new RowKey(Table.CATALOGUES, owner, "head");
    }

    Optional<Row> readHead() {
        return backend.rows().get(headKey);
    }

    static List<Segment> segmentsOf(Optional<Row> head) {
        return head.map(row -> StoredJson.read(row.value(), Head.class).segments())
                .orElse(List.of());
    }

    /** Returns false if another edit took this version first. */
    boolean publish(long version, List<Segment> segments, Segment added) {
        // A write that was retried after it succeeded reports a conflict with itself.
        return backend.rows()
                        .write(RowWrite.advance(new Row(headKey, version, Json.bytes(new Head(segments)), Row.KEEP)))
                || segmentsOf(readHead()).contains(added);
    }

    Segment write(List<Full> fences) {
        List<Full> sorted = fences.stream()
                .sorted(Comparator.comparing(full -> full.entry.id()))
                .toList();
        byte[] index = SegmentCodec.encode(sorted.stream().map(Full::entry).toList());
        ByteBuffer blob = ByteBuffer.allocate(index.length
                        + sorted.stream().mapToInt(full -> full.feature.length).sum())
                .put(index);
        sorted.forEach(full -> blob.put(full.feature));
        String name = Ids.random("fences/" + Ids.derive(owner) + "/");
        backend.blobs().put(name, blob.array());
        return new Segment(
                name,
                index.length,
                blob.capacity(),
                backend.clock().nowMillis(),
                sorted.stream().anyMatch(full -> full.entry.isDeleted()));
    }

    List<FenceEntry> readEntries(Segment segment) {
        return SegmentCodec.decode(read(segment, 0, segment.indexBytes()));
    }

    byte[] read(Segment segment, int offsetBytes, int lengthBytes) {
        return lengthBytes == 0
                ? new byte[0]
                : backend.blobs()
                        .getPart(segment.name(), offsetBytes, lengthBytes)
                        .orElseThrow(() -> new SegmentGoneException(segment));
    }

    /** A segment left behind costs only its storage, so a failure here does not fail the edit. */
    void discard(List<Segment> segments) {
        try {
            segments.forEach(segment -> backend.blobs().delete(segment.name()));
        } catch (StoreUnavailableException e) {
            backend.telemetry().warn("An unused segment of a fence catalogue was left in storage.", e);
        }
    }
}
