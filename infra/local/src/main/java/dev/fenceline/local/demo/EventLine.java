package dev.fenceline.local.demo;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.Reason;
import dev.fenceline.service.delivery.Event;
import dev.fenceline.service.visits.VisitView;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A webhook as one line of the demo's output. The user may add any rule in the console, so any event may come. */
final class EventLine {
    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT);

    private EventLine() {}

    static String of(Event event, ZoneId zone) {
        return String.format(
                Locale.ROOT,
                "%s  %-10s  %-7s %-14s %-12s signature verified",
                clock(event.occurredAt(), zone),
                event.eventType().name().toLowerCase(Locale.ROOT),
                event.assetId(),
                requireNonNullElse(event.fenceName(), ""),
                detail(event));
    }

    private static String detail(Event event) {
        return switch (event.eventType()) {
            case EXIT -> "after " + seconds(event.durationSeconds());
            case SPEEDING -> "at " + Math.round(requireNonNullElse(event.speedKph(), 0.0)) + " km/h";
            case APPROACH -> "due in " + event.etaSeconds() + " s";
            case CORRECTION ->
                (event.reason() == Reason.FENCE_CHANGED ? "fence edits " : "late pings ")
                        + change(visitOf(event.before()), visitOf(event.after())) + ";";
            default -> "";
        };
    }

    private static String change(@Nullable VisitView before, @Nullable VisitView after) {
        if (after == null) {
            return "show that this visit never happened";
        }
        if (after.durationSeconds() == null) {
            return "move the arrival of its present visit";
        }
        return (before == null ? "reveal a missed visit of " : "make this a visit of ")
                + seconds(after.durationSeconds());
    }

    private static @Nullable VisitView visitOf(Event.@Nullable Side side) {
        return side == null ? null : side.visit();
    }

    private static String seconds(@Nullable BigDecimal seconds) {
        return Math.round(requireNonNullElse(seconds, BigDecimal.ZERO).doubleValue()) + " s";
    }

    private static String clock(String instant, ZoneId zone) {
        return CLOCK.format(Instant.parse(instant).atZone(zone));
    }
}
