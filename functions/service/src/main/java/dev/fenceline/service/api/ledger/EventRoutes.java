package dev.fenceline.service.api.ledger;

import dev.fenceline.engine.EventType;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.delivery.Event;
import dev.fenceline.service.history.History;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.keys.CursorSeals;
import dev.fenceline.service.keys.Visibility;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.stores.RowScan;
import java.util.List;

/** {@code /events}. */
public final class EventRoutes {
    private final History history;
    private final CursorSeals seals;

    public EventRoutes(History history, CursorSeals seals) {
        this.seals = seals;
        this.history = history;
    }

    public List<Route> routes() {
        return List.of(Route.forCustomersToo("/events", this::events));
    }

    private ApiResponse events(Call call, Visibility visibility) {
        Query query = call.query()
                .only("consumer", "asset_id", "fence_id", "event_type", "since", "until", "order", "limit", "cursor");
        TimeRange time = TimeRange.of(query);
        var filter = new History.Filter(
                query.id("asset_id"),
                query.id("fence_id"),
                query.choice("event_type", EventType.class),
                time.sinceMillis(),
                time.untilMillis(),
                query.newestFirst());
        var pages = new SealedPages(seals, visibility);
        Page<Row> page = history.page(visibility, filter, pages.requested(query));
        return pages.respond(
                page,
                RowScan::position,
                row -> Event.shownTo(visibility, StoredEvent.fromBytes(visibility.owner(), row.value())));
    }
}
