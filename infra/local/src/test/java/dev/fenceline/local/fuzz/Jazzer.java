package dev.fenceline.local.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Fuzzes a class in a process with a small heap. The run is short and seeded, unless {@code -Dfuzz.seconds} asks for a
 * long one with a new seed. A find fails the test, and its input is in the output as Base64.
 */
final class Jazzer {
    private static final int SECONDS = Integer.getInteger("fuzz.seconds", 0);
    private static final int SHORT_RUNS = 5_000;
    private static final Pattern NEEDED_JARS =
            Pattern.compile("fenceline|jazzer|jackson|jts|Geographic|proj4j|fastcsv|commons|slf4j-api|caffeine|sqlite");

    private final Path folder;
    private final Path corpus;
    private int seedCount;

    Jazzer(Path folder) throws IOException {
        this.folder = folder;
        corpus = Files.createDirectory(folder.resolve("corpus"));
    }

    /** @param choice the first byte, by which the target chooses a parser */
    void addSeed(int choice, byte[] input) throws IOException {
        Files.write(
                corpus.resolve("seed-" + seedCount++),
                ByteBuffer.allocate(1 + input.length)
                        .put((byte) choice)
                        .put(input)
                        .array());
    }

    /** Jazzer scans every class that it is given, in the heap of the run. */
    private static String classPath() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !entry.endsWith(".jar")
                        || NEEDED_JARS
                                .matcher(Path.of(entry).getFileName().toString())
                                .lookingAt())
                .collect(Collectors.joining(File.pathSeparator));
    }

    void assertFindsNothing(Class<?> target) throws IOException, InterruptedException {
        Path log = folder.resolve("log");
        Process process = new ProcessBuilder(List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx96m",
                        "-XX:+UseSerialGC",
                        "-XX:-OmitStackTraceInFastThrow",
                        "-Djava.io.tmpdir=" + folder,
                        "-cp",
                        classPath(),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + target.getName(),
                        "--instrumentation_includes=dev.fenceline.**",
                        "--custom_hook_includes=dev.fenceline.**",
                        "--keep_going=" + (SECONDS == 0 ? 1 : 20),
                        "-max_len=2048",
                        "-timeout=60",
                        // The heap is the bound. This measure starts from the peak of the JVM that launches it.
                        "-rss_limit_mb=0",
                        "-seed=" + (SECONDS == 0 ? 1 : 0),
                        SECONDS == 0 ? "-runs=" + SHORT_RUNS : "-max_total_time=" + SECONDS,
                        corpus.toString()))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(process.waitFor(SECONDS + 600L, TimeUnit.SECONDS))
                    .as("has ended")
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
        // Lines of progress start with a count of runs.
        String end =
                Files.readString(log, ISO_8859_1).replaceAll("(?m)^(#\\d+\\t(?!DONE)|INFO: |.* # Uses: ).*\\n", "");
        assertThat(process.exitValue()).as(end).isZero();
        assertThat(end).containsPattern("Done \\d+ runs").doesNotContain("== Java Exception");
        end.lines()
                .filter(line -> line.contains("DONE") || line.startsWith("Done"))
                .forEach(System.out::println);
    }
}
