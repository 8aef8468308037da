package dev.fenceline.local.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.local.embedded.CommandProcess;
import dev.fenceline.service.testing.LoopbackApi;
import dev.fenceline.service.testing.PipelineFixture;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.TestService;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the feed page's program before and after late pings change the visits. */
class WarehouseExampleTest extends PipelineFixture {
    private static final String PRINT_VISITS = """

            for row in db.execute("SELECT * FROM visits"):
                print(*(value or "null" for value in row))
            """;

    @Test
    void itsVisitsAreTheServices(@TempDir Path folder) throws Exception {
        addFence("yard", 0, "");
        long startMillis = clock.nowMillis();
        for (int plot : new int[] {Samples.NOWHERE, 0, 0, Samples.NOWHERE, Samples.NOWHERE, 0}) {
            clock.advance(Duration.ofMinutes(10));
            moveTo(plot);
        }
        assertThat(load(folder)).hasSize(2).containsExactlyInAnyOrderElementsOf(visits());

        report("van", 0, startMillis + Duration.ofMinutes(15).toMillis());
        report("van", 0, startMillis + Duration.ofMinutes(45).toMillis());
        test.settle();
        clock.advance(Duration.ofMinutes(10));
        moveTo(Samples.NOWHERE);

        assertThat(api.column("/events", "event_type")).contains("correction");
        assertThat(load(folder)).hasSize(3).containsExactlyInAnyOrderElementsOf(visits());
    }

    private List<String> load(Path folder) throws Exception {
        String program =
                Markdown.blocks("docs/feed.md", "Loading a warehouse", "python").get(0);
        Files.writeString(folder.resolve("load.py"), program + PRINT_VISITS);
        try (var server = new LoopbackApi(api.api()::handle);
                var process = new CommandProcess(
                        folder,
                        Map.of(
                                "FENCELINE_URL",
                                server.url().toString(),
                                "FENCELINE_KEY",
                                TestService.ADMIN_KEY,
                                "no_proxy",
                                "*"),
                        List.of("python3", "load.py"))) {
            assertThat(process.awaitExit()).as(process.err()).isZero();
            return process.out().lines().toList();
        }
    }

    private List<String> visits() {
        return api.items("/visits").stream()
                .map(visit -> Stream.of("id", "asset_id", "fence_id", "arrival", "departure")
                        .map(name -> visit.get(name).asText())
                        .collect(Collectors.joining(" ")))
                .toList();
    }
}
