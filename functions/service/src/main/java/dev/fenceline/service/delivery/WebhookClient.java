package dev.fenceline.service.delivery;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Posts a webhook. A simulation replaces it. Thread-safe. */
public interface WebhookClient {
    /** Has a status code or an error. An error never quotes the URL. */
    record Answer(@Nullable Integer statusCode, @Nullable String error, boolean timedOut) {
        public static Answer status(int statusCode) {
            return new Answer(statusCode, null, false);
        }

        public static Answer failure(String error) {
            return new Answer(null, error, false);
        }

        public static Answer timeout() {
            return new Answer(null, "The subscriber did not answer in time.", true);
        }

        boolean isSuccess() {
            return statusCode != null && statusCode / 100 == 2;
        }
    }

    Answer post(String url, Map<String, String> headers, byte[] body);
}
