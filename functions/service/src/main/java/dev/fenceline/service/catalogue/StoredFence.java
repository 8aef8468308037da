package dev.fenceline.service.catalogue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.fence.FenceReader;
import dev.fenceline.service.codec.StoredJson;

/** An entry with its Feature as JSON, which is empty for a tombstone. */
@SuppressWarnings("ArrayRecordComponent")
public record StoredFence(FenceEntry entry, byte[] feature) {
    FenceReader.Stored forReader() {
        return new FenceReader.Stored(
                StoredJson.read(feature, ObjectNode.class), entry.toFence().shape(), entry.vertexCount());
    }
}
