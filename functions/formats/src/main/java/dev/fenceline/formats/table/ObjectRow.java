package dev.fenceline.formats.table;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.file.FileLimits;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.value.Json;
import java.util.ArrayList;
import java.util.List;

/** A JSON object as a row of a table. A member of a member is named like "position.lat". */
public record ObjectRow(List<String> names, List<String> cells) {
    /** No column has a longer name, and each member below it would repeat it. */
    private static final int MAX_NAME_CHARACTERS = 200;

    public static ObjectRow of(JsonNode object) {
        var row = new ObjectRow(new ArrayList<>(), new ArrayList<>());
        row.add("", object);
        return row;
    }

    private void add(String prefix, JsonNode object) {
        object.forEachEntry((name, value) -> {
            if (prefix.length() + name.length() > MAX_NAME_CHARACTERS) {
                return;
            }
            boolean isData = name.equals("event_data") && value.isContainerNode();
            if (value.isObject() && !isData) {
                add(prefix + name + ".", value);
                return;
            }
            if (names.size() == FileLimits.COLUMNS) {
                throw FileProblem.FILE_TOO_LARGE.refusal(
                        "The object has more than " + FileLimits.COLUMNS + " members.");
            }
            names.add(prefix + name);
            cells.add(isData ? Json.text(value) : value.isValueNode() && !value.isNull() ? value.asText() : "");
        });
    }
}
