package dev.fenceline.local.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.local.embedded.CommandProcess;
import dev.fenceline.local.embedded.Remote;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.eclipse.jetty.util.IO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archives that the build has just made, as someone without the checkout uses them. */
class ArchiveIT {
    private static final String VERSION = System.getProperty("fenceline.version");

    @TempDir
    Path folder;

    @Test
    void theCommandInstallsItselfAndRunsTheDemoWithTheArchiveGone() throws Exception {
        Path unpacked = unpack("fenceline-" + VERSION);
        Path prefix = folder.resolve("my prefix");
        for (int time = 0; time < 2; time++) {
            run(unpacked + "/bin/fenceline", "install", "--prefix", prefix.toString());
        }
        IO.delete(unpacked);
        String command = Files.createSymbolicLink(folder.resolve("link"), prefix.resolve("bin/fenceline"))
                .toString();

        assertThat(run(command, "--version")).isEqualTo("fenceline " + VERSION + "\n");
        assertThat(run(command, "--help")).contains("Examples:", "fenceline demo");
        assertThat(prefix.resolve("lib").toFile().list()).containsExactly("fenceline");

        Path temporary = Files.createDirectory(folder.resolve("temporary"));
        try (var demo = new CommandProcess(
                folder,
                Map.of("JAVA_OPTS", "-Xmx128m -Djava.io.tmpdir=" + temporary),
                List.of(command, "demo", "--port=0"))) {
            URI link = URI.create(demo.awaitOutput("(http://127\\.0\\.0\\.1:\\d+/#key=\\S+)\n"));
            demo.awaitOutput("(?s)(enter +van-1.*exit +van-1)");
            var console = new Remote(
                    URI.create("http://" + link.getAuthority()),
                    link.getFragment().substring("key=".length()));
            assertThat(console.get("/assets/food-truck").get("fences")).isEmpty();
            demo.stop();

            assertThat(demo.out()).contains("signature verified").doesNotContain("food-truck");
            assertThat(demo.err()).doesNotContain("WARNING", "warn", "Exception");
            assertThat(temporary).isEmptyDirectory();
        }
    }

    @Test
    void anInstalledReplayMapsItsClassesAndPrintsTheSameWithAStaleArchiveOrNone() throws Exception {
        // Java 17 archives only its own classes if the path of the jars has a space.
        Path prefix = folder.resolve("prefix");
        run(unpack("fenceline-" + VERSION) + "/bin/fenceline", "install", "--prefix", prefix.toString());
        Files.writeString(folder.resolve("fences.csv"), "id,lat,lon,radius_meters\nyard,50,10,200\n");
        Files.writeString(folder.resolve("pings.csv"), "device_id,lat,lng,ts\nvan,50,10,1700000000\n");
        String shared = "ReplayCommand source: shared objects file";

        String printed = replay(prefix);
        assertThat(printed).contains("\"event_type\":\"enter\"");
        assertThat(folder.resolve("loaded.txt")).content().contains(shared);

        Path moved = Files.move(prefix, folder.resolve("moved away"));
        try (Stream<Path> files = Files.list(moved.resolve("lib/fenceline"))) {
            for (Path file : files.toList()) {
                Files.setLastModifiedTime(file, FileTime.fromMillis(1_000_000));
            }
        }
        assertThat(replay(moved)).isEqualTo(printed);
        assertThat(folder.resolve("loaded.txt")).content().doesNotContain(shared);

        Files.delete(moved.resolve("lib/fenceline/replay.jsa"));
        assertThat(replay(moved)).isEqualTo(printed);
    }

    private String replay(Path prefix) throws Exception {
        try (var process = new CommandProcess(
                folder,
                Map.of("JAVA_OPTS", "-Xlog:class+load:file=loaded.txt"),
                List.of(prefix + "/bin/fenceline", "replay", "--fences=fences.csv", "--pings=pings.csv"))) {
            assertThat(process.awaitExit()).as(process.err()).isZero();
            return process.out() + process.err();
        }
    }

    @Test
    void theLambdaArchiveHoldsEveryHandlerWhereItsTemplateLooks() throws Exception {
        Path unpacked = unpack("fenceline-lambda-" + VERSION);
        String template = Files.readString(unpacked.resolve("template.yaml"));
        List<String> codeUris = matches("CodeUri: (\\S+)", template);

        assertThat(codeUris).hasSize(1);
        try (var jar = new ZipFile(unpacked.resolve(codeUris.get(0)).toFile())) {
            assertThat(matches("Handler: ([\\w.]+)", template))
                    .isNotEmpty()
                    .allMatch(handler -> jar.getEntry(handler.replace('.', '/') + ".class") != null);
        }
    }

    private static List<String> matches(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private Path unpack(String name) throws Exception {
        run("tar", "-xzf", Path.of("target", name + ".tar.gz").toAbsolutePath().toString());
        return folder.resolve(name);
    }

    private String run(String... command) throws IOException, InterruptedException {
        try (var process = new CommandProcess(folder, Map.of(), List.of(command))) {
            assertThat(process.awaitExit()).as(process.err()).isZero();
            assertThat(process.err()).isEmpty();
            return process.out();
        }
    }
}
