package dev.fenceline.service.api.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StaticFilesTest {
    private final ApiClient anyone = new ApiClient(new TestService().service.adminApi(), null);

    @Test
    void everySourceFileIsServedWithoutAKey() throws IOException {
        Path folder = Path.of("src/main/resources/dev/fenceline/service/api/console");
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(Files::isRegularFile)).isNotEmpty().allSatisfy(file -> {
                String name = folder.toUri().relativize(file.toUri()).toString();
                assertThat(anyone.call("GET", "/console/" + name, "").status())
                        .as(name)
                        .isEqualTo(200);
            });
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "StaticFiles.class",
                "..%2FService.class",
                "%2Fopenapi.yaml",
                "..",
                "MAIN.JS",
                "map/none.js",
                "../console/main.js",
                "map/..%2Fmain.js",
                "map"
            })
    void nothingElseInTheJarIsServed(String name) {
        assertThat(anyone.call("GET", "/console/" + name, "").status()).isEqualTo(404);
    }

    @Test
    void thePageRunsOnlyItsOwnScripts() {
        assertThat(anyone.call("GET", "/", "").headers().get("Content-Security-Policy"))
                .contains("default-src 'none';", "script-src 'self';", "connect-src 'self';", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
    }
}
