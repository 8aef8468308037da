package dev.fenceline.formats.value;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;

/** The labels of assets. A tag follows the rules of an id, without the spaces around it, and its case counts. */
public final class Tags {
    private Tags() {}

    public static String check(String field, String tag) {
        return read(field, TextNode.valueOf(tag));
    }

    /** A JSON list of tags, in its order and without repeats. */
    public static List<String> readAll(String field, JsonNode list, int maxTags) {
        if (!list.isArray()) {
            throw new Problem(ValueProblem.WRONG_TYPE, field, field + " must be a list of strings.");
        }
        List<String> tags = list.valueStream()
                .map(tag -> read(field, tag))
                .distinct()
                .limit(maxTags + 1L)
                .toList();
        if (tags.size() > maxTags) {
            throw new Problem(
                    ValueProblem.TOO_MANY_TAGS, field, field + " holds more than the limit of " + maxTags + " tags.");
        }
        return tags;
    }

    private static String read(String field, JsonNode tag) {
        try {
            return Ids.read("A tag in " + field, tag).strip();
        } catch (Problem problem) {
            throw new Problem(ValueProblem.INVALID_TAG, field, problem.detail());
        }
    }
}
