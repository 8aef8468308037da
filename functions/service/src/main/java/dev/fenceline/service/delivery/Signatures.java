package dev.fenceline.service.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.subscriptions.SubscriptionCode;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs a webhook twice: a plain HMAC of the body, and as Standard Webhooks specifies. */
public final class Signatures {
    private static final String STANDARD_PREFIX = "whsec_";
    private static final int MAX_SECRET_CHARACTERS = 256;

    private Signatures() {}

    public static String newSecret() {
        return STANDARD_PREFIX + Base64.getEncoder().encodeToString(Ids.randomBytes(32));
    }

    public static String checkSecret(String secret) {
        if (secret.isBlank() || secret.length() > MAX_SECRET_CHARACTERS) {
            throw new Problem(
                    SubscriptionCode.SECRET_MALFORMED,
                    "secret",
                    "secret must have 1 to " + MAX_SECRET_CHARACTERS
                            + " characters. Leave it out to have one generated.");
        }
        try {
            hmac(standardKey(secret), new byte[0]);
            return secret;
        } catch (IllegalArgumentException e) {
            throw new Problem(
                    SubscriptionCode.SECRET_MALFORMED,
                    "secret",
                    "A secret that starts with whsec_ must go on in base64.");
        }
    }

    /** @param secrets the current one first; only that one makes the plain signature */
    static Map<String, String> headers(String eventId, byte[] body, List<String> secrets, long nowMillis) {
        String timestamp = Long.toString(nowMillis / 1000);
        byte[] signed = (eventId + "." + timestamp + "." + new String(body, UTF_8)).getBytes(UTF_8);
        return Map.of(
                "X-Signature",
                HexFormat.of().formatHex(hmac(secrets.get(0).getBytes(UTF_8), body)),
                "webhook-id",
                eventId,
                "webhook-timestamp",
                timestamp,
                "webhook-signature",
                secrets.stream()
                        .map(secret -> "v1," + Base64.getEncoder().encodeToString(hmac(standardKey(secret), signed)))
                        .collect(Collectors.joining(" ")));
    }

    private static byte[] standardKey(String secret) {
        return secret.startsWith(STANDARD_PREFIX)
                ? Base64.getDecoder().decode(secret.substring(STANDARD_PREFIX.length()))
                : secret.getBytes(UTF_8);
    }

    private static byte[] hmac(byte[] key, byte[] message) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, "HmacSHA256"));
            return mac.doFinal(message);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
