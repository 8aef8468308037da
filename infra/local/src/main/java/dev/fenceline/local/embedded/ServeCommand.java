package dev.fenceline.local.embedded;

import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.local.embedded.http.HttpFront;
import dev.fenceline.service.keys.ApiKey;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.keys.Keys;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.settings.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "serve",
        description = "Run the whole service in one process.",
        sortOptions = false,
        footerHeading = "%nEnvironment:%n",
        footer = {
            "  FENCELINE_ADMIN_KEY      The admin key. If unset, one is shown once.",
            "  FENCELINE_RETRY_SECONDS  The waits between a webhook's attempts.",
            "  FENCELINE_HISTORY_DAYS   How long events and deliveries are kept.",
            "  FENCELINE_TRACK_DAYS     How long pings are kept. 0 keeps none.",
            "  FENCELINE_MAX_SPEED_KPH  The speed past which a fix is a jump.",
            "  FENCELINE_OFFLINE_AFTER_SECONDS  The silence that publishes 'offline'.",
            "",
            "Examples:",
            "  fenceline serve --allow-private-webhooks",
            "  fenceline serve --host 0.0.0.0 --port 9000 --data /var/lib/fenceline"
        })
public final class ServeCommand implements Callable<Integer> {
    private static final String ADMIN_KEY = "FENCELINE_ADMIN_KEY";
    private static final int MIN_ADMIN_KEY_CHARACTERS = 16;

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Option(names = "--host", description = "The address to listen on (default: ${DEFAULT-VALUE}).")
    String host = "127.0.0.1";

    @Option(names = "--port", description = "0 takes a free one (default: ${DEFAULT-VALUE}).")
    int port = 8080;

    @Option(names = "--data", paramLabel = "DIR", description = "The data folder (default: ${DEFAULT-VALUE}).")
    Path folder = Path.of("fenceline-data");

    @Option(
            names = "--allow-private-webhooks",
            description = "Send webhooks to private addresses and over plain http too.")
    boolean allowPrivateWebhooks;

    @Option(
            names = "--asset-ttl",
            paramLabel = "SECONDS",
            description = "The silence after which an asset expires (default: 30 days).")
    @Nullable
    Long assetTtlSeconds;

    @Option(names = "--metrics-port", paramLabel = "PORT", description = "Serve /metrics for Prometheus on this port.")
    @Nullable
    Integer metricsPort;

    @Option(
            names = "--metrics-host",
            paramLabel = "HOST",
            description = "The address for metrics, which need no key (default: ${DEFAULT-VALUE}).")
    String metricsHost = "127.0.0.1";

    @Override
    @SuppressWarnings("try") // The signal and the watch are only held.
    public Integer call() throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        String adminKey = adminKeyOfEnvironment();
        var options = new EmbeddedServer.Options(
                HttpFront.address(host, port),
                folder,
                settings(),
                adminKey,
                spec.commandLine().getErr(),
                metricsPort == null
                        ? null
                        : HttpFront.address("--metrics-host", metricsHost, "--metrics-port", metricsPort));
        try (var signal = new StopSignal();
                var watch = new ThreadWatch(options.log());
                EmbeddedServer server = EmbeddedServer.start(options)) {
            // Only now, so that a start that fails cannot use up the one showing.
            if (adminKey == null && !hasAdminKey(server.keys())) {
                out.println("Admin key, shown only this once: "
                        + server.keys()
                                .create(Authenticator.DEFAULT_OWNER, Scope.ADMIN, null)
                                .key());
            }
            out.println("Fenceline is listening on " + server.url());
            server.metricsUrl().ifPresent(url -> out.println("Metrics are at " + url));
            server.logMetricsUntilInterrupted();
        }
        return 0;
    }

    /** Null if none is set. */
    public static @Nullable String adminKeyOfEnvironment() {
        String given = System.getenv(ADMIN_KEY);
        String key = given == null ? null : given.strip();
        if (key != null && !key.matches("[!-~]{" + MIN_ADMIN_KEY_CHARACTERS + ",}")) {
            throw Problem.invalid(
                    null,
                    ADMIN_KEY + " must be at least " + MIN_ADMIN_KEY_CHARACTERS
                            + " ASCII characters with no spaces, such as the output of 'openssl rand -hex 32'."
                            + " Unset it to have a key made.");
        }
        return key;
    }

    private static boolean hasAdminKey(Keys keys) {
        String after = null;
        do {
            Page<ApiKey> page = keys.list(Authenticator.DEFAULT_OWNER, new Paging(Limits.PAGE_ITEMS, after));
            if (page.items().stream().anyMatch(key -> key.scope() == Scope.ADMIN)) {
                return true;
            }
            after = page.next();
        } while (after != null);
        return false;
    }

    private Settings settings() {
        Settings settings = DataFolder.environmentSettings();
        try {
            settings = assetTtlSeconds == null ? settings : settings.withAssetTtl(Duration.ofSeconds(assetTtlSeconds));
        } catch (IllegalArgumentException e) {
            throw Problem.invalid(null, "--asset-ttl: " + e.getMessage());
        }
        return allowPrivateWebhooks ? settings.withPrivateWebhooks() : settings;
    }
}
