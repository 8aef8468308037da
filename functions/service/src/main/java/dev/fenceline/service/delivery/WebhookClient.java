package dev.fenceline.service.delivery;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Posts a webhook. A simulation replaces it. Thread-safe. */
public interface WebhookClient {
    /**
     * Has a status code or an error. An error never quotes the URL or a header.
     *
     * @param retryAfterMillis how long the subscriber asked to be left alone, or 0
     */
    record Answer(@Nullable Integer statusCode, @Nullable String error, boolean timedOut, long retryAfterMillis) {
        private static final int GONE = 410;
        private static final int TOO_MANY_REQUESTS = 429;

        public static Answer status(int statusCode) {
            return status(statusCode, 0);
        }

        public static Answer status(int statusCode, long retryAfterMillis) {
            return new Answer(statusCode, null, false, retryAfterMillis);
        }

        public static Answer failure(String error) {
            return new Answer(null, error, false, 0);
        }

        public static Answer timeout() {
            return new Answer(null, "The subscriber did not answer in time.", true, 0);
        }

        boolean isSuccess() {
            return statusCode != null && statusCode / 100 == 2;
        }

        boolean isGone() {
            return statusCode != null && statusCode == GONE;
        }

        /** Whether it asks for no request at all for a time. */
        boolean isHold() {
            return statusCode != null && statusCode == TOO_MANY_REQUESTS && retryAfterMillis > 0;
        }

        String whatWentWrong() {
            return error != null ? error : "The subscriber answered " + statusCode + ".";
        }
    }

    Answer post(String url, Map<String, String> headers, byte[] body);
}
