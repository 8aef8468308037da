package dev.fenceline.local.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Mouse;
import com.microsoft.playwright.options.BoundingBox;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Subscriptions, deliveries, and receivers that fail. */
class WebhooksIT extends OnEmbeddedServer {
    private final AtomicInteger status = new AtomicInteger(200);
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private LoopbackServer receiver;

    @BeforeEach
    void startReceiver() throws IOException {
        receiver = new LoopbackServer(exchange -> {
            requests.add(exchange.getRequestHeaders().getFirst("X-Token") + " "
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(status.get(), -1);
        });
    }

    @AfterEach
    void stopReceiver() {
        receiver.close();
    }

    @Test
    void aFailingReceiverShowsOnEveryPageAndCanBeRetriedAtOnce() {
        status.set(503);
        save(fence("yard", 0, "'name':'North yard'"));
        subscribe("hook");
        open("fences");
        send(ping("van", 0, System.currentTimeMillis()));
        Locator alert = page.locator("#alerts");
        String name = receiver.url().getAuthority() + "/hook";
        assertThat(alert).containsText(Pattern.compile(name + " has been failing since .*503.*Next attempt: "));

        tab("Webhooks").click();
        assertThat(rows("Subscriptions")).containsText("failing");
        button("Deliveries").click();
        assertThat(rows("Deliveries")).containsText("enter · van · North yard");
        assertThat(rows("Deliveries")).containsText("to " + name);
        screenshot("failingReceiver");
        field("Status").selectOption("failed");
        expectText("Those that are still being tried are pending.");
        page.goBack();
        button("Deliveries").click();
        rows("Deliveries").click();
        assertThat(field("Attempts").getByText("HTTP 503")).hasCount(1);

        status.set(200);
        // Both presses come before any answer.
        alert.getByText("Retry now").evaluate("(button) => [button.focus(), button.click(), button.click()]");
        assertThat(alert).hasText("Retried 1 delivery. The receiver accepts events.");
        assertThat(page.locator("#console:focus-within")).hasCount(1);
        assertThat(field("Attempts").getByText("HTTP 200")).hasCount(1);
        agrees = false;
        button("Replay").click();
        assertThat(questions).containsExactly("This event was delivered. Send the receiver a duplicate?");
        agrees = true;
        button("Replay").click();
        expectText("Replayed 1 event. The receiver accepts events.");
        assertThat(requests).hasSize(3);
    }

    @Test
    void aSubscriptionTakesNamesHeadersAndAFormatAndIsMadeOnce() {
        save(fence("park-130", 0, "'name':'North yard'"), fence("park-131", 1, "'name':'South yard'"));
        api("PATCH", "/assets/v7", "{'name':'Blue van'}");
        open("subscriptions");
        button("New subscription").click();
        field("Receiver’s URL").fill(receiver.url() + "/hook");
        field("Format").selectOption("slack");
        field("Fence").fill("Nort yard");
        field("Asset").fill("blue");
        suggestions().getByText("Blue van").click();
        assertThat(page.locator(".field:has([name=fence_id])")).containsText("not found");
        field("Fence").fill("north YARD");
        button("Add a header").click();
        page.keyboard().type("X-Token");
        field("Header value").fill("s3cret");
        screenshot("subscriptionEditor");
        loseNextAnswer("POST", "**/subscriptions");
        button("Save").click();
        expectText("The service cannot be reached.");
        button("Save").click();
        assertThat(field("Signing secret").inputValue()).startsWith("whsec_");
        expectText("all events of Blue van at North yard");
        assertThat(get("/subscriptions").findValuesAsText("fence_id")).containsExactly("park-130");

        button("Edit").click();
        assertThat(field("Fence")).hasValue("North yard");
        field("dwell").uncheck();
        button("Save").click();
        expectText("enter, exit, cross, speeding");
        send(ping("v7", 0, System.currentTimeMillis()));
        awaitItems("/deliveries?status=delivered", 1);
        assertThat(requests)
                .singleElement()
                .asString()
                .startsWith("s3cret {\"text\":")
                .contains("North yard");
    }

    @Test
    void anEditKeepsWhatWasChangedElsewhere() {
        String id = subscribe("old");
        open("edit-subscription?id=" + id);
        api("PATCH", "/subscriptions/" + id, "{'callback_url':'" + receiver.url() + "/new'}");
        field("Consumer").fill("ops");
        button("Save").click();
        expectText("all events for ops");
        assertThat(title()).containsText("/new");

        button("Rotate secret").click();
        String secret = field("Signing secret").inputValue();
        button("Pause").click();
        expectText("Paused.");
        assertThat(field("Signing secret")).hasValue(secret);
        button("Delete").click();
        expectText("No subscriptions yet.");
    }

    @Test
    void theSecondClickOfADoubleClickPressesNothing() {
        List.of("a", "b", "c").forEach(this::subscribe);
        open("subscriptions");
        BoundingBox row = rows("Subscriptions").nth(2).boundingBox();
        page.mouse().click(row.x + 100, row.y + 20);
        // Wherever the row was, the second click is aimed at Pause.
        BoundingBox pause = button("Pause").boundingBox();
        page.mouse().move(pause.x + 10, pause.y + 10);
        page.mouse().down(new Mouse.DownOptions().setClickCount(2));
        page.mouse().up(new Mouse.UpOptions().setClickCount(2));

        // It would be ignored, or answered after the pause, if Pause had been pressed.
        button("Rotate secret").click();
        assertThat(field("Signing secret")).isVisible();
        assertThat(get("/subscriptions").findValuesAsText("active")).containsExactly("true", "true", "true");
    }

    @Test
    void aTestPingReachesSubscribersOnlyWhenItIsSent() {
        save(fence("yard", 0, ""));
        subscribe("hook");
        List<String> writes = new ArrayList<>();
        page.onRequest(request -> {
            if (!request.method().equals("GET")) {
                writes.add(request.url());
            }
        });
        open("test-ping?fence=yard");
        clickMap(0, 0);
        expectText("Nothing was sent.");
        agrees = false;
        button("Send this ping").click();
        expectText("so the asset enters");
        assertThat(questions).singleElement().asString().contains("real subscribers");
        assertThat(writes).isEmpty();

        agrees = true;
        button("Send this ping").click();
        expectText("Sent a ping");
        assertThat(rows("Recent events")).hasCount(1);
        awaitItems("/deliveries?status=delivered", 1);
        clickMap(20, 0);
        expectText("The asset was already in, and stays in.");
        button("Remove test asset").click();
        assertThat(rows("Recent events")).hasCount(2);
    }

    @Test
    void headersThatAnotherChangedAreAConflictAndADeletedSubscriptionCanBeSavedAsNew() {
        String id = subscribe("hook");
        open("edit-subscription?id=" + id);
        api("PATCH", "/subscriptions/" + id, "{'headers':{'X-Theirs':'1'}}");
        button("Add a header").click();
        field("Header name").fill("X-Mine");
        field("Header value").fill("2");
        button("Save").click();
        expectText("someone else changed “Headers” to X-Theirs");

        api("DELETE", "/subscriptions/" + id, "");
        button("Save").click();
        button("Save as new").click();
        expectText("HeadersX-Mine");
    }

    @Test
    void aHeaderWhoseValueAnotherMayHaveChangedIsAConflictToo() {
        String id = subscribe("hook");
        api("PATCH", "/subscriptions/" + id, "{'headers':{'X-Token':'old'}}");
        open("edit-subscription?id=" + id);
        api("PATCH", "/subscriptions/" + id, "{'headers':{'X-Token':'theirs'}}");
        field("Header value").fill("mine");
        button("Save").click();
        expectText("may have changed the values of “Headers”");
        button("Save").click();
        expectText("HeadersX-Token");
    }

    @Test
    void aSubscriptionForAMistypedAssetOrTagWarns() {
        api("PATCH", "/assets/v7", "{'tags':['cold']}");
        open("edit-subscription");
        field("Receiver’s URL").fill(receiver.url() + "/hook");
        field("Asset").fill("v77");
        field("Tag").fill("Cold");
        button("Save").click();
        assertThat(page.locator("#panel .note.warning")).containsText(new String[] {"the id “v77”", "the tag “Cold”"});
        button("Edit").click();
        field("Asset").fill("v7");
        field("Tag").fill("cold");
        button("Save").click();
        expectText("all events of v7 tagged cold");
        assertThat(page.locator("#panel .note.warning")).hasCount(0);
    }

    @Test
    void aReceiverThatIsGoneSaysSoAndItsEventsStayUnsentUntilTheyAreReplayedOrDismissed() {
        status.set(410);
        save(fence("yard", 0, ""));
        String id = subscribe("hook");
        open("subscription?id=" + id);
        send(ping("van", 0, at("08:00")));
        Locator alert = page.locator("#alerts");
        assertThat(alert).containsText("answered 410 Gone, so it was paused.");
        assertThat(alert).containsText("1 event is unsent");
        screenshot("receiverGone");
        alert.getByText("Dismiss").click();
        assertThat(alert).containsText("Dismissed 1 event.");

        send(ping("van", 1, at("08:10")), ping("van", 0, at("08:20")), ping("van", 1, at("08:30")));
        awaitItems("/deliveries?status=failed", 3);
        status.set(200);
        button("Resume").click();
        button("Pause").waitFor();
        send(ping("bus", 0, at("09:00")));
        assertThat(alert).containsText("3 events are unsent to ");
        screenshot("eventsUnsent");
        Locator panel = page.locator("#panel");
        panel.getByText("Replay unsent").click();
        assertThat(panel).containsText("Replayed 3 events. The receiver accepts events.");
        assertThat(alert).not().containsText("unsent");
        awaitItems("/deliveries?status=delivered", 4);
        assertThat(requests).hasSize(5);
    }

    @Test
    void anEventLeadsToItsDeliveriesWhoseAttemptsKeepTheirUrls() {
        status.set(503);
        save(fence("yard", 0, ""));
        send(ping("van", 0, at("08:00")));
        awaitItems("/events", 1);
        String id = subscribe("old");
        send(ping("van", 1, at("08:10")));
        open("events?event_type=enter");
        rows("Events").click();
        button("Show its deliveries").click();
        expectText("no subscription selected it");

        assertThat(page.locator("#alerts")).containsText("/old has been failing");
        api("PATCH", "/subscriptions/" + id, "{'callback_url':'" + receiver.url() + "/new'}");
        page.navigate("/#/events?event_type=exit");
        assertThat(rows("Events")).containsText("exit");
        rows("Events").click();
        button("Show its deliveries").click();
        rows("Deliveries").click();
        assertThat(field("Attempts")).containsText("HTTP 503at " + receiver.url() + "/old");
    }

    @Test
    void aCorrectedUrlIsUntried() {
        status.set(410);
        save(fence("yard", 0, ""));
        String id = subscribe("old");
        send(ping("van", 0, at("08:00")));
        awaitItems("/deliveries?status=failed", 1);
        api("PATCH", "/subscriptions/" + id, "{'callback_url':'" + receiver.url() + "/new','active':true}");
        open("subscription?id=" + id);
        expectText("Untried: nothing has been sent to this URL yet.");
        assertThat(page.locator("#panel")).not().containsText("failing");
        button("Show deliveries").click();
        assertThat(rows("Deliveries")).containsText("/old");
    }

    private String subscribe(String path) {
        return api("POST", "/subscriptions", "{'callback_url':'" + receiver.url() + "/" + path + "'}")
                .get("id")
                .asText();
    }
}
