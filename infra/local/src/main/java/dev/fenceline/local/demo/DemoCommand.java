package dev.fenceline.local.demo;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.local.embedded.EmbeddedServer;
import dev.fenceline.local.embedded.StopSignal;
import dev.fenceline.local.embedded.http.HttpFront;
import dev.fenceline.service.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.eclipse.jetty.util.IO;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "demo",
        description = "Watch invented vehicles cross sample fences. Nothing is kept.",
        footerHeading = "%nExample:%n",
        footer = "  fenceline demo --seconds 30")
public final class DemoCommand implements Callable<Integer> {
    private static final int USUAL_PORT = 8080;

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Option(names = "--seconds", paramLabel = "N", description = "End after this long (default: at Ctrl-C).")
    long seconds = Long.MAX_VALUE;

    @Option(names = "--port", description = "The console's port (default: 8080, or else a free one).")
    @Nullable
    Integer port;

    private final String key = Ids.random("demo_");

    @Override
    @SuppressWarnings("try") // The signal is only held.
    public Integer call() throws IOException {
        if (seconds < 1) {
            throw Problem.invalid(null, "--seconds must be at least 1.");
        }
        try (var signal = new StopSignal()) {
            Path folder = Files.createTempDirectory("fenceline-demo");
            try (EmbeddedServer server = start(folder)) {
                new Demo(
                                server.url(),
                                key,
                                spec.commandLine().getOut(),
                                spec.commandLine().getErr())
                        .run(seconds);
            } catch (InterruptedException stopped) {
                return 0;
            } finally {
                IO.delete(folder);
            }
        }
        return 0;
    }

    private EmbeddedServer start(Path folder) throws IOException {
        try {
            return start(folder, requireNonNullElse(port, USUAL_PORT));
        } catch (HttpFront.CannotListenException taken) {
            if (port != null) {
                throw taken;
            }
            return start(folder, 0);
        }
    }

    private EmbeddedServer start(Path folder, int onPort) throws IOException {
        return EmbeddedServer.start(new EmbeddedServer.Options(
                HttpFront.address("127.0.0.1", onPort),
                folder,
                Settings.DEFAULTS.withPrivateWebhooks(),
                key,
                spec.commandLine().getErr()));
    }
}
