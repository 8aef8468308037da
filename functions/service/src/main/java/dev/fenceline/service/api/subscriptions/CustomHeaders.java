package dev.fenceline.service.api.subscriptions;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.subscriptions.SubscriptionCode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads the headers that a subscription sends. Their values are often credentials, so no refusal quotes one. */
final class CustomHeaders {
    private static final String FIELD = "headers";
    private static final int MAX_HEADERS = 10;
    private static final int MAX_VALUE_CHARACTERS = 4_096;
    private static final Pattern NAME = Pattern.compile("[-!#$%&'*+.^_`|~0-9A-Za-z]{1,128}");
    private static final Pattern VALUE = Pattern.compile("[ -~]{1," + MAX_VALUE_CHARACTERS + "}");
    private static final Pattern RESERVED = Pattern.compile(
            "host|connection|keep-alive|upgrade|te|trailer|transfer-encoding|expect|accept-encoding|user-agent"
                    + "|content-(length|type|encoding)|proxy-.*|x-signature|webhook-(id|timestamp|signature)",
            Pattern.CASE_INSENSITIVE);

    private CustomHeaders() {}

    /** Null stands for none. */
    static Map<String, String> read(JsonNode given) {
        if (!given.isNull() && !given.isObject()) {
            throw malformed("headers must be an object, such as {\"Authorization\": \"Bearer ...\"}.");
        }
        if (given.size() > MAX_HEADERS) {
            throw new Problem(
                    SubscriptionCode.TOO_MANY_HEADERS,
                    FIELD,
                    "headers holds more than the limit of " + MAX_HEADERS + ".");
        }
        Map<String, String> headers = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> header : given.properties()) {
            String name = checkName(header.getKey());
            if (headers.keySet().stream().anyMatch(name::equalsIgnoreCase)) {
                throw malformed("headers names '" + name + "' twice.");
            }
            headers.put(name, checkValue(name, header.getValue()));
        }
        return headers;
    }

    /** A name that is malformed may be a whole header line, value and all. */
    private static String checkName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw malformed("A header's name must be up to 128 letters, digits and hyphens, with no space or colon.");
        }
        if (RESERVED.matcher(name).matches()) {
            throw new Problem(
                    SubscriptionCode.HEADER_RESERVED,
                    FIELD,
                    "The header '" + name + "' is set by Fenceline or by HTTP.");
        }
        return name;
    }

    private static String checkValue(String name, JsonNode given) {
        String value = given.isTextual() ? given.asText().strip() : "";
        if (!VALUE.matcher(value).matches()) {
            throw malformed("The header '" + name + "' must have a string of 1 to " + MAX_VALUE_CHARACTERS
                    + " printable ASCII characters.");
        }
        return value;
    }

    private static Problem malformed(String detail) {
        return new Problem(SubscriptionCode.HEADER_MALFORMED, FIELD, detail);
    }
}
