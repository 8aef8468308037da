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
import dev.fenceline.formats.value.Problem;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** As many of a file's fences as one request can check, save and list. They are held as JSON, which is compact. */
final class Batch {
    static final int MAX_BYTES = 8 * 1024 * 1024;

    private static final int MAX_LISTING_BYTES = 2_100_000;
    private static final int LISTING_BYTES_PER_FENCE = 20 + ImportAnswer.FIELD_BYTES_PER_FENCE;

    /** For a fence whose id will come from its shape. */
    private static final String DERIVED_ID = "fence-0123456789ab";

    private static final FenceReader READER = new FenceReader(FenceRules.DEFAULTS);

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
    static List<FenceDraft> check(byte[] bytes, List<String> ids, Importer.Terms terms, FormerFences formers) {
        List<FenceDraft> drafts = new ArrayList<>();
        try (var lines = Json.MAPPER.readerFor(JsonNode.class).<JsonNode>readValues(bytes)) {
            for (String id : ids) {
                JsonNode line = lines.nextValue();
                var feature = new GivenFeature(id, line.path("geometry"), line.withObjectProperty("properties"));
                drafts.add(check(new FileFence(line.path("label").asText(), feature), id, terms, formers.get(id)));
            }
        } catch (IOException e) {
            throw Json.refusal(e);
        }
        return drafts;
    }

    private static FenceDraft check(FileFence fence, String id, Importer.Terms terms, @Nullable FormerFence former) {
        FenceDraft draft = former == null || terms.replace()
                ? fence.check(READER, id, terms.fileName())
                : checkKeeping(fence, id, terms.fileName(), former);
        if (former != null) {
            former.align(draft);
        }
        return draft;
    }

    private static FenceDraft checkKeeping(FileFence fence, String id, String fileName, FormerFence former) {
        try {
            return new FileFence(fence.label(), fence.feature().keepingSettingsOf(former.properties()))
                    .check(READER, id, fileName);
        } catch (Problem problem) {
            // A fault of the file's own is thrown from here.
            fence.check(READER, id, fileName);
            throw problem.withDetail(problem.detail() + " This comes of the rules that it keeps from the stored fence."
                    + " Give them in the file, or import with replace.");
        }
    }
}
