package dev.fenceline.service.api.ledger;

import com.fasterxml.jackson.databind.util.RawValue;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.delivery.Event;
import dev.fenceline.service.feed.FeedReader;
import dev.fenceline.service.keys.Visibility;
import java.util.List;

/** {@code /events/feed}. */
public final class FeedRoutes {
    private enum Start {
        NOW
    }

    private record FeedPage(List<RawValue> items, String next, boolean caughtUp) {}

    private final FeedReader feed;

    public FeedRoutes(FeedReader feed) {
        this.feed = feed;
    }

    public List<Route> routes() {
        return List.of(Route.forCustomersToo("/events/feed", this::read));
    }

    private ApiResponse read(Call call, Visibility visibility) {
        Query query = call.query().only("consumer", "start", "limit", "cursor");
        int limit = Pages.limit(query);
        String cursor = query.get("cursor");
        var items = new Pages.Items();
        FeedReader.Progress progress = query.choice("start", Start.class) == Start.NOW && cursor == null
                ? feed.present(visibility)
                : feed.read(visibility, cursor, limit, event -> items.add(Event.shownTo(visibility, event)));
        return ApiResponse.json(200, new FeedPage(items.encoded(), progress.cursor(), progress.isCaughtUp()));
    }
}
