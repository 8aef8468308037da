package dev.fenceline.local.embedded.http;

import static dev.fenceline.local.embedded.Remote.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.testing.RecordingTelemetry;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class HttpFrontTest {
    @Test
    void tellsWhenItsSelectorsNoLongerRun() {
        var front = new HttpFront(
                HttpFront.address("127.0.0.1", 0),
                "--port",
                request -> CompletableFuture.completedFuture(ApiResponse.empty(204)),
                new RecordingTelemetry());
        try (front) {
            front.isListening();
            eventually().until(front::isListening);
        }

        front.isListening();

        assertThat(front.isListening()).isFalse();
    }
}
