package dev.fenceline.service.api.journeys;

import dev.fenceline.engine.journeys.CalendarPeriod;
import dev.fenceline.engine.journeys.DistanceByFence;
import dev.fenceline.formats.output.RecordWriter;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An asset's distance in one period as it is shown: within a fence or, with none, in all. */
public record DistanceView(
        String period,
        String assetId,
        @Nullable String fenceId,
        @Nullable String fenceName,
        BigDecimal meters,
        BigDecimal inferredMeters) {
    public static final List<RecordWriter.Column<DistanceView>> COLUMNS = List.of(
            new RecordWriter.Column<>("period", DistanceView::period),
            new RecordWriter.Column<>("asset_id", DistanceView::assetId),
            new RecordWriter.Column<>("fence_id", DistanceView::fenceId),
            new RecordWriter.Column<>("fence_name", DistanceView::fenceName),
            new RecordWriter.Column<>("meters", DistanceView::meters),
            new RecordWriter.Column<>("inferred_meters", DistanceView::inferredMeters));

    public static DistanceView of(String assetId, DistanceByFence.Total total, CalendarPeriod by) {
        return new DistanceView(
                by.label(total.period()),
                assetId,
                total.fenceId(),
                total.fenceName(),
                Meters.rounded(total.distance().meters()),
                Meters.rounded(total.distance().inferredMeters()));
    }
}
