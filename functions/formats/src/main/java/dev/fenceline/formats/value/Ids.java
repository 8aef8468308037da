package dev.fenceline.formats.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Checks the ids that users choose, and makes those that the service chooses. */
public final class Ids {
    private static final ThreadLocal<MessageDigest> SHA_256 = ThreadLocal.withInitial(Ids::newSha256);

    private Ids() {}

    /** Reads an id given as a JSON string or integer. */
    public static String read(String field, JsonNode value) {
        if (!value.isTextual() && !value.isIntegralNumber()) {
            throw new Problem(ValueProblem.INVALID_ID, field, field + " must be a string or an integer.");
        }
        return check(field, value.asText());
    }

    public static String check(String field, String id) {
        if (id.isBlank()) {
            throw new Problem(ValueProblem.INVALID_ID, field, field + " must not be empty.");
        }
        if (id.codePointCount(0, id.length()) > Limits.ID_CHARACTERS) {
            throw new Problem(
                    ValueProblem.INVALID_ID,
                    field,
                    field + " is longer than the limit of " + Limits.ID_CHARACTERS + " characters.");
        }
        for (int i = 0; i < id.length(); ) {
            int character = id.codePointAt(i);
            // Half a surrogate pair has no UTF-8 form, so two such ids would be stored as one.
            if (Character.isISOControl(character) || Character.getType(character) == Character.SURROGATE) {
                throw new Problem(
                        ValueProblem.INVALID_ID,
                        field,
                        field + " must not contain control characters or broken Unicode.");
            }
            i += Character.charCount(character);
        }
        return id;
    }

    public static String random(String prefix) {
        return prefix + HexFormat.of().formatHex(randomBytes(12));
    }

    public static byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        // Not cached: every copy of a restored snapshot must get different bytes.
        new SecureRandom().nextBytes(bytes);
        return bytes;
    }

    /** 32 hex digits that depend only on the parts. */
    public static String derive(String... parts) {
        return HexFormat.of().formatHex(sha256(String.join("\n", parts).getBytes(UTF_8)), 0, 16);
    }

    public static byte[] sha256(byte[] data) {
        return SHA_256.get().digest(data);
    }

    private static MessageDigest newSha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
