package dev.fenceline.local.output;

import dev.fenceline.local.output.RecordWriter.Column;
import dev.fenceline.service.ledger.VisitView;
import java.util.List;

/** A visit as a row of CSV. */
public final class VisitColumns {
    public static final List<Column<VisitView>> ALL = List.of(
            new Column<>("asset_id", VisitView::assetId),
            new Column<>("fence_id", VisitView::fenceId),
            new Column<>("fence_name", VisitView::fenceName),
            new Column<>("arrival", VisitView::arrival),
            new Column<>("departure", VisitView::departure),
            new Column<>("duration_seconds", VisitView::durationSeconds),
            new Column<>("began_by", VisitView::beganBy),
            new Column<>("ended_by", VisitView::endedBy),
            new Column<>("last_ping_at", VisitView::lastPingAt),
            new Column<>("id", VisitView::id));

    private VisitColumns() {}
}
