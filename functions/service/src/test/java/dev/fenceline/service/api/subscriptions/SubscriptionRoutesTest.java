package dev.fenceline.service.api.subscriptions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.formats.fence.Routing;
import dev.fenceline.service.DeliveryRig;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.PipelineFixture;
import dev.fenceline.service.testing.Samples;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubscriptionRoutesTest extends PipelineFixture {
    @Test
    void headersAreSentAndTheirValuesNeverShown() {
        addFence("yard", 0, "");
        JsonNode saved = api.ok("PATCH", subscriptionPath, "{'headers':{'Authorization':' Bearer hush '}}");
        // An answer can be sent back, and keeps them.
        api.ok("PATCH", subscriptionPath, saved.toString());
        moveTo(0);

        assertThat(test.webhooks.get(0).headers())
                .containsEntry("Authorization", "Bearer hush")
                .containsKey("webhook-signature");
        assertThat(saved.get("header_names")).hasToString("[\"Authorization\"]");
        assertThat(saved + api.items("/subscriptions").toString() + api.items("/deliveries"))
                .doesNotContain("hush");
        assertThat(api.ok("PATCH", subscriptionPath, "{'headers':null}").get("header_names"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                "{'headers':{'HOST':'hush'}};header_reserved",
                "{'headers':{'Content-Length':'hush'}};header_reserved",
                "{'headers':{'Webhook-Signature':'hush'}};header_reserved",
                "{'headers':{'A':'hush\\r\\nB: 1'}};header_malformed",
                "{'headers':{'A: hush':'1'}};header_malformed",
                "{'headers':{'A':'hush','a':'hush'}};header_malformed",
                "{'headers':{'A':['hush']}};header_malformed",
                "{'headers':['A: hush']};header_malformed",
                "{'headers':{'a':1,'b':1,'c':1,'d':1,'e':1,'f':1,'g':1,'h':1,'i':1,'j':1,'k':1}};too_many_headers",
                "{'callback_url':'hush'};callback_url_malformed",
                "{'callback_url':'https://me:hush@hooks.invalid/'};callback_url_has_password",
                "{'callback_url':'http://hooks.invalid/hush'};callback_url_not_https",
                "{'callback_url':'https://localhost/hush'};callback_url_private",
                "{'secret':'whsec_hush!'};secret_malformed",
                "{'consumer':' '};consumer_malformed",
                "{'format':'xml'};invalid_choice"
            })
    void aRefusalHasItsCodeAndQuotesNoCredential(String body, String code) {
        JsonNode problem = api.call("PATCH", subscriptionPath, body).json();

        assertThat(problem.path("code").asText()).isEqualTo(code);
        assertThat(problem.toString()).doesNotContain("hush");
    }

    @ParameterizedTest
    @CsvSource({"slack", "teams", "json"})
    void aReadKeySeesOnlyTheHostOfAUrl(String format) {
        String shown = "https://hooks.invalid";
        addFence("yard", 0, "");
        api.ok("PATCH", subscriptionPath, "{'format':'" + format + "'}");
        moveTo(0);
        ApiClient reader = test.clientFor(Authenticator.DEFAULT_OWNER, Scope.READ);

        assertThat(reader.get(subscriptionPath).get("callback_url").asText()).isEqualTo(shown);
        assertThat(reader.column("/subscriptions", "callback_url")).containsExactly(shown);
        assertThat(reader.column("/deliveries", "callback_url")).containsExactly(shown);
        assertThat(reader.get("/deliveries")
                        .at("/items/0/attempts/0/callback_url")
                        .asText())
                .isEqualTo(shown);
        assertThat(api.column("/deliveries", "callback_url")).containsExactly(HOOK);
    }

    @Test
    void aNameIsKeptUntilItIsCleared() {
        assertThat(subscription.get("name").isNull()).isTrue();
        api.ok("PATCH", subscriptionPath, "{'name':'Billing'}");
        api.ok("PATCH", subscriptionPath, "{'active':false}");

        assertThat(api.column("/subscriptions", "name")).containsExactly("Billing");
        assertThat(api.call("PATCH", subscriptionPath, "{'name':'" + "x".repeat(257) + "'}")
                        .detail())
                .contains("256");
        assertThat(api.ok("PATCH", subscriptionPath, "{'name':' '}").get("name").isNull())
                .isTrue();
    }

    @Test
    void onlyAPauseByA410HasAReasonAndKeepsItUntilItIsResumed() {
        addFence("yard", 0, "");
        test.subscriber = url -> WebhookClient.Answer.status(410);
        moveTo(0);

        assertThat(api.column("/subscriptions", "paused_reason")).containsExactly("gone");
        assertThat(api.ok("PATCH", subscriptionPath, "{'name':'Old'}")
                        .get("paused_reason")
                        .asText())
                .isEqualTo("gone");
        assertThat(api.ok("PATCH", subscriptionPath, "{'active':true}")
                        .get("paused_reason")
                        .isNull())
                .isTrue();
        assertThat(api.ok("PATCH", subscriptionPath, "{'active':false}")
                        .get("paused_reason")
                        .isNull())
                .isTrue();
    }

    @Test
    void aChangedUrlIsUntriedWhateverTheFormerOneAnswersMeanwhile() {
        addFence("yard", 0, "");
        test.subscriber = url -> WebhookClient.Answer.status(500);
        moveTo(0);
        test.subscriber = url -> {
            JsonNode changed = api.ok("PATCH", subscriptionPath, "{'callback_url':'https://hooks.invalid/mended'}");
            assertThat(changed.at("/health/status").asText()).isEqualTo("untried");
            return WebhookClient.Answer.status(429, 600_000);
        };
        test.pass(Duration.ofSeconds(6), Duration.ofSeconds(6));

        assertThat(test.webhooks).hasSize(2);
        assertThat(api.get(subscriptionPath).get("health").valueStream().map(JsonNode::asText))
                .containsExactly("untried", "null", "null", "null");
        test.subscriber = url -> WebhookClient.Answer.status(200);
        test.pass(Duration.ofSeconds(1), Duration.ofSeconds(1));
        assertThat(api.get(subscriptionPath).at("/health/status").asText()).isEqualTo("ok");
    }

    @Test
    void aChatGetsOneLineInWhichNamesAreText() {
        addFence("yard", 0, "'name':'<!channel> & *co*\\n{{DATE(x)}}'");
        api.ok("PATCH", subscriptionPath, "{'format':'slack'}");
        moveTo(0);
        clock.advance(Duration.ofSeconds(3_899));
        api.ok("PATCH", subscriptionPath, "{'format':'teams'}");
        moveTo(Samples.NOWHERE);

        assertThat(test.webhooks.stream().map(sent -> sent.body().replace('"', '\'')))
                .containsExactly(
                        "{'text':'van entered &lt;!channel&gt; &amp; *co* {{DATE(x)}} at 2023-11-14T22:13:21Z"
                                + " (first seen there)','mrkdwn':false,'link_names':false,'unfurl_links':false,"
                                + "'unfurl_media':false}",
                        "{'type':'message','attachments':[{'contentType':'application/vnd.microsoft.card.adaptive',"
                                + "'content':{'type':'AdaptiveCard','version':'1.2','body':[{'type':'RichTextBlock',"
                                + "'inlines':[{'type':'TextRun','text':'van left <!channel> & *co* { {DATE(x)}} at "
                                + "2023-11-14T23:18:21Z, after 1 h 5 min'}]}]}}]}");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                "{'asset_id':'plain'};plain",
                "{'asset_tag':' cold '};tagged untagged",
                "{'asset_tag':'cold','asset_id':'tagged'};tagged",
                "{'asset_tag':null};plain tagged untagged"
            })
    void selectsByAssetAndByPresentOrFormerTag(String selectors, String assets) {
        api.ok("PATCH", subscriptionPath, selectors);

        new DeliveryRig(test.backend)
                .dispatch(List.of(
                        exit("plain", List.of("warm"), Set.of()),
                        exit("tagged", List.of("cold"), Set.of()),
                        exit("untagged", List.of(), Set.of("cold"))));
        test.drain();

        assertThat(test.webhooks.stream().map(sent -> sent.event().assetId())).containsExactly(assets.split(" "));
    }

    @Test
    void aSelectorThatNamesNoFenceIsSavedWithAWarning() {
        addFence("yard", 0, "'active':false");

        JsonNode misspelt = api.ok("POST", "/subscriptions", "{'callback_url':'" + HOOK + "','fence_id':'yrad'}");

        assertThat(misspelt.get("warnings").findValuesAsText("code")).containsExactly("unknown_fence");
        assertThat(api.ok("PATCH", subscriptionPath, "{'fence_id':'yrad'}").get("warnings"))
                .hasSize(1);
        assertThat(api.ok("PATCH", subscriptionPath, "{'fence_id':'yard'}").get("warnings"))
                .isEmpty();
    }

    @Test
    void ifMatchRefusesAWriteAfterAnEditButNotAfterAFailureOrAReplay() {
        String first = api.call("GET", subscriptionPath, "").headers().get("ETag");
        addFence("yard", 0, "");
        test.subscriber = url -> WebhookClient.Answer.status(500);
        moveTo(0);
        api.ok("POST", subscriptionPath + "/replay", "");

        ApiClient.Reply edited = ifMatch("PATCH", first, "{\"consumer\":\"mine\"}");

        assertThat(edited.status()).isEqualTo(200);
        assertThat(ifMatch("PATCH", first, "{\"consumer\":\"theirs\"}").status())
                .isEqualTo(412);
        assertThat(ifMatch("DELETE", first, "").status()).isEqualTo(412);
        assertThat(api.get(subscriptionPath).get("consumer").asText()).isEqualTo("mine");
        assertThat(ifMatch("DELETE", edited.headers().get("ETag"), "").status()).isEqualTo(204);
        assertThat(test.memory.rows.values(Table.SUBSCRIPTIONS)).isEmpty();
    }

    private ApiClient.Reply ifMatch(String method, String eTag, String body) {
        return api.call(method, subscriptionPath, Map.of("if-match", eTag), body.getBytes(UTF_8));
    }

    private static StoredEvent exit(String asset, List<String> tags, Set<String> formerTags) {
        Visit visit = Visit.opened("yard", 0, 0, Reason.MOVED).closed(1, Reason.FENCE_REMOVED, 1);
        var details = Transition.Details.NONE.withFormerTags(formerTags);
        return new StoredEvent(
                new AssetKey(Authenticator.DEFAULT_OWNER, asset),
                new Transition(EventType.EXIT, Reason.FENCE_REMOVED, "yard", 1, 10, 50, 1, visit, details),
                new Routing("yard", List.of()),
                new AssetProfile(null, tags, null, null, null));
    }
}
