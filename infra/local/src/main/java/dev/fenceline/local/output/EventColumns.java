package dev.fenceline.local.output;

import dev.fenceline.formats.output.RecordWriter.Column;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.delivery.Event;
import dev.fenceline.service.visits.VisitView;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An event as a row of CSV. */
public final class EventColumns {
    public static final List<Column<Event>> ALL = List.of(
            new Column<>("occurred_at", Event::occurredAt),
            new Column<>("asset_id", Event::assetId),
            new Column<>("event_type", Event::eventType),
            new Column<>("fence_id", Event::fenceId),
            new Column<>("fence_name", Event::fenceName),
            new Column<>("reason", Event::reason),
            new Column<>("duration_seconds", Event::durationSeconds),
            new Column<>("lat", event -> coordinate(event, 1)),
            new Column<>("lng", event -> coordinate(event, 0)),
            new Column<>("sequence", Event::sequence),
            new Column<>("id", Event::id),
            new Column<>("visit_id", Event::visitId),
            new Column<>("asset_name", Event::assetName),
            new Column<>("late", Event::late),
            new Column<>("last_ping_at", Event::lastPingAt),
            new Column<>("speed_kph", Event::speedKph),
            new Column<>("data", event -> event.data() == null ? null : Json.text(event.data())),
            new Column<>("before_id", event -> of(event.before(), VisitView::id)),
            new Column<>("before_arrival", event -> of(event.before(), VisitView::arrival)),
            new Column<>("before_departure", event -> of(event.before(), VisitView::departure)),
            new Column<>("after_id", event -> of(event.after(), VisitView::id)),
            new Column<>("after_arrival", event -> of(event.after(), VisitView::arrival)),
            new Column<>("after_departure", event -> of(event.after(), VisitView::departure)),
            new Column<>("eta_seconds", Event::etaSeconds),
            new Column<>("distance_meters", Event::distanceMeters));

    private EventColumns() {}

    private static @Nullable Double coordinate(Event event, int axis) {
        return event.geometry() == null ? null : event.geometry().coordinates().get(axis);
    }

    private static @Nullable String of(Event.@Nullable Side side, Function<VisitView, @Nullable String> member) {
        return side == null || side.visit() == null ? null : member.apply(side.visit());
    }
}
