package dev.fenceline.service.api.profiles;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.Backend;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfileRaceTest {
    private final Deque<Runnable> beforeNextAppend = new ArrayDeque<>();
    private final TestService test = new TestService(Settings.DEFAULTS, this::withRival);
    private final ApiClient api = test.admin;

    private Backend withRival(Backend plain) {
        RecordStream stream = entries -> {
            Optional.ofNullable(beforeNextAppend.poll()).ifPresent(Runnable::run);
            return plain.stream().append(entries);
        };
        return new Backend(
                stream,
                plain.assets(),
                plain.rows(),
                plain.blobs(),
                plain.queue(),
                plain.telemetry(),
                plain.clock(),
                plain.settings());
    }

    /** The second request runs whole between the first one's write of the profile and its record in the stream. */
    @ParameterizedTest
    @CsvSource({
        "PATCH, DELETE, '', ''",
        "PATCH, DELETE, ?erase=true, ''",
        "DELETE, PATCH, '', New",
        "DELETE, PATCH, ?erase=true, New"
    })
    void theApiAndTheEventsAgreeOnWhoWon(String first, String second, String deleteQuery, String name) {
        api.ok("POST", "/fences", Samples.fence("yard", 0, ""));
        api.ok("PATCH", "/assets/van", "{'name':'Old'}");
        test.drain();
        Map<String, Runnable> requests = Map.of(
                "PATCH", () -> api.ok("PATCH", "/assets/van", "{'name':'New'}"),
                "DELETE", () -> api.ok("DELETE", "/assets/van" + deleteQuery, ""));

        beforeNextAppend.add(requests.get(second));
        requests.get(first).run();
        test.pass(Duration.ofMinutes(1), Duration.ofSeconds(10));
        api.ok("POST", "/locations", Samples.ping("van", 0, test.memory.clock.nowMillis()));
        test.drain();

        assertThat(api.get("/assets/van").path("name").asText("")).isEqualTo(name);
        assertThat(api.column("/events", "asset_name")).containsExactly(name);
    }
}
