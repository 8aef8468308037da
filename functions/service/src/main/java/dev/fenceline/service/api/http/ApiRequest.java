package dev.fenceline.service.api.http;

import java.util.Map;

/**
 * @param rawPath still percent-encoded
 * @param rawQuery still percent-encoded, without the '?'; empty if there is none
 * @param headers by lower-case name
 * @param body as sent, perhaps gzipped; a server need read no more than one byte past {@code Limits.REQUEST_BYTES}
 */
@SuppressWarnings("ArrayRecordComponent")
public record ApiRequest(String method, String rawPath, String rawQuery, Map<String, String> headers, byte[] body) {
    /** Leaves out the path and headers, which may hold a key. */
    @Override
    public String toString() {
        return method + " request";
    }
}
