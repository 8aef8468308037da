package dev.fenceline.formats.value;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.io.IOException;
import java.util.stream.Stream;

/** A table's cell cannot hold a list, so there it is JSON as text, or names between commas or semicolons. */
public final class ListCells {
    private static final int MAX_CHARACTERS = 64 * 1024;

    private ListCells() {}

    /** The cell as a JSON list. */
    public static JsonNode parse(String field, String cell) {
        if (cell.length() > MAX_CHARACTERS) {
            throw Problem.tooLarge(field, field + " is larger than the limit of 64 KB.");
        }
        String text = cell.strip();
        if (!text.startsWith("[")) {
            ArrayNode list = Json.MAPPER.createArrayNode();
            Stream.of(text.split("[,;]"))
                    .filter(part -> !part.isBlank())
                    .map(String::strip)
                    .forEach(list::add);
            return list;
        }
        try {
            return Json.MAPPER.readTree(text);
        } catch (IOException e) {
            throw new Problem(ValueProblem.WRONG_TYPE, field, field + " must be a list, such as [\"a\", \"b\"].");
        }
    }
}
