package dev.fenceline.local.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Reports by consumer, keys for customers, what a customer sees, and the audit log. */
class CustomersIT extends OnEmbeddedServer {
    @Test
    void aCustomerKeyNeedsItsConsumerAndHasANameAndAnExpiryAndIsInTheAuditLog() {
        save(fence("dock", 0, "'name':'Acme dock','consumers':['acme']"));
        open("keys");
        field("Scope").selectOption("customer");
        field("Name").fill(MARKUP);
        field("Expires").fill("2099-05-31");
        button("Create key").click();
        expectText("A customer key needs the consumer");
        assertThat(get("/keys").get("items").size()).isEqualTo(1);
        field("Consumer").fill("Acme");
        button("Create key").click();
        expectText("No fence has the consumer “Acme”");
        Locator row = rows("Keys").filter(new Locator.FilterOptions().setHasText(MARKUP));
        assertThat(row).containsText("customer" + MARKUP + "only for Acme");
        assertThat(row).containsText("expires 1 Jun 2099, 00:00");
        JsonNode key = get("/keys")
                .get("items")
                .valueStream()
                .filter(each -> each.hasNonNull("name"))
                .findFirst()
                .orElseThrow();
        assertThat(Instant.parse(key.get("expires_at").asText())).isEqualTo("2099-05-31T22:00:00Z");
        screenshot("customerKey");

        button("Done").click();
        row.getByText("Revoke").click();
        expectText("is revoked.");
        button("Audit log").click();
        assertThat(rows("Audit log")).containsText(new String[] {"Key revoked", "Key created", "Fence savedAcme dock"});
        screenshot("audit");
        button("Acme dock").click();
        assertThat(title()).hasText("History of Acme dock");
    }

    @Test
    void aReportIsNarrowedToAConsumerAndLeavesOutFreeTime() throws IOException {
        visitTwoCustomers();
        open("report?by=fence&from=" + day + "&to=" + day);
        Locator lines = field("Totals").locator("tbody tr");
        assertThat(lines).hasCount(2);
        field("Consumer").fill("acme");
        field("Free time (min)").fill("half");
        button("Download CSV").click();
        expectText("“Free time” is a whole number of minutes");
        field("Free time (min)").fill("4");
        Download file = page.waitForDownload(() -> button("Download CSV").click());
        assertThat(Files.readString(file.path())).contains("Acme dock,1,360,0").doesNotContain("Other dock");
        assertThat(file.suggestedFilename())
                .isEqualTo("totals-acme-" + day + "-to-" + day + "-Europe-Berlin-4-min-free.csv");
        assertThat(lines).hasText("Acme dock10:06:00–");
        expectText("All assets at all fences, for acme");
        screenshot("reportByConsumer");

        field("Show").selectOption("visit");
        assertThat(rows("Visits")).containsText("10 min");
        assertThat(field("Free time (min)")).isHidden();
    }

    @Test
    void aCustomerSeesItsOwnAndNothingThatItCannotUse() throws IOException {
        visitTwoCustomers();
        String key = api("POST", "/keys", "{'scope':'read','consumer':'acme'}")
                .get("key")
                .asText();
        List<String> refused = new ArrayList<>();
        page.onResponse(response -> {
            if (response.status() >= 400) {
                refused.add(response.url());
            }
        });
        open("fences", key);
        assertThat(page.locator("nav a")).hasText(new String[] {"Fences", "Events", "Reports"});
        assertThat(rows("Fences in view")).containsText("Acme dock");
        assertThat(button("Test ping")).hasCount(0);
        field("Search").fill("dock");
        assertThat(suggestions()).containsText("Acme dock");
        suggestions().click();
        assertThat(rows("Recent events")).containsText(new String[] {"exitBlue van", "enterBlue van"});
        assertThat(page.locator("#panel .actions").first()).hasText("VisitsReport");
        screenshot("customerFence");

        rows("Recent events").first().click();
        expectText("The asset moved out of the fence.");
        assertThat(page.locator("#panel a")).hasText(new String[] {"‹ Events", "Acme dock"});

        tab("Reports").click();
        assertThat(field("Consumer").or(page.locator("option[value=distance]"))).hasCount(0);
        field("Asset").fill("blue van");
        Download file = page.waitForDownload(() -> button("Download CSV").click());
        assertThat(Files.readString(file.path())).contains("Acme dock").doesNotContain("Other dock");
        page.reload();
        assertThat(field("Asset")).hasValue("Blue van");
        field("Show").selectOption("visit");
        rows("Visits").click();
        assertThat(rows("Events")).hasCount(2);

        page.navigate("/#/day?asset=v7");
        expectText("no page of the console that your key can open");
        assertThat(refused).isEmpty();
    }

    private void visitTwoCustomers() {
        save(
                fence("a", 0, "'name':'Acme dock','consumers':['acme']"),
                fence("b", 1, "'name':'Other dock','consumers':['other']"));
        api("PATCH", "/assets/v7", "{'name':'Blue van'}");
        send(ping("v7", 0, at("08:00")), ping("v7", 1, at("08:10")), ping("v7", 5, at("08:20")));
        awaitItems("/events", 4);
    }
}
