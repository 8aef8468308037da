package dev.fenceline.service.api.assets;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.TestService;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NearestAssetsTest {
    private static final String NEAR = "/assets?near=10,50&within_meters=";

    private final TestService test = new TestService();
    private final ApiClient api = test.admin;

    @Test
    void theClosestComesFirstAndTiesGoById() {
        send(List.of(ping("a", 10, 50.02), ping("c", 10, 50.01), ping("b", 10, 50.01), ping("far", 10, 51)));
        api.ok("PATCH", "/assets/never-heard", "{'name':'New'}");

        assertThat(api.column(NEAR + 5000, "id")).containsExactly("b", "c", "a");
        assertThat(api.column(NEAR + 5000, "distance_meters")).containsExactly("1112.29", "1112.29", "2224.59");
        assertThat(api.column(NEAR + 1112.29, "id")).containsExactly("b", "c");
        assertThat(api.items("/assets")).noneMatch(asset -> asset.has("distance_meters"));
        assertThat(test.clientFor("another", Scope.READ).items(NEAR + 5000)).isEmpty();
    }

    @Test
    void otherFiltersNarrowIt() {
        send(List.of(ping("van-1", 10, 50.03), ping("van-2", 10, 50.02), ping("car", 10, 50.01)));
        api.ok("PATCH", "/assets", "{'items':[{'id':'van-1','tags':['cold']},{'id':'car','tags':['cold']}]}");

        assertThat(api.column(NEAR + "5000&tag=cold", "id")).containsExactly("car", "van-1");
        assertThat(api.column(NEAR + "5000&q=van", "id")).containsExactly("van-2", "van-1");
    }

    @Test
    void itLooksAcrossTheAntimeridian() {
        send(List.of(ping("east", -179.999, 10), ping("west", 179.99, 10)));

        assertThat(api.column("/assets?near=179.999,10&within_meters=2000", "id"))
                .containsExactly("east", "west");
    }

    @Test
    void pagesKeepTheOrderOverMoreAssetsThanAreListedAtOnce() {
        List<String> ids =
                new ArrayList<>(IntStream.range(0, 6_000).mapToObj(n -> "v" + n).toList());
        Collections.shuffle(ids, new Random(1));
        List<String> pings = IntStream.range(0, ids.size())
                .mapToObj(n -> ping(ids.get(n), 10, 50 + n * 1e-5))
                .toList();
        send(pings.subList(0, 3_000));
        send(pings.subList(3_000, 6_000));

        assertThat(api.get(NEAR + "10000&limit=700").get("items")).hasSize(700);
        assertThat(api.column(NEAR + "10000&limit=700", "id")).isEqualTo(ids);
    }

    @Test
    void aPageOfLargeAssetsIsCutShortAndLeavesNoneOut() {
        String fences = IntStream.range(0, 100)
                .mapToObj(n -> "{'type':'Feature','id':'f%d','properties':{'name':'%s','radius_meters':5000},"
                                .formatted(n, "n".repeat(250))
                        + "'geometry':{'type':'Point','coordinates':[10,50]}}")
                .collect(Collectors.joining(",", "{'type':'FeatureCollection','features':[", "]}"));
        api.ok("POST", "/fences", fences);
        List<String> ids = IntStream.range(0, 150).mapToObj(n -> "v" + n).toList();
        send(IntStream.range(0, ids.size())
                .mapToObj(n -> ping(ids.get(n), 10, 50 + n * 1e-4))
                .toList());

        JsonNode first = api.get(NEAR + "5000&limit=1000").get("items");
        assertThat(first.size()).isLessThan(ids.size());
        assertThat(first.toString().length()).isBetween(Limits.PAGE_BYTES * 9 / 10, Limits.PAGE_BYTES + 2);
        assertThat(api.column(NEAR + "5000&limit=1000", "id")).isEqualTo(ids);
    }

    @Test
    void tooLargeAFleetIsRefusedUnreadUnlessATagNarrowsIt() {
        send(List.of(ping("van", 10, 50.01)));
        api.ok("PATCH", "/assets/van", "{'tags':['cold']}");
        test.memory.assets.write(IntStream.range(0, 50_000)
                .mapToObj(n -> new AssetStore.Item(
                        new AssetKey("default", "unreadable" + n), 1, new byte[0], AssetStore.NEVER, AssetStore.NEVER))
                .map(item -> new AssetStore.Write(item, null))
                .toList());

        assertThat(api.call("GET", NEAR + 5000, "").json().path("code").asText())
                .isEqualTo("too_many_to_search");
        assertThat(api.column(NEAR + "5000&tag=cold", "id")).containsExactly("van");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            near=10,50                       | within_meters
            within_meters=5                  | near
            near=10,95&within_meters=5       | near
            near=10,50&within_meters=-1      | within_meters
            near=10,50&within_meters=1000001 | within_meters
            """)
    void aBadSearchNamesItsField(String query, String field) {
        ApiClient.Reply reply = api.call("GET", "/assets?" + query, "");

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.json().path("code").asText()).isEqualTo("invalid_near");
        assertThat(reply.json().path("field").asText()).isEqualTo(field);
    }

    private static String ping(String id, double lng, double lat) {
        return "{'device_id':'" + id + "','lng':" + lng + ",'lat':" + lat + "}";
    }

    private void send(List<String> pings) {
        api.ok("POST", "/locations", "[" + String.join(",", pings) + "]");
        test.drain();
    }
}
