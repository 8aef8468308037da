package dev.fenceline.formats.pingfile;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.engine.Ping;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.gis.JsonItems;
import dev.fenceline.formats.ping.PingExtras;
import dev.fenceline.formats.ping.SpeedUnit;
import dev.fenceline.formats.value.Decimals;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Times;
import java.io.IOException;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Pings from the Timeline that Google Maps exports on a phone. Its visits and activities are guesses, and are left out.
 * Android adds the raw fixes of the last weeks. The paths repeat those with rounded times, and so give way to them.
 */
final class TimelinePings {
    /** Android's export is an object of lists. An iPhone's is the list of segments alone. */
    static final String START = "\\{\\s*\"(semanticSegments|rawSignals|userLocationProfile)\""
            + "|\\[\\s*\\{(?=.*\"(start|end)Time\").*(\"geo:|\"timelinePath\")";

    private static final Set<String> LISTS = Set.of("semanticSegments", "rawSignals");
    private static final int MILLIS_PER_MINUTE = 60_000;

    private final PingCollector collector;
    private final String asset;
    private final LongSummaryStatistics rawTimesMillis = new LongSummaryStatistics();

    TimelinePings(PingCollector collector, String fileStem) {
        this.collector = collector;
        asset = collector.assetOfFile(fileStem);
    }

    void read(InputFile file) throws IOException {
        forEachItem(file, item -> {
            if (item.value().has("position")) {
                orRefuse(item, () -> addRaw(item.line(), item.value().path("position")));
            }
        });
        forEachItem(
                file,
                item -> item.value().path("timelinePath").forEach(step -> orRefuse(item, () -> addStep(item, step))));
    }

    private void addRaw(long line, JsonNode fix) {
        PingExtras extras = fix.hasNonNull("speedMetersPerSecond")
                ? PingExtras.NONE.withSpeed(Decimals.of(fix.path("speedMetersPerSecond")), SpeedUnit.METERS_PER_SECOND)
                : PingExtras.NONE;
        long timeMillis = Times.parse("timestamp", fix.path("timestamp").asText());
        add(
                line,
                fix.path(fix.has("LatLng") ? "LatLng" : "latLng").asText(),
                timeMillis,
                fix.path("accuracyMeters").asDouble(),
                collector.notes().details(extras, false, line));
        rawTimesMillis.accept(timeMillis);
    }

    private void addStep(JsonItems.Item segment, JsonNode step) {
        JsonNode minutes = step.path("durationMinutesOffsetFromStartTime");
        long timeMillis = minutes.isMissingNode()
                ? Times.parse("time", step.path("time").asText())
                : Times.parse("startTime", segment.value().path("startTime").asText())
                        + (long) MILLIS_PER_MINUTE * (int) Decimals.read("durationMinutesOffsetFromStartTime", minutes);
        if (timeMillis < rawTimesMillis.getMin() || timeMillis > rawTimesMillis.getMax()) {
            add(segment.line(), step.path("point").asText(), timeMillis, 0, Ping.Details.NONE);
        }
    }

    /** @param point such as "50.005°, 10.03°" or "geo:50.005,10.03" */
    private void add(long line, String point, long timeMillis, double accuracyMeters, Ping.Details details) {
        String[] parts = point.replaceFirst("^geo:", "").split(",", 3);
        if (parts.length != 2) {
            throw FileProblem.CELL_UNREADABLE.refusal(
                    "The point " + Cells.shown(point) + " is not a latitude and a longitude.");
        }
        String time = Times.iso(timeMillis);
        collector.add(line, new PingText(asset, parts[0].strip(), parts[1].strip(), time, "", accuracyMeters, details));
    }

    private void orRefuse(JsonItems.Item item, Runnable adding) {
        try {
            adding.run();
        } catch (Problem problem) {
            collector.refuse(item.line(), problem);
        }
    }

    private static void forEachItem(InputFile file, Consumer<JsonItems.Item> action) throws IOException {
        new JsonItems(file, LISTS, Set.of()).forEach(action, beside -> {});
    }
}
