import java.math.BigDecimal;
import java.util.List;
import org.openapitools.client.ApiClient;
import org.openapitools.client.ApiException;
import org.openapitools.client.api.EventsApi;
import org.openapitools.client.api.FencesApi;
import org.openapitools.client.api.PingsApi;
import org.openapitools.client.api.VisitsApi;
import org.openapitools.client.api.WebhooksApi;
import org.openapitools.client.model.Delivery;
import org.openapitools.client.model.FeedPage;
import org.openapitools.client.model.FenceProperties;
import org.openapitools.client.model.Geometry;
import org.openapitools.client.model.GivenFence;
import org.openapitools.client.model.Ping;
import org.openapitools.client.model.Pings;
import org.openapitools.client.model.SubscriptionChange;
import org.openapitools.client.model.Visit;

/** Takes the service's address and an admin key. */
public class FirstVisit {
    public static void main(String[] args) throws ApiException {
        var client = new ApiClient();
        client.updateBaseUri(args[0]);
        client.setRequestInterceptor(request -> request.header("Authorization", "Bearer " + args[1]));

        var fences = new FencesApi(client);
        var circle = new GivenFence()
                .type(GivenFence.TypeEnum.FEATURE)
                .id("yard")
                .geometry(new Geometry().type(Geometry.TypeEnum.POINT).coordinates(List.of(13.4, 52.5)))
                .properties(new FenceProperties()
                        .name("Yard")
                        .radiusMeters(BigDecimal.valueOf(200))
                        .putAdditionalProperty("colour", "red"));
        fences.saveFences(circle, null, null, null);
        FenceProperties stored = fences.getFence("yard", null).getProperties();
        System.out.println(stored.getName() + " is " + stored.getAdditionalProperty("colour"));

        var webhooks = new WebhooksApi(client);
        webhooks.createSubscription(new SubscriptionChange().callbackUrl("https://hooks.invalid/all"));

        var ping = new Ping().deviceId("van").lat(52.5).lng(13.4).ts("2023-11-14T22:00:00Z");
        System.out.println(new PingsApi(client).sendPings(new Pings().addUpdatesItem(ping)).getAccepted() + " accepted");

        for (Visit visit : new VisitsApi(client).listVisits(null, null, "van", null, null, null, null, null, null, null).getItems()) {
            System.out.println(visit.getAssetId() + " in " + visit.getFenceId() + " since " + visit.getArrival() + ", "
                    + visit.getEndedBy());
        }
        for (Delivery delivery : webhooks.listDeliveries(null, null, null, null, null, null, null).getItems()) {
            System.out.println(delivery.getEvent().getEventType() + " " + delivery.getStatus());
        }
        FeedPage feed = new EventsApi(client).readFeed(null, null, null, null);
        System.out.println(feed.getItems().size() + " in the feed, caught up: " + feed.getCaughtUp());
    }
}
