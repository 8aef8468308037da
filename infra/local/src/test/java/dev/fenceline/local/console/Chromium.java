package dev.fenceline.local.console;

import static java.util.Objects.requireNonNullElse;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.CLI;
import com.microsoft.playwright.Playwright;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A headless Chromium: the one that FENCELINE_CHROMIUM names, else one on the PATH, else one that this installs. */
final class Chromium implements AutoCloseable {
    private static final String SETTING = "FENCELINE_CHROMIUM";
    private static final Path TOOLS = Path.of("../../.tools").toAbsolutePath().normalize();
    private static final Map<String, String> PLAYWRIGHT_ENVIRONMENT = Map.of(
            "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD",
            "1",
            "PLAYWRIGHT_BROWSERS_PATH",
            TOOLS.resolve("playwright").toString());
    private static final List<String> QUIET = List.of(
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync");

    private final Playwright playwright =
            Playwright.create(new Playwright.CreateOptions().setEnv(PLAYWRIGHT_ENVIRONMENT));
    final Browser browser;

    Chromium() throws IOException, InterruptedException {
        try {
            Optional<Path> present = find();
            browser = playwright
                    .chromium()
                    .launch(new BrowserType.LaunchOptions()
                            .setExecutablePath(present.isPresent() ? present.get() : install())
                            .setArgs(QUIET));
        } catch (IOException | RuntimeException e) {
            playwright.close();
            throw e;
        }
    }

    private Optional<Path> find() {
        if (System.getenv(SETTING) != null) {
            return Optional.of(Path.of(System.getenv(SETTING)));
        }
        return onPath("chromium", "chromium-browser", "google-chrome", "chrome")
                .or(() -> Optional.of(Path.of(playwright.chromium().executablePath()))
                        .filter(Files::isExecutable));
    }

    private Path install() throws IOException, InterruptedException {
        Path log = Files.createDirectories(TOOLS).resolve("chromium-install.log");
        if (System.getProperty("user.name").equals("root") && onPath("apt-get").isPresent()) {
            run(log, "apt-get", "update");
            run(log, "apt-get", "install", "--yes", "--no-install-recommends", "chromium", "fonts-liberation");
        } else {
            String java =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();
            run(
                    log,
                    java,
                    "-cp",
                    System.getProperty("java.class.path"),
                    CLI.class.getName(),
                    "install",
                    "--no-shell",
                    "chromium");
        }
        return find().orElseThrow(() ->
                new IllegalStateException("The console's tests need Chromium, and could not install it (see " + log
                        + "). Install it, or set " + SETTING + " to its executable."));
    }

    private static void run(Path log, String... command) throws IOException, InterruptedException {
        var builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.environment().putAll(PLAYWRIGHT_ENVIRONMENT);
        builder.environment().put("DEBIAN_FRONTEND", "noninteractive");
        Process process = builder.start();
        if (!process.waitFor(15, TimeUnit.MINUTES)) {
            process.destroy();
        }
    }

    private static Optional<Path> onPath(String... names) {
        List<String> folders =
                List.of(requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator, -1));
        return Stream.of(names)
                .flatMap(name -> folders.stream().map(folder -> Path.of(folder, name)))
                .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
                .findFirst();
    }

    @Override
    public void close() {
        playwright.close();
    }
}
