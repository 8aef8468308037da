package dev.fenceline.service.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.DeliveryRig;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.EventBus;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EventBusTest {
    private final List<String> published = new ArrayList<>();
    private boolean isDown;
    private final TestService test = new TestService(
            Settings.DEFAULTS,
            backend -> backend.withEventBus((action, json) -> {
                if (isDown) {
                    throw new EventBus.RefusedException("The bus is down.");
                }
                JsonNode event = Json.parseObject(json.getBytes(UTF_8));
                published.add(action + " " + event.get("owner").asText() + " " + event.get("sequence"));
            }));
    private final ApiClient api = test.clientFor("acme", Scope.ADMIN);

    @Test
    void everyOwnersEventsAreRetriedInOrderAndCanBeHurried() {
        isDown = true;
        dispatch("acme", 1);
        dispatch("acme", 2);
        test.pass(Duration.ofMinutes(1), Duration.ofSeconds(1));
        isDown = false;

        dispatch("other", 3);
        api.ok("POST", "/subscriptions/eventbridge/replay", "");
        test.pass(Duration.ofSeconds(1), Duration.ofSeconds(1));

        assertThat(published)
                .containsExactly("geofence_cross other 3", "geofence_cross acme 1", "geofence_cross acme 2");
    }

    @Test
    void whatTheBusNeverTookIsListedAndReplayed() {
        isDown = true;
        dispatch("acme", 1);
        test.pass(Duration.ofHours(3), Duration.ofMinutes(1));
        assertThat(api.column("/deliveries?status=failed&subscription_id=eventbridge", "error"))
                .containsExactly("The bus is down.");
        isDown = false;

        api.ok("POST", "/subscriptions/eventbridge/replay", "");
        test.drain();

        assertThat(published).containsExactly("geofence_cross acme 1");
    }

    @Test
    void noOwnerCanSeeOrChangeItsSubscription() {
        api.ok("POST", "/subscriptions/eventbridge/replay", "");

        assertThat(api.items("/subscriptions")).isEmpty();
        assertThat(Stream.of("GET", "PATCH", "DELETE")
                        .map(method -> api.call(method, "/subscriptions/eventbridge", "{'active':false}")
                                .status()))
                .containsOnly(404);
    }

    private void dispatch(String owner, long sequence) {
        new DeliveryRig(test.backend).dispatch(List.of(DeliveryRig.event(owner, "van", sequence)));
    }
}
