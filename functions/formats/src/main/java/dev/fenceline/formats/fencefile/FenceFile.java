package dev.fenceline.formats.fencefile;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.GivenFeature;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.file.Source;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import java.io.IOException;
import java.util.List;

/**
 * What a GeoJSON, KML, KMZ or CSV file holds. Reading throws a {@link Problem} if any fence is unusable, or there is none.
 *
 * @param skipped for each feature that is no fence, its name and the reason
 */
public record FenceFile(List<FenceDraft> drafts, List<String> skipped) {
    /** @param defaults for the properties that a fence does not set */
    public static FenceFile read(Source source, FenceOptions options, FenceRules defaults) {
        return InputFile.read(source, file -> {
            var collector = new FenceCollector();
            switch (file.format()) {
                case JSON -> readGeoJson(file, collector);
                case XML -> KmlFences.read(file.bytes(), collector);
                case ZIP -> KmlFences.readZipped(file, collector);
                case CSV, WORKBOOK -> TableFences.read(file, collector);
                default -> throw FileProblem.FILE_UNSUPPORTED.refusal("Fences are read from GeoJSON, KML, KMZ or CSV.");
            }
            return collector.finish(defaults, file.stem());
        });
    }

    /** As the engine takes them. */
    public List<Fence> activeFences() {
        return drafts.stream()
                .filter(FenceDraft::active)
                .map(draft -> new Fence(draft.id(), draft.shape(), draft.rules()))
                .toList();
    }

    /** One GeoJSON object, a list of them, or one a line. */
    private static void readGeoJson(InputFile file, FenceCollector collector) throws IOException {
        try (MappingIterator<JsonNode> values =
                Json.MAPPER.readerFor(JsonNode.class).readValues(file.text())) {
            int count = 0;
            while (values.hasNextValue()) {
                JsonNode value = values.nextValue();
                for (JsonNode member :
                        value instanceof ObjectNode body ? GivenFeature.membersOf(body) : List.of(value)) {
                    collector.add("feature " + ++count, member);
                }
            }
        } catch (JsonProcessingException e) {
            throw Json.refusal(e);
        }
    }
}
