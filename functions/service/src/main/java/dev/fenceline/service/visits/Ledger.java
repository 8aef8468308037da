package dev.fenceline.service.visits;

import dev.fenceline.service.feed.FeedWriter;
import dev.fenceline.service.history.Erasures;
import dev.fenceline.service.history.History;
import dev.fenceline.service.history.Outbox;
import dev.fenceline.service.history.Receipts;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.tracks.Tracks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * All that is kept of the past.
 *
 * @param clock by which events are published, and expire
 */
public record Ledger(
        History history,
        FeedWriter feed,
        Visits visits,
        Alerts alerts,
        Tracks tracks,
        Receipts receipts,
        Erasures erasures,
        ServiceClock clock) {
    public static Ledger of(RowStore rows, ServiceClock clock, Settings settings) {
        Duration retention = settings.historyRetention();
        var history = new History(rows, clock, retention);
        return new Ledger(
                history,
                new FeedWriter(rows, history, clock),
                new Visits(rows, retention, settings.evidenceRetention()),
                new Alerts(rows, settings.evidenceRetention()),
                new Tracks(rows, settings.trackRetention()),
                new Receipts(rows, clock, retention),
                new Erasures(rows),
                clock);
    }

    /** The writes that record an outbox's events, visits and occupancy. Of two to one row, the later stands. */
    public List<RowWrite> writesFor(Outbox outbox) {
        List<RowWrite> writes = new ArrayList<>(history.writesFor(outbox));
        writes.addAll(visits.writesFor(outbox));
        writes.addAll(alerts.writesFor(outbox));
        writes.addAll(Occupancy.writesFor(outbox));
        return writes;
    }
}
