package dev.fenceline.service.api.ledger;

import dev.fenceline.formats.output.RecordWriter;
import dev.fenceline.service.visits.VisitTotals;
import dev.fenceline.service.visits.VisitView;
import java.util.List;

/** Visits and their totals as CSV. */
public final class VisitColumns {
    public static final List<RecordWriter.Column<VisitView>> VISITS = List.of(
            new RecordWriter.Column<>("asset_id", VisitView::assetId),
            new RecordWriter.Column<>("fence_id", VisitView::fenceId),
            new RecordWriter.Column<>("fence_name", VisitView::fenceName),
            new RecordWriter.Column<>("arrival", VisitView::arrival),
            new RecordWriter.Column<>("departure", VisitView::departure),
            new RecordWriter.Column<>("duration_seconds", VisitView::durationSeconds),
            new RecordWriter.Column<>("began_by", VisitView::beganBy),
            new RecordWriter.Column<>("ended_by", VisitView::endedBy),
            new RecordWriter.Column<>("last_ping_at", VisitView::lastPingAt),
            new RecordWriter.Column<>("id", VisitView::id));

    public static final List<RecordWriter.Column<VisitTotals.Total>> TOTALS = List.of(
            new RecordWriter.Column<>("period", VisitTotals.Total::period),
            new RecordWriter.Column<>("asset_id", VisitTotals.Total::assetId),
            new RecordWriter.Column<>("fence_id", VisitTotals.Total::fenceId),
            new RecordWriter.Column<>("fence_name", VisitTotals.Total::fenceName),
            new RecordWriter.Column<>("visits", VisitTotals.Total::visits),
            new RecordWriter.Column<>("seconds", VisitTotals.Total::seconds),
            new RecordWriter.Column<>("inferred_seconds", VisitTotals.Total::inferredSeconds));

    private VisitColumns() {}
}
