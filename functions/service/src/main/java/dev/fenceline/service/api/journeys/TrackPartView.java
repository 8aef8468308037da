package dev.fenceline.service.api.journeys;

import dev.fenceline.engine.journeys.AssetFences;
import dev.fenceline.engine.journeys.Distance;
import dev.fenceline.engine.journeys.TrackPart;
import dev.fenceline.formats.output.RecordWriter;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Times;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stop or a trip as it is shown. A trip has no place and no fences. */
public record TrackPartView(
        String assetId,
        Kind kind,
        String start,
        String end,
        BigDecimal meters,
        BigDecimal inferredMeters,
        @Nullable Double lat,
        @Nullable Double lng,
        List<String> fenceIds) {
    public enum Kind {
        STOP,
        TRIP
    }

    public static final List<RecordWriter.Column<TrackPartView>> COLUMNS = List.of(
            new RecordWriter.Column<>("asset_id", TrackPartView::assetId),
            new RecordWriter.Column<>("kind", TrackPartView::kind),
            new RecordWriter.Column<>("start", TrackPartView::start),
            new RecordWriter.Column<>("end", TrackPartView::end),
            new RecordWriter.Column<>("meters", TrackPartView::meters),
            new RecordWriter.Column<>("inferred_meters", TrackPartView::inferredMeters),
            new RecordWriter.Column<>("lat", TrackPartView::lat),
            new RecordWriter.Column<>("lng", TrackPartView::lng),
            new RecordWriter.Column<>("fence_ids", TrackPartView::fenceIdsCell));

    public static TrackPartView of(TrackPart part, AssetFences fences) {
        String start = Times.iso(part.startMillis());
        String end = Times.iso(part.endMillis());
        if (part instanceof TrackPart.Stop stop) {
            return new TrackPartView(
                    fences.assetId(),
                    Kind.STOP,
                    start,
                    end,
                    BigDecimal.ZERO,
                    BigDecimal.ZERO,
                    stop.place().lat(),
                    stop.place().lon(),
                    fences.idsHolding(stop));
        }
        Distance distance = ((TrackPart.Trip) part).distance();
        return new TrackPartView(
                fences.assetId(),
                Kind.TRIP,
                start,
                end,
                Meters.rounded(distance.meters()),
                Meters.rounded(distance.inferredMeters()),
                null,
                null,
                List.of());
    }

    /** Joined by semicolons, or a JSON list if that would not read back as the same ids. */
    private String fenceIdsCell() {
        boolean arePlain =
                fenceIds.stream().noneMatch(id -> id.contains(";") || id.contains(",") || id.startsWith("["));
        return arePlain ? String.join(";", fenceIds) : Json.text(fenceIds);
    }
}
