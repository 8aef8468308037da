package dev.fenceline.local.embedded;

import static dev.fenceline.local.embedded.Remote.ADMIN_KEY;
import static dev.fenceline.local.embedded.Remote.T;
import static dev.fenceline.local.embedded.Remote.eventually;
import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static dev.fenceline.service.testing.Samples.updates;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Ping;
import dev.fenceline.local.demo.WebhookReceiver;
import dev.fenceline.local.embedded.sqlite.SqliteStore;
import dev.fenceline.service.delivery.Event;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.stores.ParkedKind;
import dev.fenceline.service.stores.Parking;
import dev.fenceline.service.testing.RecordingTelemetry;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedServerTest {
    @TempDir
    Path scratch;

    private Path folder;
    private EmbeddedServer server;
    private Remote api;

    @BeforeEach
    void start() throws IOException {
        folder = Files.createDirectory(scratch.resolve("data"));
        server = EmbeddedServer.start(folder, Settings.DEFAULTS.withPrivateWebhooks(), ADMIN_KEY);
        api = new Remote(server.url(), ADMIN_KEY);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void aPingBecomesASignedWebhookAndATimerFiresWithoutAnother() throws IOException {
        Queue<Event> received = new ConcurrentLinkedQueue<>();
        try (var receiver = new WebhookReceiver(received::add)) {
            api.ok("POST", "/fences", fence("yard", 0, "'dwell_seconds':1"));
            api.subscribe(receiver);

            api.ok("POST", "/locations", updates(ping("van", 0, T)));

            eventually().until(() -> received.size() == 2);
            assertThat(received).extracting(Event::eventType).containsExactly(EventType.ENTER, EventType.DWELL);
        }
    }

    @Test
    void anyIdSurvivesThePath() {
        for (String id : List.of("a/b", "50%?", "a;b=c", "a b+c", "..", "%2F", "caf\u00e9 \ud83d\ude9a", "//")) {
            api.ok("POST", "/fences", fence(id, 0, ""));
            String encoded = URLEncoder.encode(id, UTF_8).replace("+", "%20").replace(".", "%2E");

            assertThat(api.get("/fences/" + encoded).get("id").asText()).isEqualTo(id);
        }
    }

    @Test
    void aKeyInAnotherCaseIsAnotherKeyAlsoOnTheSameConnection() {
        api.get("/fences");

        assertThat(new Remote(server.url(), ADMIN_KEY.replace('a', 'A'))
                        .call("GET", "/fences", "")
                        .statusCode())
                .isEqualTo(401);
    }

    @Test
    void theFolderIsPrivateToItsUser() throws IOException {
        api.ok("POST", "/fences", fence("yard", 0, ""));

        assertThat(permissions(folder)).isEqualTo("rwx------");
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                assertThat(permissions(file)).as("%s", file).isEqualTo("rw-------");
            }
        }
    }

    @Test
    void aFolderThatHoldsOtherThingsKeepsItsPermissions() throws IOException {
        Files.setPosixFilePermissions(scratch, PosixFilePermissions.fromString("rwxr-xr-x"));

        DataFolder.open(scratch).close();

        assertThat(permissions(scratch)).isEqualTo("rwxr-xr-x");
        assertThat(permissions(FolderFiles.database(scratch))).isEqualTo("rw-------");
    }

    @Test
    void aPortInUseIsNamedAndLeavesTheFolderFree() throws IOException {
        Path other = scratch.resolve("other");
        var options = new EmbeddedServer.Options(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port()),
                other,
                Settings.DEFAULTS,
                ADMIN_KEY,
                new PrintWriter(Writer.nullWriter()));

        assertThatThrownBy(() -> EmbeddedServer.start(options))
                .hasMessageContaining("Cannot listen on localhost port " + server.port());

        try (var second = EmbeddedServer.start(other, Settings.DEFAULTS, ADMIN_KEY)) {
            assertThat(second.port()).isNotEqualTo(server.port());
        }
    }

    @Test
    void metricsAreOnAPortOfTheirOwnAndOnlyIfAskedFor() throws IOException {
        var anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        try (var measured = EmbeddedServer.start(new EmbeddedServer.Options(
                anyPort,
                scratch.resolve("other"),
                Settings.DEFAULTS,
                ADMIN_KEY,
                new PrintWriter(Writer.nullWriter()),
                anyPort))) {
            var service = new Remote(measured.url(), ADMIN_KEY);
            var metrics = new Remote(measured.metricsUrl().orElseThrow(), "none");

            service.ok("POST", "/locations", updates(ping("van", 0, T), ping("bus", 0, T)));

            eventually()
                    .untilAsserted(
                            () -> assertThat(metrics.call("GET", "", "").body().lines())
                                    .contains(
                                            "fenceline_pings_accepted_total 2.0",
                                            "fenceline_backlog_seconds{stage=\"evaluate\"} 0.0",
                                            "fenceline_backlog_bytes{stage=\"dispatch\"} 0.0",
                                            "fenceline_queued_webhooks 0.0",
                                            "fenceline_stuck_workers 0.0",
                                            "fenceline_webhook_delay_seconds_bucket{le=\"0.25\"} 0"));
            assertThat(metrics.call("GET", "/../fences", "").statusCode()).isEqualTo(404);
            assertThat(service.call("GET", "/metrics", "").statusCode()).isEqualTo(404);
        }
        assertThat(server.metricsUrl()).isEmpty();
    }

    @Test
    void aKeyMadeBesideARunningServerWorks() {
        try (DataFolder data = DataFolder.open(folder)) {
            var acme = new Remote(
                    server.url(), data.keys().create("acme", Scope.ADMIN, null).key());

            assertThat(acme.get("/keys").get("items")).hasSize(1);
        }
    }

    @Test
    void aRunningServerPicksUpWhatIsRedriven() {
        api.ok("POST", "/fences", fence("yard", 0, ""));
        var record = AssetRecord.pings(
                new AssetKey("default", "van"), System.currentTimeMillis(), List.of(new Ping(10.005, 50.005, T, 0)));
        try (var store = new SqliteStore(
                FolderFiles.database(folder), new RecordingTelemetry(), ServiceClock.SYSTEM, Settings.DEFAULTS)) {
            new Parking(store.backend().blobs(), store.backend().telemetry())
                    .park(ParkedKind.STREAM_RECORD, 0, record.toBytes(), null);
        }

        try (DataFolder data = DataFolder.openExisting(folder)) {
            assertThat(data.redrive().redriven()).isEqualTo(1);
        }

        eventually().until(() -> api.get("/events").get("items").size() == 1);
    }

    @Test
    void whatIsNoDataFolderIsRefusedByName() throws IOException {
        Path file = Files.createFile(scratch.resolve("file"));
        Path foreign = Files.createDirectory(scratch.resolve("foreign"));
        Files.writeString(FolderFiles.database(foreign), "Not what SQLite writes.".repeat(100));

        assertThatThrownBy(() -> DataFolder.openExisting(scratch.resolve("slip")))
                .hasMessageContaining("slip is not a Fenceline data folder");
        assertThatThrownBy(() -> DataFolder.open(file)).hasMessageContaining("a file is in the way");
        assertThatThrownBy(() -> DataFolder.open(foreign)).hasMessageContainingAll("foreign", "not a database");
    }

    private static String permissions(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
