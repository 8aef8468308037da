package dev.fenceline.service.testing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.service.settings.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** A test of the pipeline, with one asset, {@code van}, and a subscriber to everything. */
public abstract class PipelineFixture {
    public static final String HOOK = "https://hooks.invalid/all";

    protected final TestService test = new TestService(Settings.DEFAULTS.withAssetTtl(Duration.ofDays(1)));
    protected final ApiClient api = test.admin;
    protected final FakeClock clock = test.memory.clock;
    protected final JsonNode subscription = api.ok("POST", "/subscriptions", "{'callback_url':'" + HOOK + "'}");
    protected final String subscriptionPath =
            "/subscriptions/" + subscription.get("id").asText();

    protected void addFence(String id, int plot, String properties) {
        api.ok("POST", "/fences", Samples.fence(id, plot, properties));
    }

    /** A second later, the van reports from a plot, and the pipeline runs. */
    protected void moveTo(int plot) {
        clock.advance(Duration.ofSeconds(1));
        report("van", plot, clock.nowMillis());
        test.drain();
    }

    protected void report(String asset, int plot, long timeMillis) {
        api.ok("POST", "/locations", Samples.updates(Samples.ping(asset, plot, timeMillis)));
    }

    /** Every attempt so far, as "type fence reason". */
    protected List<String> attempts() {
        return test.webhooks.stream()
                .map(TestService.Webhook::event)
                .map(event ->
                        (event.eventType() + " " + event.fenceId() + " " + event.reason()).toLowerCase(Locale.ROOT))
                .toList();
    }
}
