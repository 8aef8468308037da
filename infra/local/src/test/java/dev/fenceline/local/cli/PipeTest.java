package dev.fenceline.local.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PipeTest {
    @TempDir
    Path folder;

    @Test
    void aCommandEndsQuietlyWhenItsReaderHasEnough() throws IOException, InterruptedException {
        Path err = folder.resolve("err");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(longReplay());
        Process process =
                new ProcessBuilder(command).redirectError(err.toFile()).start();
        try {
            try (var out = process.inputReader()) {
                assertThat(out.readLine()).contains("\"enter\"");
            }
            assertThat(process.waitFor(3, TimeUnit.MINUTES)).as("has ended").isTrue();
        } finally {
            process.destroyForcibly();
        }

        assertThat(Files.readString(err)).doesNotContain("fenceline:", "Exception", "events");
        assertThat(process.exitValue()).isZero();
    }

    @Test
    void anyOtherOutputThatFailsIsAFailure() throws IOException {
        var broken = new PrintWriter(Writer.nullWriter());
        broken.close();
        var err = new StringWriter();

        assertThat(Main.run(broken, new PrintWriter(err), longReplay().toArray(String[]::new)))
                .isOne();
        assertThat(err.toString()).contains("Not all of the output could be written.");
    }

    private List<String> longReplay() throws IOException {
        Path fences = Files.writeString(folder.resolve("fences.csv"), "lat,lng,radius\n50,10,100");
        Path pings = Files.writeString(
                folder.resolve("pings.csv"),
                IntStream.range(0, 5_000)
                        .mapToObj(i -> i + ",50,10,1716226200")
                        .collect(Collectors.joining("\n", "asset,lat,lng,ts\n", "")));
        return List.of("replay", "--fences", fences.toString(), "--pings", pings.toString());
    }
}
