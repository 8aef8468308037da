package dev.fenceline.service.api.http;

import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Unpacks request bodies, within the size limit. */
final class Bodies {
    private static final Pattern GZIP = Pattern.compile("(?i)(x-)?gzip");

    /** Some HTTP libraries put the charset in {@code Content-Encoding}. */
    private static final Pattern UNPACKED = Pattern.compile("(?i)(identity|utf-?8)?");

    private static final byte FIRST_GZIP_BYTE = 0x1f;

    private Bodies() {}

    static byte[] unpacked(byte[] body, @Nullable String encoding) {
        requireWithinLimit(body);
        if (encoding == null || body.length == 0 || UNPACKED.matcher(encoding).matches()) {
            return body;
        }
        if (!GZIP.matcher(encoding).matches()) {
            throw notUnpacked("Content-Encoding must be gzip, or left out.");
        }
        try (var unzipped = new GZIPInputStream(new ByteArrayInputStream(body))) {
            return requireWithinLimit(unzipped.readNBytes(Limits.REQUEST_BYTES + 1));
        } catch (IOException e) {
            throw notUnpacked("The body is labelled as gzip, but is not valid gzip. API Gateway damages a gzipped body"
                    + " unless its Content-Type is application/octet-stream.");
        }
    }

    static byte[] requireNotZipped(byte[] body) {
        if (body.length > 0 && body[0] == FIRST_GZIP_BYTE) {
            throw notUnpacked("The body is gzipped. Send it with 'Content-Encoding: gzip'.");
        }
        return body;
    }

    private static byte[] requireWithinLimit(byte[] body) {
        if (body.length > Limits.REQUEST_BYTES) {
            throw new Problem(
                    HttpProblem.BODY_TOO_LARGE,
                    null,
                    "The body is larger than the limit of 4 MB per request, which also applies after gzip.");
        }
        return body;
    }

    private static Problem notUnpacked(String detail) {
        return new Problem(HttpProblem.BODY_NOT_UNPACKED, null, detail);
    }
}
