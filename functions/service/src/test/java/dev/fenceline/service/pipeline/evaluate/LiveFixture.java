package dev.fenceline.service.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.util.Comparator;

/** The asset is live: the service's clock runs along with its track, from ten minutes before the start. */
abstract class LiveFixture extends LedgerFixture {
    static final String ACME = "'consumers':['acme'],'event_data':{'job':'A'}";
    static final String BOLT = "'consumers':['bolt'],'event_data':{'job':'B'}";

    void startLive(Settings settings, String depotRules) {
        test = new TestService(settings);
        api = test.admin;
        test.memory.clock.sleep(millisAt(-10) - test.memory.clock.nowMillis());
        api.ok("POST", "/fences", Samples.fence("depot", 0, depotRules));
    }

    void startLive(String depotRules) {
        startLive(Settings.DEFAULTS, depotRules);
    }

    static long millisAt(double minute) {
        return START_MILLIS + Math.round(60_000 * minute);
    }

    void waitUntil(double minute) {
        test.pass(Duration.ofSeconds(4), Duration.ofSeconds(1));
        long leftMillis = millisAt(minute) - test.memory.clock.nowMillis();
        assertThat(leftMillis).as("the time left until minute %s", minute).isPositive();
        test.pass(Duration.ofMillis(leftMillis % 60_000), Duration.ofMillis(Math.max(1, leftMillis % 60_000)));
        test.pass(Duration.ofMinutes(leftMillis / 60_000), Duration.ofMinutes(1));
    }

    /** Each ping arrives at its own time. */
    void drive(double lon, double... minutes) {
        for (double minute : minutes) {
            waitUntil(minute);
            send(at(lon, minute));
        }
    }

    void editAt(double minute, String method, String target, String body) {
        waitUntil(minute);
        api.ok(method, target, body);
        test.pass(Duration.ofSeconds(4), Duration.ofSeconds(1));
    }

    /** The depot on the next plot, which holds {@link #OUT} and not {@link #IN}. */
    static String movedDepot(String rules) {
        return Samples.fence("depot", 1, rules).replace("10.03", "10.04");
    }

    JsonNode lastEvent() {
        return api.items("/events?limit=1000").stream()
                .max(Comparator.comparingLong(event -> event.get("sequence").asLong()))
                .orElseThrow();
    }
}
