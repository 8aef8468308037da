package dev.fenceline.formats.value;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times as the API writes and reads them. */
public final class Times {
    /** As seconds this is the year 5138, and as milliseconds 1973, so no real time is misread. */
    private static final double FIRST_EPOCH_MILLIS = 1e11;

    private static final Pattern EPOCH = Pattern.compile("\\d{1,16}(\\.\\d+)?");
    /**
     * The usual spellings of ISO 8601, with those that Java's slower parser lacks: no separators, a decimal comma, a short offset. A space
     * may stand for the 'T', or for a '+' that a query did not escape.
     */
    private static final Pattern LOOSE_ISO = Pattern.compile("(?<year>\\d{4})-?(?<month>\\d\\d)-?(?<day>\\d\\d)"
            + "(?:[T ](?<hour>\\d\\d):?(?<minute>\\d\\d)(?::?(?<second>\\d\\d)(?:[.,](?<fraction>\\d+))?)?"
            + "(?<offset> ?Z| UTC| ?(?<sign>[-+ ])(?<offsetHours>\\d\\d):?(?<offsetMinutes>\\d\\d)?)?)?");

    private Times() {}

    public static String iso(long epochMillis) {
        // What Instant prints, without its general formatter.
        LocalDateTime time = LocalDateTime.ofEpochSecond(
                Math.floorDiv(epochMillis, 1000), 1_000_000 * Math.floorMod(epochMillis, 1000), ZoneOffset.UTC);
        return time + (time.getSecond() == 0 && time.getNano() == 0 ? ":00Z" : "Z");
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
        return parse(field, text, ZoneOffset.UTC);
    }

    /** @param zone of a date or time that has no offset; an hour that its clocks repeat is the first of the two */
    public static long parse(String field, String text, ZoneId zone) {
        if (EPOCH.matcher(text).matches()) {
            return epochMillis(Double.parseDouble(text));
        }
        String iso = text.strip();
        Matcher parts = LOOSE_ISO.matcher(iso);
        try {
            return parts.matches() ? fromParts(parts, zone) : fromRarerIso(iso, zone);
        } catch (DateTimeException | ArithmeticException e) {
            throw new Problem(
                    ValueProblem.INVALID_TIME,
                    field,
                    field + " must be epoch seconds, epoch milliseconds or an ISO 8601 time.");
        }
    }

    private static long fromParts(Matcher parts, ZoneId zone) {
        int sign = "-".equals(parts.group("sign")) ? -1 : 1;
        ZoneOffset offset =
                ZoneOffset.ofHoursMinutes(sign * number(parts, "offsetHours"), sign * number(parts, "offsetMinutes"));
        LocalDateTime time = LocalDateTime.of(
                number(parts, "year"),
                number(parts, "month"),
                number(parts, "day"),
                number(parts, "hour"),
                number(parts, "minute"),
                number(parts, "second"));
        String fraction = parts.group("fraction");
        long seconds = parts.group("offset") == null ? time.atZone(zone).toEpochSecond() : time.toEpochSecond(offset);
        return 1000 * seconds + (fraction == null ? 0 : Integer.parseInt(fraction + "00", 0, 3, 10));
    }

    /** Such as one in lower case, or with a zone's name in brackets. */
    private static long fromRarerIso(String iso, ZoneId zone) {
        var time = DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, OffsetDateTime::from, LocalDateTime::from);
        return (time instanceof LocalDateTime local ? local.atZone(zone).toInstant() : Instant.from(time))
                .toEpochMilli();
    }

    private static int number(Matcher parts, String group) {
        String digits = parts.group(group);
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
