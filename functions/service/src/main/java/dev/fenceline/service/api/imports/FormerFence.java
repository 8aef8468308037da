package dev.fenceline.service.api.imports;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.FenceProperties;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.catalogue.StoredFence;
import dev.fenceline.service.codec.StoredJson;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What an import needs of a stored fence that it is about to replace. A batch may name thousands, so this holds no
 * shape and no tree.
 */
final class FormerFence {
    private static final String GEOMETRY = "geometry";

    private final String name;
    private final long version;
    private final byte[] geometryDigest;
    private final byte[] properties;

    FormerFence(StoredFence stored) {
        ObjectNode feature = StoredJson.read(stored.feature(), ObjectNode.class);
        name = stored.entry().name();
        version = stored.entry().version();
        geometryDigest = geometryDigest(feature);
        properties = Json.bytes(feature.withObjectProperty("properties").remove(FenceProperties.ADDED_BY_SERVER));
    }

    String name() {
        return name;
    }

    long version() {
        return version;
    }

    int sizeBytes() {
        return properties.length;
    }

    ObjectNode properties() {
        return StoredJson.read(properties, ObjectNode.class);
    }

    /** Puts the draft's properties in the stored order, so that their order alone makes no change. */
    void align(FenceDraft draft) {
        ObjectNode given = draft.feature().withObjectProperty("properties");
        ObjectNode aligned = properties().retain(names(given).toList());
        draft.feature().set("properties", aligned.setAll(given));
    }

    /** The names of what saving the draft changes: the geometry first, and then properties by name. */
    List<String> fieldsChangedBy(FenceDraft draft) {
        // Read back as the stored one was, so that equal numbers are spelt alike.
        ObjectNode feature = StoredJson.read(Json.bytes(draft.feature()), ObjectNode.class);
        ObjectNode before = properties();
        ObjectNode after = feature.withObjectProperty("properties");
        Stream<String> changed = Stream.concat(names(before), names(after))
                .filter(field ->
                        !before.path(field).toString().equals(after.path(field).toString()))
                .sorted();
        boolean isReshaped = !Arrays.equals(geometryDigest, geometryDigest(feature));
        return Stream.concat(isReshaped ? Stream.of(GEOMETRY) : Stream.empty(), changed)
                .distinct()
                .toList();
    }

    private static Stream<String> names(ObjectNode properties) {
        return properties.propertyStream().map(Map.Entry::getKey);
    }

    private static byte[] geometryDigest(ObjectNode feature) {
        return Ids.sha256(Json.bytes(feature.path(GEOMETRY)));
    }
}
