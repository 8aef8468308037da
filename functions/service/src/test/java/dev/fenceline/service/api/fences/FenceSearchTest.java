package dev.fenceline.service.api.fences;

import static dev.fenceline.service.testing.Samples.collection;
import static dev.fenceline.service.testing.Samples.fence;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.TestService;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.sf.geographiclib.Geodesic;
import net.sf.geographiclib.GeodesicData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FenceSearchTest {
    private final ApiClient api = new TestService().admin;

    @ParameterizedTest
    @CsvSource({"th qu, quay", "STRASSE, street", "ré, cafe", "STREE, street", ".*, "})
    void findsPartOfANameOrIdInAnyCase(String text, String id) {
        api.ok(
                "POST",
                "/fences",
                collection(Stream.of(
                        fence("quay", 0, "'name':'North Quay'"),
                        fence("street", 1, "'name':'Hauptstraße'"),
                        fence("cafe", 2, "'name':'CARRE\u0301'"))));

        assertThat(api.column("/fences?q=" + URLEncoder.encode(text, UTF_8), "id"))
                .isEqualTo(Stream.ofNullable(id).toList());
    }

    @Test
    void followsEditsAndFindsInactiveFences() {
        api.ok("POST", "/fences", collection(Stream.of("a", "b", "c", "d").map(id -> fence(id, 0, ""))));
        assertThat(api.column("/fences?contains=10.005,50.005", "id")).hasSize(4);

        api.ok("PATCH", "/fences/a", "{'active':false,'name':'Closed yard'}");
        api.ok("PUT", "/fences/b", fence("b", 1, "'active':false"));
        api.ok("DELETE", "/fences/c", "");

        assertThat(api.column("/fences?contains=10.005,50.005&limit=1", "id")).containsExactly("a", "d");
        assertThat(api.column("/fences?contains=10.005,50.005&q=closed", "id")).containsExactly("a");
        assertThat(api.column("/fences?near=10.025,50.005&within_meters=5000", "id"))
                .containsExactly("b", "a", "d");
        api.ok("PATCH", "/fences/a", "{'active':true}");
        assertThat(api.column("/fences?contains=370.005,50.005", "id")).containsExactly("a", "d");
    }

    @Test
    void containsMeansTheShapeWithItsBoundaryAndNoMargin() {
        api.ok("POST", "/fences", fence("yard", 0, ""));

        assertThat(api.items("/fences?contains=10,50.005")).hasSize(1);
        assertThat(api.items("/fences?contains=9.99999,50.005")).isEmpty();
    }

    /** Circles on both sides of the antimeridian, in pages that end among equal distances. */
    @Property(seed = "1", tries = 5)
    void sortsByTrueDistance(@ForAll long seed) {
        ApiClient client = new TestService().admin;
        var random = new Random(seed);
        Map<String, Double> meters = new HashMap<>();
        List<String> circles = new ArrayList<>();
        for (int i = 0; i < 60; i++) {
            double away = 20 * Math.pow(10, 4 * random.nextDouble());
            GeodesicData centre = Geodesic.WGS84.Direct(60, 179.99, 360 * random.nextDouble(), away);
            circles.add("{'type':'Point','id':'c" + i + "','radius_meters':100,'coordinates':[" + centre.lon2 + ","
                    + centre.lat2 + "]}");
            meters.put("c" + i, Math.max(0, away - 100));
        }
        client.ok("POST", "/fences", collection(circles.stream()));

        List<JsonNode> found = client.items("/fences?near=179.99,60&within_meters=50000&limit=4");

        assertThat(found.stream().map(each -> each.get("id").asText()))
                .containsExactlyElementsOf(meters.keySet().stream()
                        .filter(id -> meters.get(id) <= 50_000)
                        .sorted(Comparator.<String, Double>comparing(meters::get)
                                .thenComparing(id -> id))
                        .toList());
        assertThat(found)
                .allSatisfy(each -> assertThat(each.get("distance_meters").asDouble())
                        .isCloseTo(meters.get(each.get("id").asText()), within(0.02)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            contains=10                      | contains
            contains=50,100                  | contains
            near=x,y&within_meters=5         | near
            within_meters=5                  | near
            near=10,50                       | within_meters
            near=10,50&within_meters=-1      | within_meters
            near=10,50&within_meters=1000001 | within_meters
            """)
    void refusesABadSearch(String query, String field) {
        ApiClient.Reply reply = api.call("GET", "/fences?" + query, "");

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.json().path("field").asText()).isEqualTo(field);
    }
}
