package dev.fenceline.service.api.imports;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.FenceReader;
import dev.fenceline.formats.fence.GivenFeature;
import dev.fenceline.formats.fencefile.FileFence;
import dev.fenceline.formats.value.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** As many of a file's fences as one request can check, save and list. They are held as JSON, which is compact. */
final class Batch {
    static final int MAX_BYTES = 8 * 1024 * 1024;

    private static final int MAX_LISTING_BYTES = 2_500_000;
    private static final int LISTING_BYTES_PER_FENCE = 20;

    /** For a fence whose id will come from its shape. */
    private static final String DERIVED_ID = "fence-0123456789ab";

    private record Line(String label, JsonNode geometry, ObjectNode properties) {}

    private final ByteArrayOutputStream lines = new ByteArrayOutputStream();

    private long listingBytes;

    void add(FileFence fence) {
        GivenFeature feature = fence.feature();
        lines.writeBytes(Json.bytes(new Line(fence.label(), feature.geometry(), feature.properties())));
        String name = feature.name().orElse(requireNonNullElse(feature.id(), DERIVED_ID));
        listingBytes += LISTING_BYTES_PER_FENCE
                + Json.bytes(name).length
                + Json.bytes(requireNonNullElse(feature.id(), name)).length;
    }

    boolean isFull() {
        return lines.size() >= MAX_BYTES || listingBytes >= MAX_LISTING_BYTES;
    }

    byte[] bytes() {
        return lines.toByteArray();
    }

    /** @throws Problem if a fence is unusable */
    static List<FenceDraft> check(byte[] bytes, List<String> ids, String fileName) {
        var reader = new FenceReader(FenceRules.DEFAULTS);
        List<FenceDraft> drafts = new ArrayList<>();
        try (var lines = Json.MAPPER.readerFor(JsonNode.class).<JsonNode>readValues(bytes)) {
            for (String id : ids) {
                JsonNode line = lines.nextValue();
                var feature = new GivenFeature(id, line.path("geometry"), line.withObjectProperty("properties"));
                drafts.add(new FileFence(line.path("label").asText(), feature).check(reader, id, fileName));
            }
        } catch (IOException e) {
            throw Json.refusal(e);
        }
        return drafts;
    }
}
