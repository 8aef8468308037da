package dev.fenceline.local.stack;

import static dev.fenceline.local.embedded.Remote.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.store.AwsBackend;
import dev.fenceline.aws.store.BulkLoader;
import dev.fenceline.aws.testing.EmulatedStack;
import dev.fenceline.aws.testing.Emulator;
import dev.fenceline.aws.testing.InProcessFunction;
import dev.fenceline.aws.testing.Pipeline;
import dev.fenceline.aws.testing.Subscriber;
import dev.fenceline.local.cli.Main;
import dev.fenceline.local.cli.Run;
import dev.fenceline.local.embedded.CommandProcess;
import dev.fenceline.local.embedded.EmbeddedServer;
import dev.fenceline.local.embedded.FolderCopy;
import dev.fenceline.local.embedded.Remote;
import dev.fenceline.local.embedded.sqlite.SqliteStore;
import dev.fenceline.local.embedded.workers.Workers;
import dev.fenceline.service.Service;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.RecordingTelemetry;
import dev.fenceline.service.testing.Samples;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** {@code migrate}, from folders that a server wrote to stacks on the emulator. */
@ExtendWith(OperatorsAws.class)
class MigrationTest {
    private static final int NEXT_DOOR = 1;
    private static final List<String> LISTS = List.of(
            "/fences",
            "/fences/yard/revisions",
            "/fences/yard/assets",
            "/assets",
            "/assets?tag=night",
            "/assets/bus/track?limit=1000",
            "/visits",
            "/events",
            "/keys",
            "/subscriptions",
            "/deliveries",
            "/audit");

    private final Subscriber subscriber = new Subscriber();
    private final RecordingTelemetry telemetry = new RecordingTelemetry();
    private final Map<String, String> parameters = new HashMap<>(Map.of("AllowPrivateWebhooks", "true"));

    @TempDir
    Path folder;

    @TempDir
    Path scratch;

    private EmulatedStack stack;
    private Pipeline pipeline;
    private String key;

    @AfterEach
    void close() {
        subscriber.close();
        pipeline.close();
    }

    @Test
    void theStackShowsWhatServeDidAndGoesOnFromThere() throws IOException {
        deploy();
        leaveWhatDoctorLeaves();
        Map<String, JsonNode> lists = new LinkedHashMap<>();
        String deviceKey;
        try (EmbeddedServer server = serve()) {
            Remote api = subscribed(server);
            deviceKey = api.ok("POST", "/keys", "{'scope':'ingest'}").get("key").asText();
            api.ok("POST", "/fences", Samples.fence("yard", 0, "'name':'North yard'"));
            api.ok("PATCH", "/assets/bus", "{'name':'Night bus','tags':['night']}");
            api.ok("POST", "/locations", track("bus", 0, 300));
            eventually().untilAsserted(() -> {
                assertThat(api.get("/deliveries").findValuesAsText("status"))
                        .containsExactly("delivered", "delivered", "delivered");
                assertThat(api.get("/fences/yard/revisions").findValuesAsText("settled"))
                        .containsOnly("true");
            });
            LISTS.forEach(list -> lists.put(list, api.get(list).get("items")));
        }
        Map<String, String> filesBefore = filesOf(folder);

        Run run = migrateByCommand();

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.err()).contains("Copied assets: 1", "now holds").doesNotContain("earlier release");
        assertThat(filesOf(folder)).isEqualTo(filesBefore);
        assertThat(scratch).isEmptyDirectory();
        lists.forEach((list, items) -> {
            assertThat(items).as(list).isNotEmpty();
            assertThat(items(list)).as(list).isEqualTo(items);
        });
        letMinutesPass(3);
        assertThat(received()).containsExactly("enter bus", "exit bus", "enter bus");

        pipeline.call(deviceKey, "POST", "/locations", Samples.updates(ping("bus", NEXT_DOOR, 300)))
                .ok();
        pipeline.drain();
        assertThat(received()).containsExactly("enter bus", "exit bus", "enter bus", "exit bus");
        assertThat(items("/events").findValuesAsText("event_type")).containsExactly("enter", "exit", "enter", "exit");

