package dev.fenceline.service.api.http;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Problem;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lets a write insist that a resource is still as it was read. */
public final class ETags {
    private ETags() {}

    /** The header's value for a resource whose editable content is these bytes. */
    public static String of(byte[] content) {
        return '"' + HexFormat.of().formatHex(Ids.sha256(content), 0, 16) + '"';
    }

    /**
     * Refuses a request whose {@code If-Match} names another version. Call it inside the edit, on what the edit read.
     *
     * @param current the resource's ETag, or null if it does not exist
     */
    public static void requireMatch(Call call, @Nullable String current) {
        String wanted = call.header("if-match");
        if (wanted == null) {
            return;
        }
        if (current == null || Stream.of(wanted.split(",", -1)).noneMatch(given -> matches(given.strip(), current))) {
            throw new Problem(
                    HttpProblem.ETAG_MISMATCH,
                    null,
                    "If-Match does not match: this was changed or deleted since it was read. Read it again.");
        }
    }

    /** A proxy that compresses marks a tag as weak, and a shell drops its quotes. It still names the same content. */
    private static boolean matches(String given, String current) {
        return given.equals("*")
                || given.replaceFirst("^W/", "").replace("\"", "").equals(current.replace("\"", ""));
    }
}
