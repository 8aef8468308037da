package dev.fenceline.local.stack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.store.AwsBackend;
import dev.fenceline.aws.store.BulkLoader;
import dev.fenceline.aws.testing.EmulatedStack;
import dev.fenceline.aws.testing.Emulator;
import dev.fenceline.aws.testing.InProcessFunction;
import dev.fenceline.aws.testing.Pipeline;
import dev.fenceline.aws.testing.Subscriber;
import dev.fenceline.local.cli.Run;
import dev.fenceline.local.embedded.EmbeddedServer;
import dev.fenceline.local.embedded.FolderCopy;
import dev.fenceline.local.embedded.Remote;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.RecordingTelemetry;
import dev.fenceline.service.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A folder that a server writes, and a stack on the emulator to move it to. */
@ExtendWith(OperatorsAws.class)
abstract class MigrationFixture {
    static final int NEXT_DOOR = 1;

    final Subscriber subscriber = new Subscriber();
    final RecordingTelemetry telemetry = new RecordingTelemetry();
    final Map<String, String> parameters = new HashMap<>(Map.of("AllowPrivateWebhooks", "true"));

    @TempDir
    Path folder;

    @TempDir
    Path scratch;

    EmulatedStack stack;
    Pipeline pipeline;
    String key;

    @AfterEach
    void close() {
        subscriber.close();
        pipeline.close();
    }

    void deploy() {
        stack = new EmulatedStack(Emulator.shared(), parameters);
        pipeline = new Pipeline(stack, function -> new InProcessFunction(stack, function));
        pipeline.sweep();
    }

    Settings settings() {
        return StackSetting.of(parameters).withRetryDelays(List.of(Duration.ofMinutes(2)));
    }

    EmbeddedServer serve() throws IOException {
        return EmbeddedServer.start(folder, settings(), Remote.ADMIN_KEY);
    }

    /** A new owner, with a yard and a subscription. */
    Remote subscribed(EmbeddedServer server) {
        key = server.keys().create("acme", Scope.ADMIN, null).key();
        var api = new Remote(server.url(), key);
        api.ok("POST", "/fences", Samples.fence("yard", 0, ""));
        api.ok("POST", "/subscriptions", "{'callback_url':'" + subscriber.url() + "'}");
        return api;
    }

    Run migrateByCommand(String... flags) {
        return Run.of(Stream.concat(
                        Stream.of("migrate", "--data", folder, "--stack", stack.name(), "--scratch", scratch),
                        Stream.of(flags))
                .toArray());
    }

    Migration.Outcome migrate(Path from, Consumer<Migration.Standing> onProgress) throws IOException {
        try (var copy = FolderCopy.of(from, scratch)) {
            return migration(onProgress).run(copy, false);
        }
    }

    /** On the stack's clock, where a wait takes no time. */
    Migration migration(Consumer<Migration.Standing> onProgress) {
        var clock = new ServiceClock() {
            @Override
            public long nowMillis() {
                return stack.clock().nowMillis();
            }

            @Override
            public void sleep(long millis) {
                stack.clock().skip(Duration.ofMillis(millis));
            }
        };
        return new Migration(
                AwsBackend.of(stack.access(), telemetry, settings(), clock),
                new BulkLoader(stack.access(), telemetry, clock),
                onProgress);
    }

    void letMinutesPass(int minutes) {
        for (int minute = 0; minute < minutes; minute++) {
            pipeline.drain();
            stack.clock().skip(Duration.ofMinutes(1));
            pipeline.sweep();
        }
        pipeline.drain();
    }

    JsonNode call(String method, String target, String json) {
        return pipeline.call(key, method, target, json).ok();
    }

    JsonNode items(String target) {
        return call("GET", target, "").get("items");
    }

    List<String> received() {
        return subscriber.accepted().stream()
                .map(Subscriber.Webhook::event)
                .map(event -> event.get("event_type").asText() + " "
                        + event.get("asset_id").asText())
                .toList();
    }

    /** A hundred pings in the yard, a hundred next door, and so on. */
    static String track(String asset, int fromStep, int untilStep) {
        return Samples.updates(IntStream.range(fromStep, untilStep)
                .mapToObj(step -> ping(asset, step / 100 % 2 == 0 ? 0 : NEXT_DOOR, step))
                .toArray(String[]::new));
    }

    static String ping(String asset, int plot, int step) {
        return Samples.ping(asset, plot, Remote.T + step * 10_000L);
    }

    /** By name, the time of each file's last change and its bytes. */
    static Map<String, String> filesOf(Path folder) throws IOException {
        Map<String, String> files = new TreeMap<>();
        try (Stream<Path> listed = Files.list(folder)) {
            for (Path file : listed.toList()) {
                files.put(
                        file.getFileName().toString(),
                        Files.getLastModifiedTime(file) + Files.readString(file, ISO_8859_1));
            }
        }
        return files;
    }
}
