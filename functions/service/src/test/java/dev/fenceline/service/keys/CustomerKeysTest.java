package dev.fenceline.service.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.Backend;
import dev.fenceline.service.Service;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.TestService;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CustomerKeysTest {
    private final TestService test = new TestService();
    private final ApiClient admin = test.admin;
    private final ApiClient customer = test.client(admin.ok("POST", "/keys", "{'scope':'read','consumer':'acme'}")
            .get("key")
            .asText());

    @BeforeEach
    void fencesOfTwoCustomers() {
        save(
                "a",
                "'consumers':['acme','hidden-rival'],'name':'Quay','gate':'hidden-code','event_data':{'hidden':1},'dwell_seconds':60");
        save("b-hidden", "'consumers':['hidden-rival']");
        save("c", "'consumers':['acme']");
        save("d-hidden", "'name':'acme'");
    }

    @Test
    void aCustomerSeesTheShapeRadiusAndNameOfItsOwnFences() {
        ApiClient.Reply one = customer.call("GET", "/fences/a", "");

        assertThat(one.json().toString().replace('"', '\''))
                .isEqualTo(
                        "{'type':'Feature','id':'a','geometry':{'type':'Point','coordinates':[4,52]},'properties':{'radius_meters':100,'name':'Quay'}}");
        assertThat(one.headers()).doesNotContainKey("ETag");
        assertThat(customer.items("/fences")).hasSize(2).startsWith(one.json());
        assertThat(customer.get("/me").get("consumer").asText()).isEqualTo("acme");
    }

    @Test
    void anothersFenceIsAsIfItDidNotExist() {
        ApiClient.Reply hidden = customer.call("GET", "/fences/b-hidden", "");
        admin.ok("DELETE", "/fences/b-hidden", "");

        assertThat(hidden.status()).isEqualTo(404);
        assertThat(hidden).isEqualTo(customer.call("GET", "/fences/b-hidden", ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&near=4,52&within_meters=500", "&contains=4,52", "&bbox=3,51,5,53", "&consumer=acme"})
    void noSearchOrCursorTellsOfAnothersFence(String filter) {
        JsonNode first = customer.get("/fences?limit=1" + filter);
        JsonNode second = customer.get(
                "/fences?limit=1" + filter + "&cursor=" + first.get("next").asText());

        assertThat(new String(Base64.getUrlDecoder().decode(first.get("next").asText()), UTF_8))
                .endsWith("a");
        assertThat(second.at("/items/0/id").asText()).isEqualTo("c");
        assertThat(second.get("next").isNull()).isTrue();
        assertThat(first.toString() + second).doesNotContain("hidden");
    }

    @Test
    void aFenceGoesByTheConsumersThatItListsNowAlsoWhileInactive() {
        admin.ok("PATCH", "/fences/a", "{'active':false,'consumers':['hidden-rival']}");
        admin.ok("PATCH", "/fences/b-hidden", "{'active':false,'consumers':['acme']}");

        assertThat(customer.column("/fences", "id")).containsExactly("b-hidden", "c");
        assertThat(customer.call("GET", "/fences/a", "").status()).isEqualTo(404);
    }

    @Test
    void otherKeysSelectByConsumerWithNothingHidden() {
        assertThat(admin.items("/fences?consumer=acme"))
                .containsExactly(admin.get("/fences/a"), admin.get("/fences/c"));
        assertThat(admin.call("GET", "/fences?consumer=", "").status()).isEqualTo(400);
        assertThat(customer.call("GET", "/fences?consumer=hidden-rival", "").status())
                .isEqualTo(403);
    }

    @Test
    void theListFollowsEditsThatComeAfterItWasFirstAsked() {
        assertThat(customer.column("/fences", "id")).containsExactly("a", "c");
        admin.ok("DELETE", "/fences/a", "");
        for (int edit = 0; edit < 20; edit++) {
            save("c", "'consumers':['acme-" + edit + "']");
            save("e", "'consumers':['acme'],'name':'" + edit + "'");
        }

        assertThat(customer.column("/fences", "id")).containsExactly("e");
    }

    @Test
    void aListReadsOnlyTheConsumersFeaturesAndNoLongRunOfOthers() {
        String large = "'notes':'" + "x".repeat(15_000) + "'";
        for (IntStream numbers : List.of(IntStream.range(1_000, 1_130), IntStream.range(1_130, 1_400))) {
            Stream<String> fences =
                    numbers.mapToObj(i -> Samples.fence("f" + i, 0, i % 20 == 19 ? "'consumers':['acme']" : large));
            admin.ok("POST", "/fences", Samples.collection(fences));
        }
        List<Integer> readBytes = new ArrayList<>();
        Backend real = test.backend;
        var blobs = (BlobStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {BlobStore.class}, (proxy, method, args) -> {
                    if (method.getName().equals("getPart")) {
                        readBytes.add((Integer) args[2]);
                    }
                    return method.invoke(real.blobs(), args);
                });
        var watched = new Backend(
                real.stream(),
                real.assets(),
                real.rows(),
                blobs,
                real.queue(),
                real.telemetry(),
                real.clock(),
                real.settings());
        var reader = new ApiClient(new Service(watched, null).wholeApi(), customer.key());

        assertThat(reader.items("/fences")).hasSize(22);
        assertThat(readBytes)
                .allMatch(bytes -> bytes <= Limits.PAGE_BYTES)
                .anyMatch(bytes -> bytes > 0.9 * Limits.PAGE_BYTES);
        readBytes.clear();
        assertThat(reader.items("/fences?q=f1299")).hasSize(1);
        assertThat(readBytes).singleElement().matches(bytes -> bytes < 1_000);
    }

    private void save(String id, String properties) {
        admin.ok(
                "PUT",
                "/fences/" + id,
                "{'geometry':{'type':'Point','coordinates':[4,52]},'properties':{'radius_meters':100," + properties
                        + "}}");
    }
}
