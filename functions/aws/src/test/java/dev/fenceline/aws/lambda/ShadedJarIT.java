package dev.fenceline.aws.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.aws.testing.Pipeline;
import dev.fenceline.aws.testing.RuntimeProcess;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.api.http.Route;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The whole flow through the jar that is deployed: each handler primed, under AWS's runtime interface client. */
class ShadedJarIT extends WholeFlow {
    @Override
    Pipeline startPipeline() {
        return new Pipeline(stack, function -> new RuntimeProcess(stack, RuntimeProcess.Launch.of(function, true)));
    }

    @Test
    void theJarHoldsEverythingThatIsServedWithoutAKey() {
        List<String> paths = direct.adminApi().routes().stream()
                .filter(route -> route.scope() == null && !route.path().contains("{"))
                .map(Route::path)
                .toList();
        Stream<String> linkedFromTheConsole = Pattern.compile("(?:src|href)=\"/?(console/[^\"]+)")
                .matcher(new String(get("/").body(), UTF_8))
                .results()
                .map(link -> "/" + link.group(1));

        assertThat(Stream.concat(paths.stream(), linkedFromTheConsole))
                .contains("/health")
                .allMatch(path -> get(path).status() == 200);
    }

    private Pipeline.Reply get(String path) {
        return pipeline.http("GET", path, Map.of(), new byte[0]);
    }

    @AfterEach
    void everyLogLineIsJsonAndNoneNamesATrimmedClass() throws IOException {
        assertThat(pipeline.log()).doesNotContain("NoClassDefFoundError", "ClassNotFoundException");
        for (String line :
                pipeline.log().lines().filter(line -> !line.isEmpty()).toList()) {
            assertThat(Json.MAPPER.readTree(line).isObject()).as(line).isTrue();
        }
    }
}
