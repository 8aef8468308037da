package dev.fenceline.local.embedded.sqlite;

import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static dev.fenceline.service.testing.Samples.updates;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fenceline.local.embedded.workers.Workers;
import dev.fenceline.service.Service;
import dev.fenceline.service.api.http.ApiRequest;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.RecordingTelemetry;
import dev.fenceline.service.testing.TestService;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A disk whose syncs the test can hold up or fail. */
class DiskSyncTest {
    private static final String ADMIN_KEY = TestService.ADMIN_KEY;
    private static final String ENTER = updates(ping("van", 0, 1_700_000_000_000L));

    @TempDir
    Path folder;

    private volatile CompletableFuture<Void> diskIsReady = CompletableFuture.completedFuture(null);
    private final AtomicInteger webhooks = new AtomicInteger();
    private SqliteStore store;
    private Service service;
    private ApiClient direct;

    @BeforeEach
    void open() {
        store = new SqliteStore(
                folder.resolve("fenceline.db"),
                new RecordingTelemetry(),
                ServiceClock.SYSTEM,
                Settings.DEFAULTS,
                real -> () -> {
                    diskIsReady.join();
                    real.sync();
                });
        service = new Service(store.backend(), ADMIN_KEY);
        direct = new ApiClient(service.wholeApi(), ADMIN_KEY);
        direct.ok("POST", "/fences", fence("yard", 0, ""));
        direct.ok("POST", "/subscriptions", "{'callback_url':'https://subscriber.example/hook'}");
    }

    @AfterEach
    void close() {
        diskIsReady.complete(null);
        store.close();
    }

    @Test
    void aWriteWaitsForTheDisk() {
        diskIsReady = new CompletableFuture<>();
        Thread writer = startAndAwaitStuck(() -> store.backend().blobs().put("name", new byte[1]));

        diskIsReady.complete(null);

        await().until(() -> !writer.isAlive());
    }

    @Test
    void thePipelineRunsAheadOfTheDiskButNoAnswerOrWebhookDoes() {
        var api = store.runAheadOfDisk(service.wholeApi()::handle);
        try (var workers = new Workers(store, service, (url, headers, body) -> {
            webhooks.incrementAndGet();
            return WebhookClient.Answer.status(200);
        })) {
            workers.start();
            diskIsReady = new CompletableFuture<>();
            CompletableFuture<ApiResponse> answer = post(api);
            await().until(() -> Thread.getAllStackTraces().keySet().stream()
                    .anyMatch(thread -> thread.getName().equals("send") && waitsForDisk(thread)));

            assertThat(direct.column("/events", "event_type")).containsExactly("enter");
            assertThat(answer).isNotDone();
            assertThat(webhooks).hasValue(0);

            diskIsReady.complete(null);
            await().until(() -> webhooks.get() == 1);
            assertThat(answer.join().status()).isEqualTo(202);
        }
    }

    @Test
    void afterOneFailedSyncNothingIsAcknowledgedAgain() {
        var api = store.runAheadOfDisk(service.wholeApi()::handle);
        diskIsReady = CompletableFuture.failedFuture(new IOException("Input/output error"));
        assertThat(post(api).join().status()).isEqualTo(503);

        diskIsReady = CompletableFuture.completedFuture(null);

        assertThat(post(api).join().status()).isEqualTo(503);
    }

    private static CompletableFuture<ApiResponse> post(Function<ApiRequest, CompletableFuture<ApiResponse>> api) {
        return api.apply(new ApiRequest(
                "POST",
                "/locations",
                "",
                Map.of("authorization", "Bearer " + ADMIN_KEY),
                ENTER.replace('\'', '"').getBytes(UTF_8)));
    }

    private static Thread startAndAwaitStuck(Runnable work) {
        var thread = new Thread(work);
        thread.start();
        await().until(() -> waitsForDisk(thread));
        return thread;
    }

    private static boolean waitsForDisk(Thread thread) {
        return thread.getState() == Thread.State.WAITING
                && Stream.of(thread.getStackTrace())
                        .anyMatch(frame -> frame.getMethodName().equals("awaitDisk"));
    }
}
