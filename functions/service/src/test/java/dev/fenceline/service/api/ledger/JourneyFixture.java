package dev.fenceline.service.api.ledger;

import dev.fenceline.engine.Ping;
import dev.fenceline.service.Backend;
import dev.fenceline.service.assets.AssetReader;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.testing.PipelineFixture;
import dev.fenceline.service.testing.Tracked;
import dev.fenceline.service.tracks.Tracks;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/** The van drives along the middle of the plots. A place is given in thousandths of a degree east of 10, which are 71.7 m. */
abstract class JourneyFixture extends PipelineFixture {
    static final String TRIPS = "/assets/van/trips";
    static final String DISTANCES = "/assets/van/distances";
    private static final double METERS_PER_STEP = 71.688;

    final Backend backend = test.backend;
    final AssetReader assets = new AssetReader(backend.assets(), clock);
    final Tracks tracks = new Tracks(backend.rows(), Duration.ofDays(30));
    final Catalogues catalogues = new Catalogues(backend.rows(), backend.blobs());

    @BeforeEach
    void startAtMidnight() {
        clock.sleep(Instant.parse("2023-11-15T00:00:00Z").toEpochMilli() - clock.nowMillis());
    }

    void after(long seconds) {
        clock.advance(Duration.ofSeconds(seconds));
    }

    void at(int place) {
        send(List.of(pingAt(place)));
    }

    private Ping pingAt(int place) {
        return new Ping(10 + place / 1000.0, 50.005, clock.nowMillis(), 0);
    }

    private void send(List<Ping> pings) {
        api.ok("POST", "/locations", Tracked.updates("van", pings));
        test.drain();
    }

    void retag(String tags) {
        api.ok("PATCH", "/assets/van", "{'tags':[" + tags + "]}");
        test.drain();
    }

    /** Each day has 240 pings: three times to the place 30 and back, with a stop at each end. */
    void shuttle(int days) {
        for (int day = 0; day < days; day++) {
            after(day == 0 ? 0 : 20 * 3_600);
            List<Ping> pings = new ArrayList<>();
            for (int minute = 0; minute < 240; minute++) {
                after(60);
                int way = 3 * Math.max(0, minute % 40 - 29);
                pings.add(pingAt(minute % 80 < 40 ? way : 30 - way));
            }
            send(pings);
        }
    }

    /** Each row's fence, and its distance in steps between places. */
    List<String> steps(String query) {
        return api.items(DISTANCES + query).stream()
                .map(row -> row.get("fence_id").asText() + " "
                        + Math.round(row.get("meters").asDouble() / METERS_PER_STEP))
                .toList();
    }
}