        JsonNode visits = items("/visits");
        assertThat(migrateByCommand().err()).contains("already holds");
        assertThat(items("/visits")).isEqualTo(visits);
    }

    @Test
    void whatACrashLeftUndoneIsDoneOnceThoughEveryPageIsCutShort(@TempDir Path crashed) throws IOException {
        parameters.put("RetrySeconds", "120");
        deploy();
        subscriber.answer(event -> 500);
        try (EmbeddedServer server = serve()) {
            Remote api = subscribed(server);
            api.ok("POST", "/locations", track("bus", 0, 150));
            eventually()
                    .until(() -> api.get("/deliveries")
                            .findValuesAsText("status_code")
                            .contains("500"));
        }
        try (var store = new SqliteStore(folder.resolve("fenceline.db"), telemetry, ServiceClock.SYSTEM, settings())) {
            var service = new Service(store.backend(), null);
            var api = new ApiClient(service.wholeApi(), key);
            api.ok("POST", "/locations", track("bus", 150, 250));
            api.ok("POST", "/locations", Samples.updates(ping("van", 0, 0)));
            Workers.evaluateAllWaiting(store, service.evaluator());
            api.ok("POST", "/locations", Samples.updates(ping("van", NEXT_DOOR, 9)));
            // A late ping, which splits the bus's first visit.
            api.ok("POST", "/locations", Samples.updates(Samples.ping("bus", NEXT_DOOR, Remote.T + 505_000)));
            for (String name : filesOf(folder).keySet()) {
                Files.copy(folder.resolve(name), crashed.resolve(name));
            }
        }
        Map<String, String> filesBefore = filesOf(crashed);
        assertThat(filesBefore.get("fenceline.db-wal")).contains("van");
        subscriber.answer(event -> 204);

        Set<Migration.Standing> cutAt = new HashSet<>();
        for (boolean isDone = false; !isDone; ) {
            try {
                migrate(crashed, standing -> {
                    if (cutAt.add(standing)) {
                        throw new CancellationException();
                    }
                });
                isDone = true;
            } catch (CancellationException e) {
                // The stack is live all the while.
                letMinutesPass(1);
            }
        }
        letMinutesPass(5);

        assertThat(cutAt).map(Migration.Standing::step).contains("assets", "batches of waiting events", "rows of keys");
        assertThat(received())
                .filteredOn(webhook -> webhook.endsWith("bus"))
                .containsExactly("enter bus", "exit bus", "enter bus", "correction bus", "correction bus");
        assertThat(received()).filteredOn(webhook -> webhook.endsWith("van")).containsExactly("enter van", "exit van");
        assertThat(items("/events")).hasSize(7);
        assertThat(items("/visits?asset_id=bus")).hasSize(3);
        assertThat(items("/assets").findValuesAsText("settled")).containsExactly("true", "true");
        assertThat(items("/deliveries").findValuesAsText("status")).containsOnly("delivered");
        assertThat(filesOf(crashed)).isEqualTo(filesBefore);
        assertThat(telemetry.warnings()).isEmpty();
    }

    @Test
    void aReaderOfTheFeedGoesOnWithItsCursor() throws IOException {
        deploy();
        JsonNode page;
        try (EmbeddedServer server = serve()) {
            Remote api = subscribed(server);
            api.ok("POST", "/locations", track("bus", 0, 150));
            eventually().until(() -> api.get("/events/feed").get("items").size() == 2);
            page = api.get("/events/feed?limit=1");
        }
        try (var store = new SqliteStore(folder.resolve("fenceline.db"), telemetry, ServiceClock.SYSTEM, settings())) {
            new ApiClient(new Service(store.backend(), null).wholeApi(), key)
                    .ok("POST", "/locations", track("bus", 150, 250));
        }

        migrate(folder, standing -> {});
        call("POST", "/locations", track("bus", 250, 350));
        letMinutesPass(1);

        List<JsonNode> read = new ArrayList<>(page.get("items").valueStream().toList());
        do {
            page = call("GET", "/events/feed?cursor=" + page.get("next").asText(), "");
            page.get("items").forEach(read::add);
        } while (!page.get("caught_up").asBoolean());
        assertThat(read).hasSize(4).containsExactlyElementsOf(items("/events"));
    }

    @Test
    void theTimeOfTheMoveIsNoSilence() throws IOException {
        parameters.put("OfflineAfterSeconds", "600");
        deploy();
        leaveWhatDoctorLeaves();
        try (EmbeddedServer server = serve()) {
            subscribed(server).ok("POST", "/locations", Samples.updates(ping("bus", 0, 0), ping("van", 0, 0)));
            eventually().until(() -> received().size() == 2);
        }
        stack.clock().skip(Duration.ofHours(1));

        migrate(folder, standing -> stack.clock().skip(Duration.ofMinutes(10)));
        letMinutesPass(5);
        assertThat(received()).hasSize(2);
        call("POST", "/locations", Samples.updates(ping("bus", 0, 1)));
        letMinutesPass(7);

        assertThat(received()).hasSize(3).endsWith("offline van");
    }

    @Test
    void aFolderOfTheFirstReleaseIsTakenWithItsWork() throws IOException, SQLException {
        key = "fl_f0ac9f0ac55a9f67f41b7064_74afeef1f9811063f927af46b9050cbbb40aae0556439bdb7c22a2e4fa520daf";

        migrateFixture("version-1.sql");
        pipeline.drain();

        assertThat(items("/fences").findValuesAsText("id")).containsExactly("hub", "road", "yard");
        assertThat(received()).containsExactlyInAnyOrder("enter in-queue", "enter in-outbox", "enter in-stream");
    }

    @Test
    void aFolderOfTheSecondReleaseIsTakenWithItsWork() throws IOException, SQLException {
        key = "fl_90cc551c8187ef894422a250_7e85f74fbff33f788f1c93065f1b43e06964164d47b9d92d4cff34cd40fcd223";

        migrateFixture("version-2.sql");
        letMinutesPass(6);

        assertThat(received())
                .filteredOn(webhook -> !webhook.endsWith("half-done"))
                .containsExactlyInAnyOrder(
                        "enter in-queue", "enter in-outbox", "enter in-stream", "correction waiting", "exit in-order");
        assertThat(items("/visits?asset_id=half-done")).hasSize(18);
        assertThat(items("/events?asset_id=erased")).isEmpty();
        assertThat(items("/assets").findValuesAsText("settled")).containsOnly("true");
    }

    @Test
    void whatWouldMixOrChangeDataIsRefused() throws IOException {
        deploy();
        migrateByCommand().assertFailed(2, "not a Fenceline data folder");
        Settings longer = settings().withTrackRetention(Duration.ofDays(365));
        try (EmbeddedServer server = EmbeddedServer.start(folder, longer, Remote.ADMIN_KEY)) {
            subscribed(server);
            migrateByCommand().assertFailed(2, "still serving");
        }
        migrateByCommand().assertFailed(2, "TrackDays is 30 in the stack, and was 365", "--allow-other-settings");

        var keys = new Service(stack.backend(), null).keys();
        String stranger = keys.create("other", Scope.ADMIN, null).stored().id();
        migrateByCommand("--allow-other-settings").assertFailed(2, "holds other data (keys)");
        keys.revoke("other", stranger);

        try (var copy = FolderCopy.of(folder, scratch)) {
            assertThatThrownBy(() -> serve().close()).hasMessageContaining("or migrating it");
            // While one migration is at its first page, another runs to the end.
            Migration overtaken = migration(standing -> migration(other -> {}).run(copy, true));
            assertThatThrownBy(() -> overtaken.run(copy, true)).hasMessageContaining("Another migration");
        }
        assertThat(items("/fences")).hasSize(1);

        serve().close();
        migrateByCommand().assertFailed(2, "holds other data", "before that changed");
        assertThat(scratch).isEmptyDirectory();
    }

    @Test
    void servesOwnAdminKeyWorksOnceItIsGivenAndUntilItIsRevoked() throws IOException, InterruptedException {
        deploy();
        try (EmbeddedServer server = serve()) {
            new Remote(server.url(), Remote.ADMIN_KEY).ok("POST", "/fences", Samples.fence("yard", 0, ""));
        }
        migrate(folder, standing -> {});
        key = Remote.ADMIN_KEY;
        assertThat(migrateByCommand().err()).contains("If serve had FENCELINE_ADMIN_KEY");
        assertThat(pipeline.call(key, "GET", "/fences", "").status()).isEqualTo(401);

        Map<String, String> environment = new HashMap<>(stack.emulator().variables());
        environment.put("FENCELINE_ADMIN_KEY", key);
        List<String> command = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "migrate",
                "--data=" + folder,
                "--stack=" + stack.name());
        try (var process = new CommandProcess(scratch, environment, command)) {
            assertThat(process.awaitExit()).as(process.err()).isZero();
            assertThat(process.out() + process.err()).doesNotContain(key);
        }

        assertThat(items("/fences")).hasSize(1);
        assertThat(pipeline.call(key + "x", "GET", "/fences", "").status()).isEqualTo(401);
        assertThat(items("/keys").findValuesAsText("id")).containsExactly("operator");
        call("DELETE", "/keys/operator", "");
        assertThat(pipeline.call(key, "GET", "/fences", "").status()).isEqualTo(401);
    }

    private void deploy() {
        stack = new EmulatedStack(Emulator.shared(), parameters);
        pipeline = new Pipeline(stack, function -> new InProcessFunction(stack, function));
        pipeline.sweep();
    }

    /** Ends by giving its subscription this test's receiver, before anything is sent. */
    private void migrateFixture(String name) throws IOException, SQLException {
        deploy();
        stack.clock().skip(Duration.ofMillis(Remote.T - stack.clock().nowMillis()));
        try (InputStream fixture = SqliteStore.class.getResourceAsStream(name);
                var connection = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("fenceline.db"));
                var statement = connection.createStatement()) {
            statement.executeUpdate(new String(fixture.readAllBytes(), UTF_8));
        }
        Files.setLastModifiedTime(folder.resolve("fenceline.db"), FileTime.fromMillis(Remote.T));
        Map<String, String> filesBefore = filesOf(folder);

        assertThat(migrate(folder, standing -> {}).areSettingsKnown()).isFalse();

        assertThat(filesOf(folder)).isEqualTo(filesBefore);
        call(
                "PATCH",
                "/subscriptions/" + items("/subscriptions").at("/0/id").asText(),
                "{'callback_url':'" + subscriber.url() + "'}");
    }

    /** It also leaves the functions warm. */
    private void leaveWhatDoctorLeaves() {
        var keys = new Service(stack.backend(), null).keys();
        var issued = keys.create(DeployedStack.PROBE_OWNER, Scope.ADMIN, null);
        key = issued.key();
        call("POST", "/fences", Samples.fence("probe", 0, ""));
        call("POST", "/locations", Samples.updates(ping("probe", 0, 0)));
        pipeline.drain();
        call("DELETE", "/fences/probe", "");
        call("DELETE", "/assets/probe?erase=true", "");
        keys.revoke(DeployedStack.PROBE_OWNER, issued.stored().id());
        pipeline.drain();
    }

    private Settings settings() {
        return StackSetting.of(parameters).withRetryDelays(List.of(Duration.ofMinutes(2)));
    }

    private EmbeddedServer serve() throws IOException {
        return EmbeddedServer.start(folder, settings(), Remote.ADMIN_KEY);
    }

    /** A new owner, with a yard and a subscription. */
    private Remote subscribed(EmbeddedServer server) {
        key = server.keys().create("acme", Scope.ADMIN, null).key();
        var api = new Remote(server.url(), key);
        api.ok("POST", "/fences", Samples.fence("yard", 0, ""));
        api.ok("POST", "/subscriptions", "{'callback_url':'" + subscriber.url() + "'}");
        return api;
    }

    private Run migrateByCommand(String... flags) {
        return Run.of(Stream.concat(
                        Stream.of("migrate", "--data", folder, "--stack", stack.name(), "--scratch", scratch),
                        Stream.of(flags))
                .toArray());
    }

    private Migration.Outcome migrate(Path from, Consumer<Migration.Standing> onProgress) throws IOException {
        try (var copy = FolderCopy.of(from, scratch)) {
            return migration(onProgress).run(copy, false);
        }
    }

    /** On the stack's clock, where a wait takes no time. */
    private Migration migration(Consumer<Migration.Standing> onProgress) {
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

    private void letMinutesPass(int minutes) {
        for (int minute = 0; minute < minutes; minute++) {
            pipeline.drain();
            stack.clock().skip(Duration.ofMinutes(1));
            pipeline.sweep();
        }
        pipeline.drain();
    }

    private JsonNode call(String method, String target, String json) {
        return pipeline.call(key, method, target, json).ok();
    }

    private JsonNode items(String target) {
        return call("GET", target, "").get("items");
    }

    private List<String> received() {
        return subscriber.accepted().stream()
                .map(Subscriber.Webhook::event)
                .map(event -> event.get("event_type").asText() + " "
                        + event.get("asset_id").asText())
                .toList();
    }

    /** A hundred pings in the yard, a hundred next door, and so on. */
    private static String track(String asset, int fromStep, int untilStep) {
        return Samples.updates(IntStream.range(fromStep, untilStep)
                .mapToObj(step -> ping(asset, step / 100 % 2 == 0 ? 0 : NEXT_DOOR, step))
                .toArray(String[]::new));
    }

    private static String ping(String asset, int plot, int step) {
        return Samples.ping(asset, plot, Remote.T + step * 10_000L);
    }

    /** By name, the time of each file's last change and its bytes. */
    private static Map<String, String> filesOf(Path folder) throws IOException {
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
