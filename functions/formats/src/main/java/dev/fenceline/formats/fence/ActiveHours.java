package dev.fenceline.formats.fence;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.engine.WeeklyHours;
import dev.fenceline.formats.value.Problem;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the property {@code active_hours}. */
final class ActiveHours {
    private static final String FIELD = FenceProperty.ACTIVE_HOURS.key();
    private static final Pattern CLOCK_TIME = Pattern.compile("([01]?\\d|2[0-3]):([0-5]\\d)(:00)?");
    private static final Pattern END_OF_DAY = Pattern.compile("24:00(:00)?");

    private ActiveHours() {}

    static WeeklyHours read(JsonNode hours) {
        requireOnly(hours, List.of("timezone", "windows"));
        ZoneId zone = zone(hours.path("timezone").asText("").strip());
        if (!hours.path("windows").isArray()) {
            throw refusal("needs windows, a list such as [{\"from\": \"08:00\", \"to\": \"17:00\"}]");
        }
        return new WeeklyHours(
                zone,
                hours.path("windows").valueStream().map(ActiveHours::window).toList());
    }

    private static ZoneId zone(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException e) {
            throw refusal("needs a timezone such as Europe/Berlin" + butNot(name));
        }
    }

    private static WeeklyHours.Window window(JsonNode window) {
        requireOnly(window, List.of("days", "from", "to"));
        String from = window.path("from").asText("").strip();
        String to = window.path("to").asText("").strip();
        return new WeeklyHours.Window(
                window.hasNonNull("days") ? days(window.path("days")) : EnumSet.allOf(DayOfWeek.class),
                time("from", from),
                END_OF_DAY.matcher(to).matches() ? LocalTime.MIDNIGHT : time("to", to));
    }

    private static Set<DayOfWeek> days(JsonNode days) {
        return PropertyValues.members(FIELD, days)
                .map(day -> day(day.asText().strip()))
                .collect(Collectors.toSet());
    }

    private static DayOfWeek day(String name) {
        return Stream.of(DayOfWeek.values())
                .filter(day -> name.equalsIgnoreCase(day.name())
                        || name.equalsIgnoreCase(day.name().substring(0, 3)))
                .findFirst()
                .orElseThrow(() -> refusal("takes the days mon, tue, wed, thu, fri, sat and sun" + butNot(name)));
    }

    private static LocalTime time(String member, String text) {
        Matcher parts = CLOCK_TIME.matcher(text);
        if (!parts.matches()) {
            throw refusal("needs each window's '" + member + "' as a 24-hour time such as 17:30" + butNot(text));
        }
        return LocalTime.of(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
    }

    /** A misspelt {@code days} would otherwise open the window on every day. */
    private static void requireOnly(JsonNode object, List<String> known) {
        object.forEachEntry((name, value) -> {
            if (!known.contains(name)) {
                throw refusal("takes " + String.join(", ", known) + " there" + butNot(name));
            }
        });
    }

    private static String butNot(String given) {
        return given.isEmpty() ? "" : ", not '" + Problem.excerpt(given) + "'";
    }

    private static Problem refusal(String complaint) {
        return FenceRefusal.INVALID_ACTIVE_HOURS.of(FIELD, FIELD + " " + complaint + ".");
    }
}
