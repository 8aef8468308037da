package dev.fenceline.service.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.Interposed;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuditLogTest {
    private static final String YARD =
            "{'id':'yard','type':'circle','center_lat':52,'center_lng':4,'radius_meters':100}";

    private static final class Crash extends Error {}

    private Consumer<String> beforeCall = method -> {};
    private final TestService test =
            new TestService(Settings.DEFAULTS, real -> Interposed.backend(real, method -> beforeCall.accept(method)));
    private final ApiClient api = test.admin;

    @Test
    void everyWriteIsListedNewestFirstWithItsKey() {
        JsonNode made = api.ok("POST", "/keys", "{'scope':'admin','name':'Night shift'}");
        String keyId = made.get("id").asText();
        ApiClient night = test.client(made.get("key").asText());
        night.ok("POST", "/fences", YARD);
        night.ok("PUT", "/fences/yard", YARD);
        night.ok("PATCH", "/fences/yard", "{'name':'A value'}");
        night.ok("POST", "/fences/import?name=a.csv", "id,lat,lng,radius\na,52,4,100\nb,53,4,100\n");
        night.ok("DELETE", "/fences/yard", "");
        night.ok("PATCH", "/assets/van", "{'name':'A value'}");
        night.ok("PATCH", "/assets", "{'items':[{'id':'van'},{'id':7}]}");
        night.ok("DELETE", "/assets/van", "");
        night.ok("DELETE", "/assets/7?erase=true", "");
        api.ok("DELETE", "/keys/" + keyId, "");

        assertThat(log())
                .containsExactly(
                        "key.revoked " + keyId,
                        "asset.erased 7",
                        "asset.removed van",
                        "asset.changed van 7",
                        "asset.changed van",
                        "fence.deleted yard",
                        "fence.saved a b",
                        "fence.saved yard",
                        "fence.saved yard",
                        "fence.saved yard",
                        "key.created " + keyId);
        assertThat(api.items("/audit").get(1).toString().replace('"', '\''))
                .isEqualTo("{'at':'" + Times.iso(test.memory.clock.nowMillis()) + "','key_id':'" + keyId
                        + "','key_name':'Night shift','action':'asset.erased','ids':['7']}");
        assertThat(api.column("/audit", "key_id")).startsWith("operator");
    }

    @Test
    void aSubscriptionsWritesAreListedWithoutItsSecrets() {
        String id = api.ok("POST", "/subscriptions", "{'callback_url':'https://example.com/hook?token=hush'}")
                .get("id")
                .asText();
        api.ok("PATCH", "/subscriptions/" + id, "{'callback_url':'https://example.com/hush'}");
        api.ok("POST", "/subscriptions/" + id + "/replay", "");
        api.ok("DELETE", "/subscriptions/" + id, "");

        assertThat(log())
                .containsExactly(
                        "subscription.deleted " + id,
                        "subscription.replayed " + id,
                        "subscription.changed " + id,
                        "subscription.created " + id);
        assertThat(api.items("/audit").toString()).doesNotContain("hush");
    }

    @Test
    void aRouteCannotWritePastTheLog() {
        assertThatThrownBy(() -> Route.keyed(Route.Method.POST, "/things", Scope.ADMIN, call -> ApiResponse.empty(204)))
                .hasMessageContaining("audit log");
    }

    @Test
    void pingsDryRunsAndRefusalsLeaveNoEntry() {
        api.ok("POST", "/locations", "{'device_id':'van','lat':52,'lng':4}");
        api.ok("POST", "/fences/import?name=a.csv&dry_run=true", "id,lat,lng,radius\na,52,4,100\n");
        assertThat(api.call("DELETE", "/fences/absent", "").status()).isEqualTo(404);
        assertThat(api.call(
                                "PUT",
                                "/fences/yard",
                                Map.of("if-match", "old"),
                                YARD.replace('\'', '"').getBytes(UTF_8))
                        .status())
                .isEqualTo(412);

        assertThat(log()).isEmpty();
    }

    @Test
    void anOperatorsKeyIsListedForItsOwnerAlone() {
        List<JsonNode> entries = test.clientFor("other", Scope.ADMIN).items("/audit");

        assertThat(entries)
                .singleElement()
                .satisfies(entry -> assertThat(entry.get("key_id").isNull()).isTrue());
        assertThat(log()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whereverAWriteIsCutShortItHasItsEntryOrWasNotDone(boolean crashes) {
        Set<String> outcomes = new HashSet<>();
        for (int failingCall = 0; !outcomes.contains("saved, certain"); failingCall++) {
            String id = "yard" + failingCall;
            var callsLeft = new AtomicInteger(failingCall);
            beforeCall = method -> {
                if (callsLeft.getAndDecrement() <= 0) {
                    if (crashes) {
                        throw new Crash();
                    }
                    throw new StoreUnavailableException("The store is down.");
                }
            };
            Throwable crash = catchThrowable(() -> api.call("POST", "/fences", YARD.replace("yard", id)));
            beforeCall = method -> {};

            assertThat(crash == null || crash instanceof Crash).isTrue();
            boolean isSaved = api.call("GET", "/fences/" + id, "").status() == 200;
            String entry = log().contains("fence.saved " + id)
                    ? "certain"
                    : log().contains("fence.saved " + id + "?") ? "uncertain" : "no entry";
            outcomes.add((isSaved ? "saved, " : "not saved, ") + entry);
        }

        assertThat(outcomes)
                .containsExactlyInAnyOrder(
                        "not saved, no entry", "not saved, uncertain", "saved, uncertain", "saved, certain");
    }

    @Test
    void aNewKeyIsShownThoughItsEntryCannotBeConfirmed() {
        beforeCall = method -> {
            if (test.memory.rows.values(Table.KEYS).size() == 2) {
                throw new StoreUnavailableException("The store is down.");
            }
        };
        JsonNode made = api.ok("POST", "/keys", "{'scope':'read'}");
        beforeCall = method -> {};

        assertThat(log()).containsExactly("key.created " + made.get("id").asText() + "?");
    }

    @Test
    void aWriteOfVeryManyIdsHasSeveralSmallEntries() {
        List<String> ids = IntStream.range(0, 1_000)
                .mapToObj(i -> "\u8eca".repeat(120) + i)
                .toList();

        api.ok(
                "PATCH",
                "/assets",
                Json.text(
                        Map.of("items", ids.stream().map(id -> Map.of("id", id)).toList())));

        assertThat(api.items("/audit").stream()
                        .flatMap(entry -> entry.get("ids").valueStream())
                        .map(JsonNode::asText))
                .containsExactlyInAnyOrderElementsOf(ids);
        assertThat(test.memory.rows.values(Table.AUDIT)).allMatch(row -> row.length < 17_000);
    }

    @Test
    void anEntryIsKeptAsLongAsTheHistory() {
        api.ok("POST", "/fences", YARD);

        test.memory.clock.advance(Settings.DEFAULTS.historyRetention().minusSeconds(1));
        assertThat(log()).hasSize(1);
        test.memory.clock.advance(Duration.ofSeconds(2));
        assertThat(log()).isEmpty();
    }

    /** An uncertain entry ends in a question mark. */
    private List<String> log() {
        return api.items("/audit?limit=3").stream()
                .map(entry -> entry.get("action").asText()
                        + entry.get("ids")
                                .valueStream()
                                .map(id -> " " + id.asText())
                                .collect(Collectors.joining())
                        + (entry.has("uncertain") ? "?" : ""))
                .toList();
    }
}
