package dev.fenceline.service.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.util.RawValue;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@code limit} and {@code cursor} of a list request, and the encoding of its answer. */
public final class Pages {
    private static final int DEFAULT_LIMIT = 100;

    /** The longest sort key that DynamoDB takes. */
    private static final int MAX_POSITION_BYTES = 1024;

    private record Body(List<RawValue> items, @Nullable String next) {}

    /** The items of one answer, as far as they fit its size limit. */
    public static final class Items {
        private final List<RawValue> encoded = new ArrayList<>();
        private long bytes;

        /** Returns false if it does not fit. The first always does. */
        public boolean add(Object item) {
            byte[] json = Json.bytes(item);
            bytes += json.length + 1;
            if (bytes > Limits.PAGE_BYTES && !encoded.isEmpty()) {
                return false;
            }
            encoded.add(Json.verbatim(json));
            return true;
        }

        public List<RawValue> encoded() {
            return encoded;
        }
    }

    private Pages() {}

    public static Paging requested(Query query) {
        return requested(query, MAX_POSITION_BYTES);
    }

    /** For a list whose positions are no sort keys, and so may be longer. */
    public static Paging requested(Query query, int maxPositionBytes) {
        String cursor = query.get("cursor");
        return new Paging(limit(query), cursor == null ? null : position(cursor, maxPositionBytes));
    }

    public static int limit(Query query) {
        String limit = requireNonNullElse(query.get("limit"), Integer.toString(DEFAULT_LIMIT));
        if (!limit.matches("[1-9]\\d{0,8}") || Integer.parseInt(limit) > Limits.PAGE_ITEMS) {
            throw new Problem(
                    HttpProblem.INVALID_LIMIT,
                    "limit",
                    "limit must be a whole number from 1 to " + Limits.PAGE_ITEMS + ".");
        }
        return Integer.parseInt(limit);
    }

    /** Answers with the page, cut short where it would pass the size limit. */
    public static <T> ApiResponse respond(Page<T> page, Function<T, String> position, Function<T, Object> view) {
        var items = new Items();
        String next = page.next();
        for (T item : page.items()) {
            if (!items.add(view.apply(item))) {
                next = position.apply(page.items().get(items.encoded.size() - 1));
                break;
            }
        }
        return ApiResponse.json(200, new Body(items.encoded, cursor(next)));
    }

    public static @Nullable String cursor(@Nullable String position) {
        return position == null
                ? null
                : Base64.getUrlEncoder().withoutPadding().encodeToString(position.getBytes(UTF_8));
    }

    public static Problem badCursor() {
        return new Problem(HttpProblem.INVALID_CURSOR, "cursor", "cursor must be the 'next' of an earlier page.");
    }

    private static String position(String cursor, int maxBytes) {
        Problem refusal = badCursor();
        try {
            byte[] position = Base64.getUrlDecoder().decode(cursor);
            if (position.length == 0 || position.length > maxBytes) {
                throw refusal;
            }
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(position)).toString();
        } catch (IllegalArgumentException | CharacterCodingException e) {
            throw refusal;
        }
    }
}
