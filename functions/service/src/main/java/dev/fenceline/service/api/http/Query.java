package dev.fenceline.service.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.fenceline.engine.Bounds;
import dev.fenceline.formats.value.Decimals;
import dev.fenceline.formats.value.Fields;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Times;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hc.core5.http.NameValuePair;
import org.apache.hc.core5.net.WWWFormCodec;
import org.jspecify.annotations.Nullable;

/** The fields of a query string or form body. An empty field counts as absent; of repeated ones, the first counts. */
public final class Query {
    private enum Order {
        OLDEST,
        NEWEST
    }

    private enum Flag {
        TRUE,
        FALSE
    }

    private final Map<String, String> fields = new LinkedHashMap<>();

    private Query() {}

    public static Query parse(String encoded) {
        if (encoded.chars().filter(each -> each == '&').count() >= Limits.FORM_FIELDS) {
            throw new Problem(
                    HttpProblem.BODY_TOO_LARGE,
                    null,
                    "The form has more than the limit of " + Limits.FORM_FIELDS + " fields.");
        }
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

    /** Epoch milliseconds, from a time in any form that {@link Times#parse} takes. */
    public @Nullable Long timeMillis(String name) {
        return timeMillis(name, ZoneOffset.UTC);
    }

    /** @param zone of a date or time that has no offset */
    public @Nullable Long timeMillis(String name, ZoneId zone) {
        String value = get(name);
        return value == null ? null : Times.parse(name, value, zone);
    }

    /** A finite number. */
    public @Nullable Double number(String name) {
        String value = get(name);
        return value == null ? null : Decimals.read(name, TextNode.valueOf(value));
    }

    /** {@code true} or {@code false} in any case, and false if absent. A bare {@code ?erase} is refused, not taken as false. */
    public boolean flag(String name) {
        String value = fields.get(name);
        return value != null && Fields.choice(name, value.toLowerCase(Locale.ROOT), Flag.class) == Flag.TRUE;
    }

    /** The field {@code bbox}. Takes what web maps give: longitudes past ±180, and a view wider than the world. */
    public @Nullable Bounds bbox() {
        String value = get("bbox");
        if (value == null) {
            return null;
        }
        double[] edges = Stream.of(value.split(",", -1))
                .map(String::strip)
                .mapToDouble(Decimals::parse)
                .toArray();
        if (edges.length != 4
                || !Arrays.stream(edges).allMatch(Double::isFinite)
                || edges[1] > edges[3]
                || edges[1] < -90
                || edges[3] > 90) {
            throw new Problem(HttpProblem.INVALID_BBOX, "bbox", "bbox must be west,south,east,north in degrees.");
        }
        return edges[2] - edges[0] >= 360
                ? new Bounds(-180, edges[1], 180, edges[3])
                : new Bounds(Math.IEEEremainder(edges[0], 360), edges[1], Math.IEEEremainder(edges[2], 360), edges[3]);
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
