package dev.fenceline.local.files;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.GivenFeature;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;

/**
 * What a GeoJSON, KML, KMZ or CSV file holds. Reading throws a {@link Problem} if any fence is unusable, or there is none.
 *
 * @param skipped for each feature that is no fence, its name and the reason
 */
public record FenceFile(List<FenceDraft> drafts, List<String> skipped) {
    public static FenceFile read(Path path) {
        return read(path, FenceRules.DEFAULTS);
    }

    /** @param defaults for the properties that a fence does not set */
    public static FenceFile read(Path path, FenceRules defaults) {
        return InputFile.read(path, bytes -> {}, file -> {
            var collector = new FenceCollector();
            switch (file.format()) {
                case JSON -> readGeoJson(file, collector);
                case XML -> KmlFences.read(file.bytes(), collector);
                case ZIP -> KmlFences.readZipped(file.path(), collector);
                case TABLE -> TableFences.read(file, collector);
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

    public void printSkipped(PrintWriter err) {
        skipped.forEach(note -> err.println("Skipped " + note));
    }

    /** The warnings that saving these fences gives, each with its fence's id. */
    public static List<String> warnings(List<FenceDraft> drafts) {
        return drafts.stream()
                .flatMap(draft -> draft.warnings().stream().map(text -> "Warning: fence '" + draft.id() + "': " + text))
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
