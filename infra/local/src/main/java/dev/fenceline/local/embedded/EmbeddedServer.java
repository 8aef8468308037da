package dev.fenceline.local.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.formats.value.Faults;
import dev.fenceline.local.embedded.http.HttpFront;
import dev.fenceline.local.embedded.sqlite.SqliteStore;
import dev.fenceline.local.embedded.workers.Workers;
import dev.fenceline.service.Service;
import dev.fenceline.service.delivery.HttpWebhookClient;
import dev.fenceline.service.keys.Keys;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.settings.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The whole service, running in this process on one data folder. */
public final class EmbeddedServer implements AutoCloseable {
    /**
     * @param address port 0 takes a free one
     * @param adminKey an admin key of the default owner that is valid without being stored
     * @param log gets one JSON object a line
     * @param metricsAddress where Prometheus may read, if anywhere
     */
    public record Options(
            InetSocketAddress address,
            Path folder,
            Settings settings,
            @Nullable String adminKey,
            PrintWriter log,
            @Nullable InetSocketAddress metricsAddress) {
        public Options(
                InetSocketAddress address, Path folder, Settings settings, @Nullable String adminKey, PrintWriter log) {
            this(address, folder, settings, adminKey, log, null);
        }

        @Override
        public String toString() {
            return folder + " on " + address;
        }
    }

    /** Closed from the top, which is the reverse of the order in which they were opened. */
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();

    private final JsonLog log;
    private final HttpFront front;
    private final Keys keys;
    private final URI url;
    private @Nullable URI metricsUrl;

    /** Starts on a free loopback port, and logs to standard error. */
    public static EmbeddedServer start(Path folder, Settings settings, String adminKey) throws IOException {
        return start(new Options(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                folder,
                settings,
                adminKey,
                new PrintWriter(System.err, true, UTF_8)));
    }

    public static EmbeddedServer start(Options options) throws IOException {
        return new EmbeddedServer(options);
    }

    private EmbeddedServer(Options options) throws IOException {
        log = new JsonLog(options.log, ServiceClock.SYSTEM);
        try {
            Path database = FolderFiles.prepare(options.folder);
            parts.push(FolderLock.forServer(options.folder));
            // Closed after the store, so that a send which the shutdown cuts off is not recorded as an attempt.
            HttpWebhookClient client = opened(new HttpWebhookClient(options.settings));
            Metrics metrics = options.metricsAddress == null ? null : new Metrics(log);
            Telemetry telemetry = metrics == null ? log : metrics;
            SqliteStore store = opened(new SqliteStore(database, telemetry, ServiceClock.SYSTEM, options.settings));
            ServedSettings.note(store.backend());
            var service = new Service(store.backend(), options.adminKey);
            Workers workers = opened(new Workers(store, service, client));
            var health = new Health(store.runAheadOfDisk(service.wholeApi()::handle), workers::stuck);
            front = opened(new HttpFront(options.address, "--port", health::answer, telemetry));
            if (metrics != null && options.metricsAddress != null) {
                metrics.watch(store, workers);
                HttpFront scraped = opened(new HttpFront(
                        options.metricsAddress,
                        "--metrics-port",
                        request -> CompletableFuture.completedFuture(metrics.answer(request)),
                        log));
                metricsUrl = urlOf(options.metricsAddress.getAddress(), scraped.port())
                        .resolve("/metrics");
            }
            workers.start();
            keys = service.keys();
            url = urlOf(options.address.getAddress(), front.port());
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Where a client on this machine reaches it, with no slash at the end. */
    public URI url() {
        return url;
    }

    Optional<URI> metricsUrl() {
        return Optional.ofNullable(metricsUrl);
    }

    public int port() {
        return url.getPort();
    }

    public Keys keys() {
        return keys;
    }

    void logMetricsUntilInterrupted() {
        log.info("Listening on " + url + ".");
        try {
            while (true) {
                TimeUnit.MINUTES.sleep(1);
                log.endPeriod();
                if (!front.isListening()) {
                    Faults.reportAsUncaught(new IllegalStateException("The HTTP server has stopped listening."));
                }
            }
        } catch (InterruptedException stopped) {
            log.endPeriod();
            log.info("Stopping.");
        }
    }

    private <T extends AutoCloseable> T opened(T part) {
        parts.push(part);
        return part;
    }

    private static URI urlOf(InetAddress address, int port) {
        String host = (address.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address).getHostAddress();
        return URI.create("http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port);
    }

    /** Stops taking requests, lets the work under way end, and closes the database. Safe to repeat. */
    @Override
    public synchronized void close() {
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                log.warn("A part of the server did not stop cleanly.", e);
            }
        }
    }
}
