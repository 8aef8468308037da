package dev.fenceline.local.embedded;

import static dev.fenceline.local.embedded.Remote.ADMIN_KEY;
import static dev.fenceline.local.embedded.Remote.T;
import static dev.fenceline.local.embedded.Remote.eventually;
import static dev.fenceline.service.testing.Samples.NOWHERE;
import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static dev.fenceline.service.testing.Samples.updates;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.EventType;
import dev.fenceline.formats.value.Json;
import dev.fenceline.local.cli.Main;
import dev.fenceline.local.demo.WebhookReceiver;
import dev.fenceline.service.delivery.Event;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServeProcessTest {
    private static final Map<String, String> WITH_KEY = Map.of("FENCELINE_ADMIN_KEY", ADMIN_KEY);
    private static final int ASSETS = 300;

    @TempDir
    Path folder;

    @Test
    void aKillAfterAcceptingLosesNothingAndInventsNothing() throws Exception {
        Queue<Event> received = new ConcurrentLinkedQueue<>();
        try (var receiver = new WebhookReceiver(received::add)) {
            int[] plots = {0, NOWHERE, 0};
            for (int step = 0; step < plots.length; step++) {
                try (var serve = CommandProcess.serve(folder, WITH_KEY, "--allow-private-webhooks")) {
                    Remote api = serve.awaitListening(ADMIN_KEY);
                    if (step == 0) {
                        api.ok("POST", "/fences", fence("yard", 0, ""));
                        api.subscribe(receiver);
                    }
                    api.ok("POST", "/locations", everyAsset(plots[step], T + step * 1000L));
                    if (step == 1) {
                        // This kill falls among the webhooks, and the others before the evaluation.
                        eventually().until(() -> !received.isEmpty());
                    }
                }
            }

            try (var serve = CommandProcess.serve(folder, WITH_KEY, "--allow-private-webhooks")) {
                Remote api = serve.awaitListening(ADMIN_KEY);
                eventually().until(() -> received.stream().distinct().count() >= 3 * ASSETS);
                assertThat(api.get("/events?limit=1000").get("items")).hasSize(3 * ASSETS);
            }
            assertThat(receiver.refused()).isZero();
        }

        assertThat(received.stream()
                        .distinct()
                        .collect(groupingBy(Event::assetId, mapping(Event::eventType, toList())))
                        .values())
                .hasSize(ASSETS)
                .containsOnly(List.of(EventType.ENTER, EventType.EXIT, EventType.ENTER));
    }

    @Test
    void showsAGeneratedKeyOnceAndLogsOnlyJsonWithoutIt() throws Exception {
        String key;
        try (var serve = CommandProcess.serve(folder, Map.of())) {
            key = serve.awaitOutput("once: (\\S+)\n");
            Remote api = serve.awaitListening(key);
            assertThat(api.url().getHost()).isEqualTo("127.0.0.1");
            assertThat(api.call("GET", "/osmand/" + key + "?id=a&lat=1&lon=2", "")
                            .statusCode())
                    .isEqualTo(200);
            assertThat(api.call("GET", "/osmand/" + key + "%00", "").body()).doesNotContain(key);
            assertThat(api.call("GET", "/osmand/" + key + "?" + "x".repeat(20_000), "")
                            .body())
                    .contains("16 KB")
                    .doesNotContain(key);
            eventually().until(() -> api.call("GET", "/assets/a", "").statusCode() == 200);

            try (var second = CommandProcess.serve(folder, Map.of())) {
                assertThat(second.awaitExit()).isEqualTo(1);
                assertThat(second.err())
                        .contains("already serving fenceline-data")
                        .hasLineCount(1);
            }
            serve.stop();

            assertThat(serve.err()).doesNotContain(key).contains("\"pings_accepted\":1", "Stopping");
            assertThat(serve.err().lines())
                    .allSatisfy(line -> assertThat(
                                    Json.parseObject(line.getBytes(UTF_8)).has("time"))
                            .isTrue());
            assertThat(folder.resolve("fenceline-data/fenceline.db-wal")).doesNotExist();
        }

        try (var serve = CommandProcess.serve(folder, Map.of())) {
            assertThat(serve.awaitListening(key).get("/keys").get("items")).hasSize(1);
            assertThat(serve.out()).hasLineCount(1);
        }
    }

    @Test
    void refusesAShortAdminKeyWithoutRepeatingIt() throws Exception {
        try (var serve = CommandProcess.serve(folder, Map.of("FENCELINE_ADMIN_KEY", "hunter2"))) {
            assertThat(serve.awaitExit()).isEqualTo(2);
            assertThat(serve.err()).contains("at least 16").doesNotContain("hunter2");
        }
    }

    /** Runs the command, and ends the thread that {@code VICTIM} names once the file {@code now} is there. */
    static final class WithAThreadThatDies {
        private WithAThreadThatDies() {}

        public static void main(String[] args) {
            new Thread(() -> {
                        eventually().until(() -> Files.exists(Path.of("now")));
                        Thread.getAllStackTraces().keySet().stream()
                                .filter(thread -> thread.getName().equals(System.getenv("VICTIM")))
                                .forEach(Thread::interrupt);
                    })
                    .start();
            Main.main(args);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite-writer", "sqlite-sync", "dispatch"})
    void exitsWithAFailureWhenAThreadDies(String thread) throws Exception {
        var environment = Map.of("FENCELINE_ADMIN_KEY", ADMIN_KEY, "VICTIM", thread);
        try (var serve = CommandProcess.serve(WithAThreadThatDies.class, folder, environment)) {
            serve.awaitListening(ADMIN_KEY).ok("POST", "/fences", fence("yard", 0, ""));

            Files.createFile(folder.resolve("now"));

            assertThat(serve.awaitExit()).isEqualTo(1);
            assertThat(serve.err()).contains("\"level\":\"error\"", "The thread " + thread + " failed");
        }
    }

    private static String everyAsset(int plot, long timeMillis) {
        return updates(IntStream.range(0, ASSETS)
                .mapToObj(n -> ping("v" + n, plot, timeMillis))
                .toArray(String[]::new));
    }
}
