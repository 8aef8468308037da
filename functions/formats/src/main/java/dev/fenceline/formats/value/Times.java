package dev.fenceline.formats.value;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times as the API writes and reads them. */
public final class Times {
    /** As seconds this is the year 5138, and as milliseconds 1973, so no real time is misread. */
    private static final double FIRST_EPOCH_MILLIS = 1e11;

    private static final Pattern EPOCH = Pattern.compile("\\d{1,16}(\\.\\d+)?");
    /**
     * The spellings of ISO 8601 that Java's own parser lacks: no separators, a decimal comma, a short offset. A space
     * may stand for the 'T', or for a '+' that a query did not escape.
     */
    private static final Pattern LOOSE_ISO = Pattern.compile("(?<year>\\d{4})-?(?<month>\\d\\d)-?(?<day>\\d\\d)"
            + "(?:[T ](?<hour>\\d\\d):?(?<minute>\\d\\d)(?::?(?<second>\\d\\d(?:[.,]\\d+)?))?"
            + "(?: ?Z| UTC| ?(?<sign>[-+ ])(?<offsetHours>\\d\\d):?(?<offsetMinutes>\\d\\d)?)?)?");

    private Times() {}

    public static String iso(long epochMillis) {
        return Instant.ofEpochMilli(epochMillis).toString();
    }

    /** Seconds, with a fraction only where there is one. */
    public static BigDecimal seconds(long millis) {
        return millis % 1000 == 0
                ? BigDecimal.valueOf(millis / 1000)
                : BigDecimal.valueOf(millis, 3).stripTrailingZeros();
    }

    /** Takes epoch seconds, with or without a fraction, or epoch milliseconds. */
    public static long epochMillis(double secondsOrMillis) {
        return Math.round(secondsOrMillis < FIRST_EPOCH_MILLIS ? secondsOrMillis * 1000 : secondsOrMillis);
    }

    /** Takes an epoch number, or an ISO 8601 date or time, which is UTC unless it has an offset. */
    public static long parse(String field, String text) {
        if (EPOCH.matcher(text).matches()) {
            return epochMillis(Double.parseDouble(text));
        }
        String iso = text.strip();
        Matcher parts = LOOSE_ISO.matcher(iso);
        if (parts.matches()) {
            iso = parts.group("year") + "-" + parts.group("month") + "-" + parts.group("day")
                    + "T" + orZero(parts, "hour") + ":" + orZero(parts, "minute") + ":"
                    + orZero(parts, "second").replace(',', '.')
                    + ("-".equals(parts.group("sign")) ? "-" : "+")
                    + orZero(parts, "offsetHours") + ":" + orZero(parts, "offsetMinutes");
        }
        try {
            var time = DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, OffsetDateTime::from, LocalDateTime::from);
            return (time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : Instant.from(time))
                    .toEpochMilli();
        } catch (DateTimeParseException | ArithmeticException e) {
            throw new Problem(
                    ValueProblem.INVALID_TIME,
                    field,
                    field + " must be epoch seconds, epoch milliseconds or an ISO 8601 time.");
        }
    }

    private static String orZero(Matcher parts, String group) {
        return requireNonNullElse(parts.group(group), "00");
    }
}
