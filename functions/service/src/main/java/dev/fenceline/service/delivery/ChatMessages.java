package dev.fenceline.service.delivery;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.fenceline.engine.Reason;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.subscriptions.Subscription.Format;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Events as a message for a chat's incoming webhook, a line each. Names are users' text, so nothing in a line is markup. */
final class ChatMessages {
    static final int MAX_LINES = 100;

    private static final int MAX_BYTES = 20_000;
    private static final Pattern LINE_BREAKS = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]+");

    record Slack(String text, boolean mrkdwn, boolean linkNames, boolean unfurlLinks, boolean unfurlMedia) {}

    record Teams(String type, List<Attachment> attachments) {}

    record Attachment(@JsonProperty("contentType") String contentType, Card content) {}

    record Card(String type, String version, List<RichText> body) {}

    record RichText(String type, List<TextRun> inlines) {}

    record TextRun(String type, String text) {}

    private ChatMessages() {}

    static byte[] body(Format format, List<String> lines) {
        return Json.bytes(format == Format.SLACK ? slack(lines) : teams(lines));
    }

    /** How many of the lines, from the first, make one message. That is at least one. */
    static int fitting(Format format, List<String> lines) {
        int count = Math.min(lines.size(), MAX_LINES);
        while (count > 1 && body(format, lines.subList(0, count)).length > MAX_BYTES) {
            count--;
        }
        return count;
    }

    /** Slack reads mentions and links between angle brackets even where its markup is off. */
    private static Slack slack(List<String> lines) {
        String text = String.join("\n", lines)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
        return new Slack(text, false, false, false, false);
    }

    /** Unlike a TextBlock, a TextRun is not read as Markdown. It does expand date functions, which begin with two braces. */
    private static Teams teams(List<String> lines) {
        List<RichText> blocks = lines.stream()
                .map(line -> new TextRun("TextRun", line.replaceAll("\\{(?=\\{)", "{ ")))
                .map(run -> new RichText("RichTextBlock", List.of(run)))
                .toList();
        var card = new Card("AdaptiveCard", "1.2", blocks);
        return new Teams("message", List.of(new Attachment("application/vnd.microsoft.card.adaptive", card)));
    }

    static String line(Event event) {
        String line = requireNonNullElse(event.assetName(), event.assetId()) + " " + whatHappened(event)
                + (event.late() == null ? "" : " (reported late)");
        return LINE_BREAKS.matcher(line).replaceAll(" ");
    }

    private static String whatHappened(Event event) {
        String fence = event.fenceName();
        String at = " at " + event.occurredAt();
        return switch (event.eventType()) {
            case ENTER -> "entered " + fence + at + why(event.reason());
            case EXIT -> "left " + fence + at + stay(event.durationSeconds()) + why(event.reason());
            case DWELL -> "was still in " + fence + at;
            case CROSS -> "crossed " + fence + at;
            case SPEEDING -> "was speeding in " + fence + at + speed(event.speedKph());
            case APPROACH -> "was about " + minutes(event.etaSeconds()) + " min from " + fence + at;
            case MISSED -> "missed its visit to " + fence + at;
            case OFFLINE -> "went offline" + at;
            case ONLINE -> "came back online" + at;
            case CORRECTION -> "had a visit to " + fence + at + " " + correction(event) + " by late pings";
        };
    }

    /** Says so where the asset was not seen to move. */
    private static String why(Reason reason) {
        return switch (reason) {
            case MOVED -> "";
            case FIRST_SEEN -> " (first seen there)";
            case FENCE_CHANGED -> " (the fence changed)";
            case FENCE_REMOVED -> " (the fence no longer applies)";
            case EXPIRED -> " (it stopped reporting)";
            case SCHEDULE -> " (by the fence's schedule)";
            case LATE_PINGS -> " (it was never there)";
        };
    }

    private static String correction(Event event) {
        if (isAbsent(event.before())) {
            return "added";
        }
        return isAbsent(event.after()) ? "removed" : "corrected";
    }

    private static boolean isAbsent(Event.@Nullable Side side) {
        return side == null || side.visit() == null;
    }

    private static long minutes(@Nullable Long seconds) {
        return Math.max(1, Math.round(requireNonNullElse(seconds, 0L) / 60.0));
    }

    private static String speed(@Nullable Double kph) {
        return kph == null ? "" : ", at " + Math.round(kph) + " km/h";
    }

    private static String stay(@Nullable BigDecimal seconds) {
        if (seconds == null) {
            return "";
        }
        Duration stay = Duration.ofSeconds(seconds.longValue());
        if (stay.toMinutes() == 0) {
            return ", after " + stay.toSeconds() + " s";
        }
        return ", after " + (stay.toHours() == 0 ? "" : stay.toHours() + " h ") + stay.toMinutesPart() + " min";
    }
}
