package dev.fenceline.service.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.testing.LoopbackApi;
import dev.fenceline.service.testing.TestService;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Generates a Java client from {@code openapi.yaml}, and runs a program that knows the service only through it. */
class GeneratedClientIT {
    private static final Path TOOLS = Path.of("target/client-generator");
    private static final Path PROGRAM = Path.of("src/test/resources/generated-client/FirstVisit.java");

    @TempDir
    Path folder;

    @Test
    void aGeneratedClientGetsFromAFenceToAVisit() throws Exception {
        Path sources = folder.resolve("client");
        java(
                "-jar",
                TOOLS.resolve("openapi-generator-cli.jar").toString(),
                "generate",
                "--input-spec=../../openapi.yaml",
                "--generator-name=java",
                "--library=native",
                "--output=" + sources,
                "--additional-properties=openApiNullable=false,useJakartaEe=true",
                "--global-property=apis,models,supportingFiles,apiTests=false,modelTests=false,apiDocs=false,modelDocs=false");
        String classPath = String.join(
                File.pathSeparator,
                folder.toString(),
                TOOLS.resolve("jackson-datatype-jsr310.jar").toString(),
                TOOLS.resolve("jakarta.annotation-api.jar").toString(),
                System.getProperty("java.class.path"));
        compile(sources.resolve("src/main/java"), classPath);

        var test = new TestService();
        try (var server = new LoopbackApi(request -> {
            test.drain();
            return test.admin.api().handle(request);
        })) {
            assertThat(java("-cp", classPath, "FirstVisit", server.url(), TestService.ADMIN_KEY)
                            .lines())
                    .containsExactly(
                            "Yard is red",
                            "1 accepted",
                            "van in yard since 2023-11-14T22:00Z, open",
                            "enter delivered",
                            "1 in the feed, caught up: true");
        }
    }

    private void compile(Path sources, String classPath) throws IOException {
        var errors = new ByteArrayOutputStream();
        try (Stream<Path> files = Files.walk(sources)) {
            String[] arguments = Stream.concat(
                            Stream.of(
                                    "-proc:none",
                                    "-encoding",
                                    "UTF-8",
                                    "-cp",
                                    classPath,
                                    "-d",
                                    folder.toString(),
                                    PROGRAM.toString()),
                            files.map(Path::toString).filter(file -> file.endsWith(".java")))
                    .toArray(String[]::new);
            int status = ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments);
            assertThat(status).as(errors.toString(UTF_8)).isZero();
        }
    }

    /** Returns the standard output of a run that must succeed. */
    private String java(String... arguments) throws IOException, InterruptedException {
        Path out = folder.resolve("out.txt");
        Path err = folder.resolve("err.txt");
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
        Process process = new ProcessBuilder(command)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        try {
            assertThat(process.waitFor(3, TimeUnit.MINUTES)).as("it ended").isTrue();
            assertThat(process.exitValue()).as(Files.readString(err)).isZero();
            return Files.readString(out);
        } finally {
            process.destroyForcibly();
        }
    }
}
