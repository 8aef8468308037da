package dev.fenceline.service.api.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.TestService;
import java.io.File;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StaticFilesTest {
    private final ApiClient anyone = new ApiClient(new TestService().service.adminApi(), null);

    @Test
    void theListHoldsEverySourceFileAndEachIsServedWithoutAKey() {
        assertThat(StaticFiles.NAMES).contains(new File("src/main/resources/dev/fenceline/service/api/console").list());
        assertThat(StaticFiles.NAMES)
                .allSatisfy(name -> assertThat(
                                anyone.call("GET", "/console/" + name, "").status())
                        .isEqualTo(200));
    }

    @ParameterizedTest
    @ValueSource(strings = {"StaticFiles.class", "..%2FService.class", "%2Fopenapi.yaml", "..", "MAIN.JS"})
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
