package dev.fenceline.service.catalogue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.fence.FenceProperties;
import dev.fenceline.formats.fence.FenceReader;
import dev.fenceline.service.codec.StoredJson;

/** An entry with its Feature as JSON, which is empty for a tombstone. */
@SuppressWarnings("ArrayRecordComponent")
public record StoredFence(FenceEntry entry, byte[] feature) {
    /** What a customer may see: the shape, radius and name alone. */
    public ObjectNode redactedFeature() {
        ObjectNode shown = StoredJson.read(feature, ObjectNode.class).retain("type", "id", "geometry", "properties");
        shown.withObjectProperty("properties").retain("name", FenceProperties.RADIUS);
        return shown;
    }

    FenceReader.Stored forReader() {
        return new FenceReader.Stored(
                StoredJson.read(feature, ObjectNode.class), entry.toFence().shape(), entry.vertexCount());
    }
}
