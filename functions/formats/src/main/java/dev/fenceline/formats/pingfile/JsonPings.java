package dev.fenceline.formats.pingfile;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.table.Header;
import dev.fenceline.formats.table.Row;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Pings from JSON Lines, a JSON list, or a saved body of {@code POST /locations}. Members are named as columns are. */
final class JsonPings {
    private static final int MAX_REMEMBERED_LAYOUTS = 1_000;
    private static final ObjectReader ONE_OF_MANY =
            Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private final PingOptions options;
    private final PingCollector collector;
    private final Map<List<String>, PingColumns> layouts = new HashMap<>();

    JsonPings(PingOptions options, PingCollector collector) {
        this.options = options;
        this.collector = collector;
    }

    void read(InputFile file) throws IOException {
        if (file.startsWith("\\{\\s*\"type\"\\s*:\\s*\"FeatureCollection\"")) {
            throw FileProblem.FILE_UNSUPPORTED.refusal(
                    "This is GeoJSON. Pings are read from CSV, JSON Lines or GPX, so export the layer as CSV.");
        }
        if (file.startsWith("\\[|\\{\\s*\"updates\"\\s*:\\s*\\[|\\{[ \\t]*[\\r\\n]")) {
            readDocument(file.text());
        } else {
            readLines(file.text());
        }
    }

    /** Line by line, so that a broken one costs only itself. */
    private void readLines(BufferedReader text) throws IOException {
        long line = 0;
        for (String json = text.readLine(); json != null; json = text.readLine()) {
            line++;
            String trimmed = Cells.trim(json);
            try {
                if (!trimmed.isEmpty()) {
                    add(line, Json.MAPPER.readTree(trimmed));
                }
            } catch (JsonProcessingException e) {
                collector.refusals().add(line, FileProblem.ROW_MALFORMED.refusal("The line is not valid JSON."));
            }
        }
    }

    /** Takes every object that is not itself within a ping, but for the wrapper of {@code updates}. */
    private void readDocument(BufferedReader text) throws IOException {
        try (JsonParser parser = Json.MAPPER.createParser(text)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.START_OBJECT) {
                    long line = parser.currentTokenLocation().getLineNr();
                    if (!"updates".equals(parser.nextFieldName())) {
                        add(line, ONE_OF_MANY.readValue(parser, JsonNode.class));
                    }
                } else if (token.isScalarValue() && parser.getParsingContext().inArray()) {
                    add(parser.currentTokenLocation().getLineNr(), Json.MAPPER.nullNode());
                }
            }
        } catch (JsonProcessingException e) {
            throw Json.refusal(e);
        }
    }

    private void add(long line, JsonNode ping) {
        try {
            if (!ping.isObject()) {
                throw FileProblem.ROW_MALFORMED.refusal("A ping must be a JSON object.");
            }
            List<String> names = new ArrayList<>();
            List<String> cells = new ArrayList<>();
            flatten("", ping, names, cells);
            if (layouts.size() > MAX_REMEMBERED_LAYOUTS) {
                layouts.clear();
            }
            PingColumns columns = layouts.computeIfAbsent(names, key -> collector.columns(new Header(key), options));
            collector.add(line, columns.read(new Row(line, cells)));
        } catch (Problem problem) {
            collector.refusals().add(line, problem);
        }
    }

    private static void flatten(String prefix, JsonNode object, List<String> names, List<String> cells) {
        object.forEachEntry((name, value) -> {
            if (value.isObject()) {
                flatten(prefix + name + ".", value, names, cells);
            } else {
                names.add(prefix + name);
                cells.add(value.isTextual() || value.isNumber() ? value.asText() : "");
            }
        });
    }
}
