package dev.fenceline.service.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.formats.value.Fields;
import dev.fenceline.formats.value.Ids;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hc.core5.http.NameValuePair;
import org.apache.hc.core5.net.WWWFormCodec;
import org.jspecify.annotations.Nullable;

/** The fields of a query string or form body. An empty field counts as absent; of repeated ones, the first counts. */
public final class Query {
    private enum Order {
        OLDEST,
        NEWEST
    }

    private final Map<String, String> fields = new LinkedHashMap<>();

    private Query() {}

    public static Query parse(String encoded) {
        var query = new Query();
        for (NameValuePair pair : WWWFormCodec.parse(encoded, UTF_8)) {
            query.fields.merge(
                    pair.getName(),
                    requireNonNullElse(pair.getValue(), ""),
                    (first, later) -> first.isEmpty() ? later : first);
        }
        return query;
    }

    public @Nullable String get(String name) {
        String value = fields.get(name);
        return value == null || value.isEmpty() ? null : value;
    }

    /** Refuses an empty id, as from an unset shell variable, which would otherwise select everything. */
    public @Nullable String id(String name) {
        String value = fields.get(name);
        return value == null ? null : Ids.check(name, value);
    }

    public <E extends Enum<E>> @Nullable E choice(String name, Class<E> type) {
        String value = get(name);
        return value == null ? null : Fields.choice(name, value, type);
    }

    Query without(String name) {
        fields.remove(name);
        return this;
    }

    /** Whether {@code order} is {@code newest}, not the default {@code oldest}. */
    public boolean newestFirst() {
        return choice("order", Order.class) == Order.NEWEST;
    }

    /** Refuses other fields, so that a misspelt filter does not silently return everything. */
    public Query only(String... names) {
        Fields.refuseUnknown(fields.keySet().iterator(), List.of(names));
        return this;
    }
}
