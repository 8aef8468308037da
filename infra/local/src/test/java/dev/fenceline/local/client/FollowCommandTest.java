package dev.fenceline.local.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.local.cli.Run;
import dev.fenceline.service.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FollowCommandTest extends ClientFixture {
    private Path cursorFile;
    private int plot;

    @BeforeEach
    void threeEvents(@TempDir Path cursors) {
        cursorFile = cursors.resolve("feed.cursor");
        api.ok("POST", "/fences", Samples.fence("yard", 0, ""));
        publish(3);
    }

    @Test
    void eachRunGoesOnFromTheCursorFile() {
        assertThat(follow("--limit", 2).out().lines()).containsExactlyElementsOf(events().subList(0, 2));
        publish(1);

        assertThat(follow("--until-caught-up").out().lines()).containsExactlyElementsOf(events().subList(2, 4));
        assertThat(follow("--until-caught-up").out()).isEmpty();
    }

    @Test
    void itWaitsForNewEventsAndThroughAnOutage() {
        var requests = new AtomicInteger();
        front = request -> {
            if (requests.incrementAndGet() == 2) {
                publish(1);
                return trouble(Problem.Kind.INTERNAL);
            }
            return pass(request);
        };

        Run run = follow("--from-now", "--limit", 1, "--format", "csv");

        assertThat(run.out().lines()).hasSize(2).last().asString().contains(",van,exit,yard,");
        assertThat(run.err()).contains("Trying again");
    }

    @Test
    void aCursorThatIsGoneIsReportedAndLeftInItsFile() throws IOException {
        follow("--limit", 1);
        String saved = Files.readString(cursorFile);
        test.memory.clock.advance(Duration.ofDays(91));

        assertThat(follow().err()).contains("410", "older than the history");
        assertThat(cursorFile).hasContent(saved);
    }

    @Test
    void anotherFileIsNotOverwritten() throws IOException {
        Files.writeString(cursorFile, "asset_id,lat,lng\n");

        assertThat(follow().err()).contains("something other than a cursor");
        assertThat(cursorFile).hasContent("asset_id,lat,lng");
    }

    @Test
    void flagsThatWouldBeIgnoredAreRefused() {
        assertThat(follow("--asset", "van").err()).contains("takes no --asset");
        assertThat(run("events", "--cursor-file", cursorFile).err()).contains("need --follow");
    }

    private Run follow(Object... flags) {
        return run(Stream.concat(Stream.of("events", "--follow", "--cursor-file", cursorFile), Stream.of(flags))
                .toArray());
    }

    private List<String> events() {
        return run("events").out().lines().toList();
    }

    private void publish(int events) {
        for (int i = 0; i < events; i++) {
            test.memory.clock.advance(Duration.ofMinutes(1));
            api.ok("POST", "/locations", Samples.ping("van", plot++ % 2, test.memory.clock.nowMillis()));
            test.drain();
        }
    }
}
