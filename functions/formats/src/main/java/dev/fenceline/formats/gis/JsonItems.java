package dev.fenceline.formats.gis;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.value.Json;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Streams the items of a JSON file, so that only one is in memory at a time. An item is a member of one of the named
 * lists. Where there is no such list, it is the file's value, each member of it, or each of its values in turn.
 */
public final class JsonItems {
    /**
     * @param list the name of its list, or empty
     * @param crs the member of that name beside the list, or a missing node
     */
    public record Item(String list, long line, JsonNode value, JsonNode crs) {}

    private static final String GEOJSON_LIST = "features";

    private static final ObjectReader ONE_OF_MANY =
            Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    /** A parser that shares the names of members keeps every one that it has met. */
    private static final JsonFactory PARSERS = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .enable(JsonReadFeature.ALLOW_RS_CONTROL_CHAR)
            .streamReadConstraints(Json.MAPPER.getFactory().streamReadConstraints())
            .build();

    private final InputFile file;
    private final Set<String> lists;
    private final Set<String> wrappers;

    /** By the offset of their collection. A crs may follow the features, so a pass of its own looks for them. */
    private @Nullable Map<Long, JsonNode> systems;

    /** @param wrappers the names of objects in which a list may lie */
    public JsonItems(InputFile file, Set<String> lists, Set<String> wrappers) {
        this.file = file;
        this.lists = lists;
        this.wrappers = wrappers;
    }

    /** The one value of a line of JSON Lines. */
    public static Item ofLine(long line, String json) throws IOException {
        try (var parser = new CountingParser(PARSERS.createParser(json))) {
            return new Item("", line, Json.MAPPER.readTree(parser), Json.MAPPER.missingNode());
        }
    }

    /** @param beside given what else an object with a list holds */
    public void forEach(Consumer<Item> action, Consumer<ObjectNode> beside) throws IOException {
        try (var parser = new CountingParser(PARSERS.createParser(file.text()))) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.START_ARRAY) {
                    while (parser.nextToken() != JsonToken.END_ARRAY) {
                        readTop(parser, action, beside);
                    }
                } else {
                    readTop(parser, action, beside);
                }
            }
        }
    }

    private void readTop(CountingParser parser, Consumer<Item> action, Consumer<ObjectNode> beside) throws IOException {
        parser.letGoSince(CountingParser.Mark.START);
        long line = parser.currentTokenLocation().getLineNr();
        JsonNode whole = parser.isExpectedStartObjectToken() ? readObject(parser, action, beside) : tree(parser);
        if (whole != null) {
            action.accept(new Item("", line, whole, Json.MAPPER.missingNode()));
        }
    }

    /** Returns the object if it held no list. */
    private @Nullable ObjectNode readObject(CountingParser parser, Consumer<Item> action, Consumer<ObjectNode> beside)
            throws IOException {
        long offset = parser.currentTokenLocation().getCharOffset();
        ObjectNode rest = Json.MAPPER.createObjectNode();
        boolean heldList = false;
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String name = parser.currentName();
            JsonToken start = parser.nextToken();
            if (start == JsonToken.START_ARRAY && lists.contains(name)) {
                heldList = true;
                JsonNode crs = name.equals(GEOJSON_LIST) && !rest.has("crs") ? laterSystem(offset) : rest.path("crs");
                CountingParser.Mark beforeItems = parser.mark();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    action.accept(new Item(name, parser.currentTokenLocation().getLineNr(), tree(parser), crs));
                    parser.letGoSince(beforeItems);
                }
            } else if (start == JsonToken.START_OBJECT && wrappers.contains(name)) {
                ObjectNode within = readObject(parser, action, beside);
                heldList |= within == null;
                rest.set(name, within);
            } else {
                rest.set(name, tree(parser));
            }
        }
        if (heldList) {
            beside.accept(rest);
        }
        return heldList ? null : rest;
    }

    private JsonNode laterSystem(long collectionOffset) throws IOException {
        if (systems == null) {
            systems = findSystems();
        }
        return systems.getOrDefault(collectionOffset, Json.MAPPER.missingNode());
    }

    private Map<Long, JsonNode> findSystems() throws IOException {
        Map<Long, JsonNode> found = new HashMap<>();
        Deque<Long> openObjects = new ArrayDeque<>();
        CountingParser.Mark afterSystems = CountingParser.Mark.START;
        try (var parser = new CountingParser(PARSERS.createParser(file.text()))) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                parser.letGoSince(afterSystems);
                if (token == JsonToken.START_OBJECT) {
                    openObjects.push(parser.currentTokenLocation().getCharOffset());
                } else if (token == JsonToken.END_OBJECT) {
                    openObjects.pop();
                } else if (token == JsonToken.FIELD_NAME && !wrappers.contains(parser.currentName())) {
                    boolean isSystem = parser.currentName().equals("crs");
                    parser.nextToken();
                    if (isSystem) {
                        found.put(openObjects.element(), tree(parser));
                        afterSystems = parser.mark();
                    } else {
                        parser.skipChildren();
                    }
                }
            }
        }
        return found;
    }

    private static JsonNode tree(JsonParser parser) throws IOException {
        return requireNonNullElse(ONE_OF_MANY.readTree(parser), Json.MAPPER.nullNode());
    }
}
