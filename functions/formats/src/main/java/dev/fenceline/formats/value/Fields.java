package dev.fenceline.formats.value;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Typed access to the members of a user's JSON object. Null counts as absent; a wrong type is a {@link Problem}. */
public final class Fields {
    private final ObjectNode object;

    /** Refuses members other than {@code known}, so that a misspelt one is not silently ignored. */
    public Fields(ObjectNode object, String... known) {
        refuseUnknown(object.fieldNames(), List.of(known));
        this.object = object;
    }

    /** True also for an explicit null. */
    public boolean has(String name) {
        return object.has(name);
    }

    public @Nullable String text(String name) {
        JsonNode value = typed(name, JsonNode::isTextual, "a string");
        return value == null ? null : value.asText();
    }

    public @Nullable String id(String name) {
        return object.hasNonNull(name) ? Ids.read(name, object.get(name)) : null;
    }

    public boolean flag(String name, boolean fallback) {
        JsonNode value = typed(name, JsonNode::isBoolean, "true or false");
        return value == null ? fallback : value.asBoolean();
    }

    public <E extends Enum<E>> @Nullable List<E> choices(String name, Class<E> type) {
        JsonNode list = typed(name, value -> value.isArray() && !value.isEmpty(), "a list that is not empty");
        return list == null
                ? null
                : list.valueStream()
                        .map(value -> choice(name, value.asText(), type))
                        .distinct()
                        .toList();
    }

    public static <E extends Enum<E>> E choice(String name, String text, Class<E> type) {
        List<E> constants = List.of(type.getEnumConstants());
        List<String> names = constants.stream()
                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                .toList();
        if (!names.contains(text)) {
            throw new Problem(
                    ValueProblem.INVALID_CHOICE, name, name + " must be one of " + String.join(", ", names) + ".");
        }
        return constants.get(names.indexOf(text));
    }

    public static void refuseUnknown(Iterator<String> given, List<String> known) {
        given.forEachRemaining(name -> {
            if (!known.contains(name)) {
                String shown = Problem.excerpt(name);
                throw new Problem(
                        ValueProblem.UNKNOWN_FIELD,
                        shown,
                        "'" + shown + "' is not known here. Use " + String.join(", ", known) + ".");
            }
        });
    }

    private @Nullable JsonNode typed(String name, Predicate<JsonNode> fits, String expected) {
        if (!object.hasNonNull(name)) {
            return null;
        }
        if (!fits.test(object.get(name))) {
            throw new Problem(ValueProblem.WRONG_TYPE, name, name + " must be " + expected + ".");
        }
        return object.get(name);
    }
}
