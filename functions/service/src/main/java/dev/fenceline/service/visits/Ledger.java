package dev.fenceline.service.visits;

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

/** All that is kept of the past. */
public record Ledger(
        History history, Visits visits, Alerts alerts, Tracks tracks, Receipts receipts, Erasures erasures) {
    public static Ledger of(RowStore rows, ServiceClock clock, Settings settings) {
        Duration retention = settings.historyRetention();
        return new Ledger(
                new History(rows, clock, retention),
                new Visits(rows, retention, settings.evidenceRetention()),
                new Alerts(rows, settings.evidenceRetention()),
                new Tracks(rows, settings.trackRetention()),
                new Receipts(rows, clock, retention),
                new Erasures(rows));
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
