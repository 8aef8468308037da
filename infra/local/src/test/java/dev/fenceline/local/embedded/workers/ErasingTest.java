package dev.fenceline.local.embedded.workers;

import static dev.fenceline.local.embedded.Remote.ADMIN_KEY;
import static dev.fenceline.local.embedded.Remote.T;
import static dev.fenceline.service.testing.Samples.fence;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.local.embedded.ScratchStore;
import dev.fenceline.service.Service;
import dev.fenceline.service.delivery.DeliveryMessage;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.testing.ApiClient;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ErasingTest extends ScratchStore {
    private static final int PINGS = 60;

    /** One asset's webhooks succeed, another's fail and wait in lines, and a third's hang and so stay in the queue. */
    @Test
    void nothingOfAnErasedAssetButItsIdIsLeftInTheFiles() throws IOException {
        var service = new Service(store.backend(), ADMIN_KEY);
        var api = new ApiClient(service.wholeApi(), ADMIN_KEY);
        var attempts = new AtomicInteger();
        var answer = new CompletableFuture<Void>();
        try (var workers = new Workers(store, service, (url, headers, body) -> {
            attempts.incrementAndGet();
            if (new String(body, UTF_8).contains("hanging")) {
                answer.join();
            }
            return WebhookClient.Answer.status(new String(body, UTF_8).contains("failing") ? 500 : 200);
        })) {
            workers.start();
            api.ok("POST", "/fences", fence("yard", 0, ""));
            api.ok("POST", "/subscriptions", "{'callback_url':'https://subscriber.example/hook'}");
            report(api, "hanging");
            asTimePasses(() -> assertThat(attempts).hasValue(1));
            List.of("failing", "served", "kept").forEach(asset -> report(api, asset));
            asTimePasses(() -> {
                assertThat(api.items("/deliveries?limit=1000")).hasSize(3 * PINGS);
                assertThat(attempts).hasValueGreaterThan(2 * PINGS);
            });
            assertThat(marksOnDisk()).hasSize(8);
            assertThat(store.queuedMessages()).isGreaterThanOrEqualTo(PINGS);

            api.ok("DELETE", "/assets/hanging?erase=true", "");
            api.ok("DELETE", "/assets/failing?erase=true", "");
            api.ok("DELETE", "/assets/served?erase=true", "");

            asTimePasses(() -> {
                workers.trim();
                workers.overwrite();
                assertThat(marksOnDisk()).containsExactly("name of kept", "ping of kept");
                // Messages are in Base64, which hides their marks.
                assertThat(store.queue().lanes())
                        .flatMap(lane -> store.queue().after(lane, 0, 1_000))
                        .allMatch(message ->
                                DeliveryMessage.fromBody(message.body()).carried() == null);
            });
            assertThat(api.column("/events?limit=1000", "asset_id"))
                    .hasSize(PINGS)
                    .containsOnly("kept");

            answer.complete(null);
        }
        assertThat(api.items("/deliveries?limit=1000")).hasSize(PINGS);
    }

    /** The marks are stored wherever a profile or a ping is: in both logs, the asset, its track, events and deliveries. */
    private static void report(ApiClient api, String asset) {
        api.ok("PATCH", "/assets/" + asset, "{'name':'name of " + asset + "'}");
        for (int n = 0; n < PINGS; n++) {
            api.ok(
                    "POST",
                    "/locations",
                    "{'device_id':'%s','lat':50.005,'lng':%s,'ts':%d,'event_data':{'n':%d,'note':'ping of %1$s'}}"
                            .formatted(asset, n % 2 == 0 ? "10.005" : "10.015", T - (PINGS - n) * 60_000L, n));
        }
    }

    private List<String> marksOnDisk() throws IOException {
        String bytes = bytesOnDisk();
        return List.of("hanging", "failing", "served", "kept").stream()
                .flatMap(asset -> List.of("name of " + asset, "ping of " + asset).stream())
                .filter(bytes::contains)
                .toList();
    }
}
