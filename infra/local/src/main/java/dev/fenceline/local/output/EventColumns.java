package dev.fenceline.local.output;

import dev.fenceline.local.output.RecordWriter.Column;
import dev.fenceline.service.delivery.Event;
import java.util.List;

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
            new Column<>("lat", event -> event.geometry().coordinates().get(1)),
            new Column<>("lng", event -> event.geometry().coordinates().get(0)),
            new Column<>("sequence", Event::sequence),
            new Column<>("id", Event::id));

    private EventColumns() {}
}
