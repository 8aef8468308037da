package dev.fenceline.service.api.explain;

import static dev.fenceline.service.testing.Samples.collection;
import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static dev.fenceline.service.testing.Samples.updates;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.engine.Judge;
import dev.fenceline.service.testing.TestService;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplainTest {
    private static final double METERS_PER_DEGREE_NORTH = 111_229;

    private final TestService service = new TestService();

    /** A journey is a list of depths past the fence's south edge. Each ping is explained, and then really sent. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""                     |   0 | -40 10 20 10 -20 -30 | stays_outside short_of_enter_margin enters stays_inside within_exit_margin exits
            ""                     |  60 | 20 -40 -70           | enters poor_accuracy exits
            ""                     | 150 | 100 200              | poor_accuracy enters
            'debounce_seconds':15  |   0 | 20 5 5 -30 5         | pending pending enters pending stays_inside
            'trigger_on':'exit'    |   0 | 20 -30               | enters exits
            'detect_cross':true    |   0 | -100 1300            | stays_outside crosses
            'assets':['bus']       |   0 | 20                   | other_assets
            'active':false         |   0 | 20                   | inactive
            """)
    void saysWhatThePipelineThenDoes(String properties, int accuracyMeters, String depths, String verdicts) {
        service.admin.ok("POST", "/fences", fence("yard", 0, properties));
        List<String> journey = List.of(depths.split(" ", -1));
        for (int i = 0; i < journey.size(); i++) {
            double depthMeters = Double.parseDouble(journey.get(i));
            double lat = 50 + depthMeters / METERS_PER_DEGREE_NORTH;
            List<String> before = service.admin.column("/events", "event_type");

            JsonNode answer = explain("yard", "lat=" + lat + "&lng=10.005&accuracy=" + accuracyMeters);
            service.drain();
            assertThat(service.admin.column("/events", "event_type")).isEqualTo(before);
            assertThat(answer.get("verdict").asText()).isEqualTo(verdicts.split(" ", -1)[i]);
            if (depthMeters < 300) {
                assertThat(answer.get("depth_meters").asDouble()).isCloseTo(depthMeters, within(0.1));
            }

            service.admin.ok(
                    "POST",
                    "/locations",
                    updates("{'asset_id':'van','lng':10.005,'lat':" + lat + ",'accuracy':" + accuracyMeters + "}"));
            service.drain();
            assertThat(service.admin.column("/events", "event_type").stream().skip(before.size()))
                    .containsExactlyElementsOf(answer.get("changes")
                            .valueStream()
                            .filter(change -> change.get("published").asBoolean())
                            .map(change -> change.get("event_type").asText())
                            .toList());
            service.memory.clock.sleep(10_000);
        }
    }

    @Test
    void aPingBehindTheAssetsClockIsLate() {
        service.admin.ok("POST", "/fences", fence("yard", 0, ""));
        send(ping("van", 1, service.memory.clock.nowMillis() + 60_000));
        assertThat(explain("yard", "lat=50.005&lng=10.005").get("verdict").asText())
                .isEqualTo("late");
    }

    @Test
    void namesTheLimitOfFencesPerAsset() {
        service.admin.ok(
                "POST",
                "/fences",
                collection(IntStream.range(0, Judge.MAX_FENCES_PER_ASSET).mapToObj(i -> fence("f" + i, 0, ""))));
        service.admin.ok("POST", "/fences", fence("last", 0, ""));
        assertThat(explain("last", "lat=50.005&lng=10.005").get("verdict").asText())
                .isEqualTo("too_many_fences");
    }

    @Test
    void eachPartShowsTheMarginThatItUses() {
        double north = 51 + 40 / METERS_PER_DEGREE_NORTH;
        service.admin.ok(
                "PUT",
                "/fences/two",
                "{'type':'MultiPolygon','coordinates':[[[[10,50],[10.1,50],[10.1,50.1],[10,50.1]]],[[[10,51],[10.1,51],[10.1,"
                        + north + "],[10," + north + "]]]]}");
        List<Double> used = service.admin
                .get("/fences/two/bands")
                .get("parts")
                .valueStream()
                .map(part -> part.get("enter_margin_meters").asDouble())
                .sorted()
                .toList();
        assertThat(used).hasSize(2).endsWith(15.0);
        assertThat(used.get(0)).isCloseTo(5, within(0.2));
        assertThat(explain("two", "lat=51.0001&lng=10.001")
                        .get("enter_margin_meters")
                        .asDouble())
                .isEqualTo(used.get(0));
    }

    @ParameterizedTest
    @CsvSource({
        "lat=1&lng=1, asset_id",
        "asset_id=a&lng=1, lat",
        "asset_id=a&lat=1&lng=east, lng",
        "asset_id=a&lat=91&lng=1, lat"
    })
    void refusesAnUnusablePingByField(String query, String field) {
        service.admin.ok("POST", "/fences", fence("yard", 0, ""));
        assertThat(service.admin
                        .call("GET", "/fences/yard/explain?" + query, "")
                        .json()
                        .path("field")
                        .asText())
                .isEqualTo(field);
    }

    private JsonNode explain(String fenceId, String place) {
        return service.admin.get("/fences/" + fenceId + "/explain?asset_id=van&" + place);
    }

    private void send(String ping) {
        service.admin.ok("POST", "/locations", updates(ping));
        service.drain();
    }
}
