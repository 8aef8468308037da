package dev.fenceline.local.embedded;

import static dev.fenceline.local.embedded.Remote.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.local.cli.Main;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A command in a process of its own, with its output in files. Closing kills it. */
public final class CommandProcess implements AutoCloseable {
    private final Process process;
    private final Path out;
    private final Path err;

    public CommandProcess(Path folder, Map<String, String> environment, List<String> command) throws IOException {
        out = Files.createTempFile(folder, "out", ".txt");
        err = Files.createTempFile(folder, "err", ".txt");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().keySet().removeIf(name -> name.matches("FENCELINE_.*|.*JAVA.*_OPT.*"));
        builder.environment().putAll(environment);
        process = builder.start();
    }

    /** {@code serve} with a 256 MB heap, on a free port and the default data folder below {@code folder}. */
    static CommandProcess serve(Path folder, Map<String, String> environment, String... flags) throws IOException {
        return serve(Main.class, folder, environment, flags);
    }

    static CommandProcess serve(Class<?> main, Path folder, Map<String, String> environment, String... flags)
            throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-Djava.io.tmpdir=" + folder,
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName(),
                "serve",
                "--port=0"));
        command.addAll(List.of(flags));
        return new CommandProcess(folder, environment, command);
    }

    public String out() throws IOException {
        return Files.readString(out);
    }

    public String err() throws IOException {
        return Files.readString(err);
    }

    /** Waits for standard output to match, and returns the first group. */
    public String awaitOutput(String regex) throws IOException {
        Pattern pattern = Pattern.compile(regex);
        eventually().until(() -> pattern.matcher(out()).find() || !process.isAlive());
        Matcher match = pattern.matcher(out());
        assertThat(match.find()).as("%s in %s%s", regex, out(), err()).isTrue();
        return match.group(1);
    }

    Remote awaitListening(String key) throws IOException {
        return new Remote(URI.create(awaitOutput("listening on (\\S+)\n")), key);
    }

    public int awaitExit() throws InterruptedException {
        assertThat(process.waitFor(3, TimeUnit.MINUTES)).as("has ended").isTrue();
        return process.exitValue();
    }

    /** Sends SIGTERM, and waits. */
    public void stop() throws InterruptedException {
        process.destroy();
        awaitExit();
    }

    /** Sends SIGKILL, and waits. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
