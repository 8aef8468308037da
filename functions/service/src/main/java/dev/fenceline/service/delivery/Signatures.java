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
import java.util.StringJoiner;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs a webhook twice: a plain HMAC of the body, and as Standard Webhooks specifies. */
public final class Signatures {
    private static final String STANDARD_PREFIX = "whsec_";
    private static final int MAX_SECRET_CHARACTERS = 256;

    private static final ThreadLocal<Mac> HMAC = ThreadLocal.withInitial(Signatures::newHmac);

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
            hmac(standardKey(secret));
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
        byte[] start = (eventId + "." + timestamp + ".").getBytes(UTF_8);
        var standard = new StringJoiner(" ");
        for (String secret : secrets) {
            Mac mac = hmac(standardKey(secret));
            mac.update(start);
            standard.add("v1," + Base64.getEncoder().encodeToString(mac.doFinal(body)));
        }
        return Map.of(
                "X-Signature",
                HexFormat.of().formatHex(hmac(secrets.get(0).getBytes(UTF_8)).doFinal(body)),
                "webhook-id",
                eventId,
                "webhook-timestamp",
                timestamp,
                "webhook-signature",
                standard.toString());
    }

    private static byte[] standardKey(String secret) {
        return secret.startsWith(STANDARD_PREFIX)
                ? Base64.getDecoder().decode(secret.substring(STANDARD_PREFIX.length()))
                : secret.getBytes(UTF_8);
    }

    /** It is the thread's own, until the next call. */
    private static Mac hmac(byte[] key) {
        try {
            Mac mac = HMAC.get();
            mac.init(new SecretKeySpec(key, "HmacSHA256"));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Mac newHmac() {
        try {
            return Mac.getInstance("HmacSHA256");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
