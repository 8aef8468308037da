package dev.fenceline.local.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.fenceline.service.testing.Samples.ping;
import static dev.fenceline.service.testing.Samples.updates;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import dev.fenceline.aws.testing.EmulatedStack;
import dev.fenceline.aws.testing.InProcessFunction;
import dev.fenceline.aws.testing.Pipeline;
import dev.fenceline.service.Service;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.testing.Street;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The console as AWS serves it: through the template's handlers and API Gateway's events, on emulated stores. */
class AdminHandlerIT extends InBrowser {
    private static EmulatedStack stack;
    private static Pipeline pipeline;
    private static LoopbackServer gateway;

    @BeforeAll
    static void startStack() throws IOException {
        stack = new EmulatedStack();
        pipeline = new Pipeline(stack, function -> new InProcessFunction(stack, function));
        gateway = new LoopbackServer(AdminHandlerIT::forward);
    }

    @AfterAll
    static void stopStack() {
        if (gateway != null) {
            gateway.close();
            pipeline.close();
        }
    }

    @Override
    URI url() {
        return gateway.url();
    }

    @Override
    String key(Scope scope) {
        return new Service(stack.backend(), null)
                .keys()
                .create(owner, scope, null)
                .key();
    }

    @Test
    void importEditAndLookBackWithIdsThatAPathWouldGarble() {
        open("fences");
        drop("yards.csv", "id,name,lat,lng,radius_meters\n50%/a?,Yard,50.005,10.005,100\n");
        button("Import: add 1").click();
        expectText("Saved 1 fence.");
        tab("Fences").click();
        rows("Fences in view").click();
        button("Edit").click();
        field("Name").fill("Hof Süd");
        button("Save").click();
        assertThat(title()).hasText("Hof Süd");

        long nowMillis = System.currentTimeMillis();
        api("POST", "/locations", updates(ping("van/7?", 0, nowMillis - 2000), ping("van/7?", 0, nowMillis - 1000)));
        pipeline.drain();
        rows("Assets inside").click();
        button("See its day").click();
        rows("What happened").click();
        assertThat(field("Chosen ping").locator(".card")).containsText("Hof Süd");
        button("Totals for this day").click();
        assertThat(field("Totals")).containsText("Hof Süd");
    }

    @Test
    void aCustomerFollowsALink() {
        api("POST", "/fences", Street.door("'assets':['van'],'approach_seconds':300"));
        String key = api(
                        "POST",
                        "/keys",
                        "{'scope':'share','asset_id':'van','fence_id':'door','expires_at':'"
                                + Instant.now().plusSeconds(3600) + "'}")
                .get("key")
                .asText();
        long nowMillis = System.currentTimeMillis();
        api("POST", "/locations", updates(Street.ping(-3100, nowMillis - 60_000), Street.ping(-2500, nowMillis)));
        pipeline.drain();
        awaitItems("/events?event_type=approach", 1);
        page.navigate("/track#" + key);
        assertThat(page.locator("h1")).hasText("Your driver is about 4 minutes away.");

        api("POST", "/locations", updates(Street.ping(0, nowMillis + 100_000), Street.ping(1000, nowMillis + 200_000)));
        pipeline.drain();
        assertThat(page.locator("h1")).hasText("Your driver has arrived.");
    }

    private static void forward(HttpExchange exchange) throws IOException {
        Map<String, String> headers = new HashMap<>();
        exchange.getRequestHeaders()
                .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), String.join(",", values)));
        Pipeline.Reply reply = pipeline.http(
                exchange.getRequestMethod(),
                exchange.getRequestURI().toString(),
                headers,
                exchange.getRequestBody().readAllBytes());
        reply.headers()
                .forEachEntry((name, value) -> exchange.getResponseHeaders().add(name, value.asText()));
        LoopbackServer.answer(exchange, reply.status(), reply.body());
    }
}
