package dev.fenceline.service.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The worked example of the manual's page on billing. */
class DetentionExampleTest extends LedgerFixture {
    private static final double DOOR = 10;
    private static final double QUEUE = 10.0035;

    @Test
    void theMendedDockBillsTheQueueAndNotTheSilence() {
        test = new TestService();
        api = test.admin;
        api.ok("PUT", "/fences/dock", dock(100));
        send(at(OUT, 350), at(QUEUE, 360, 420, 500), at(DOOR, 510, 560, 610), at(OUT, 660));
        assertThat(visits()).containsExactly("510-660");
        assertThat(totals()).isEqualTo("0 1800");

        api.ok("PUT", "/fences/dock?effective_from=" + START_MILLIS, dock(300));
        pass(Duration.ofMinutes(1));

        assertThat(events()).endsWith("correction 510-660>360-660");
        assertThat(totals()).isEqualTo("7800 3000");
        assertThat(api.get("/assets/v/track/explain?ts=2023-11-01T06:00:00Z").findValuesAsText("revision"))
                .containsExactly("2");
    }

    private static String dock(int radiusMeters) {
        return "{'type':'Feature','geometry':{'type':'Point','coordinates':[10,50.005]},'properties':{'radius_meters':"
                + radiusMeters + "}}";
    }

    private String totals() {
        JsonNode total = api.items("/visits/totals?fence_id=dock&by=day&free_seconds=7200")
                .get(0);
        return total.get("seconds") + " " + total.get("inferred_seconds");
    }
}
