package dev.fenceline.local.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.Ping;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.RandomTrip;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.TestService;
import dev.fenceline.service.testing.Tracked;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The billing page's few lines keep the same visits as the service does. */
class BillingExampleTest {
    private static final String DRIVER = """

            import json, sys
            visits = {}
            for event in json.load(sys.stdin):
                apply(visits, event)
            print(json.dumps(visits))
            """;

    @Test
    void theSubscribersCopyAgreesWithTheListedVisits() throws IOException {
        var random = new Random(2);
        RandomTrip trip = RandomTrip.of(random, 200, true);
        var test = new TestService(Settings.DEFAULTS.withAssetTtl(trip.assetTtl()));
        test.admin.ok("POST", "/fences", Samples.collection(trip.features().stream()));
        test.admin.ok("POST", "/subscriptions", "{'callback_url':'https://hooks.invalid/all'}");
        List<Ping> pings = new ArrayList<>(trip.pings());
        Collections.shuffle(pings, random);
        for (int from = 0; from < pings.size(); from += 10) {
            test.admin.ok("POST", "/locations", Tracked.updates("van", pings.subList(from, from + 10)));
            test.settle();
        }
        ObjectNode listed = Json.MAPPER.createObjectNode();
        test.admin
                .items("/visits")
                .forEach(visit -> listed.putArray(visit.get("id").asText())
                        .add(visit.get("arrival"))
                        .add(visit.get("departure")));
        String page = Files.readString(Path.of("../../docs/billing.md"));
        String example = page.substring(page.indexOf("def apply"), page.indexOf("```", page.indexOf("def apply")));

        Process python = new ProcessBuilder("python3", "-c", example + DRIVER)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (OutputStream events = python.getOutputStream()) {
            events.write(test.webhooks.stream()
                    .map(TestService.Webhook::body)
                    .collect(Collectors.joining(",", "[", "]"))
                    .getBytes(UTF_8));
        }

        assertThat(test.admin.column("/events?limit=1000", "event_type")).contains("enter", "exit", "correction");
        assertThat(Json.MAPPER.readTree(python.getInputStream())).isEqualTo(listed);
    }
}
