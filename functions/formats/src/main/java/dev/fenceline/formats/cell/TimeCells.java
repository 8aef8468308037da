package dev.fenceline.formats.cell;

import dev.fenceline.formats.file.AmbiguityException;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Times;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one file's times: epoch numbers, or a date and a time of day with or without a zone. */
public final class TimeCells {
    private static final int MAX_CHARACTERS = 100;
    private static final int ISO_SECONDS_END = "2024-03-31T08:00:00".length();
    private static final Pattern DATE_AND_CLOCK = Pattern.compile(
            "(?<date>.{6,}?)(?:T|,? +(?:at |- )?|_|(?<=\\D\\d{4}):)(?<hour>\\d\\d?)(?::|\\.(?=\\d\\d\\.\\d\\d))(?<minute>\\d\\d)"
                    + "(?:(?::|(?<=\\.\\d\\d)\\.)(?<second>\\d\\d)(?:(?:[.,]|:(?=\\d{3}))(?<fraction>\\d+))?)?"
                    + " ?(?:(?<half>[AP])\\.?M\\.?(?![A-Z]))? *(?<zone>.*)",
            Pattern.CASE_INSENSITIVE);
    /** As date(1), C and Java print it: "Mon May 20 17:30:00 UTC 2024". */
    private static final Pattern YEAR_AFTER_CLOCK =
            Pattern.compile("([A-Za-z]{3} [A-Za-z]{3}) +(\\d\\d?) (\\d\\d:.*) (20\\d\\d)");

    private static final Pattern COMPACT =
            Pattern.compile("(20\\d\\d)(\\d\\d)(\\d\\d)[T_ ]?(\\d\\d)(\\d\\d)(\\d\\d)(?!\\d)(.*)");
    private static final Pattern OFFSET = Pattern.compile("(?:UTC|GMT)? ?([-+])(\\d\\d?):?(\\d\\d)?(?: ?[\\[(A-Z].*)?");
    private static final Pattern CLOCK_ALONE = Pattern.compile("\\d\\d?:\\d\\d.*|\\d{6}(\\.\\d+)?");
    private static final Pattern COMPACT_CLOCK = Pattern.compile("^(\\d\\d)(\\d\\d)(\\d\\d)");
    private static final Pattern MIDNIGHT = Pattern.compile("[T ](0?0:00(:00(\\.0+)?)?|12:00(:00)? AM)$");

    /** The abbreviations that mean one offset the world over. CST, BST and IST do not. */
    private static final Map<String, Integer> ZONE_HOURS = Map.ofEntries(
            Map.entry("Z", 0),
            Map.entry("UTC", 0),
            Map.entry("GMT", 0),
            Map.entry("CET", 1),
            Map.entry("CEST", 2),
            Map.entry("EET", 2),
            Map.entry("EEST", 3),
            Map.entry("JST", 9),
            Map.entry("AEST", 10),
            Map.entry("AEDT", 11),
            Map.entry("EST", -5),
            Map.entry("EDT", -4),
            Map.entry("MDT", -6),
            Map.entry("PDT", -7));

    private final DateCells dates;
    private final @Nullable ZoneId givenZone;
    private String lastZoneText = "Z";
    private ZoneId lastZone = ZoneOffset.UTC;

    public TimeCells(DateCells dates, @Nullable ZoneId givenZone) {
        this.dates = dates;
        this.givenZone = givenZone;
    }

    /** Whether the cell is a time of day that needs a date from another column. */
    public static boolean lacksDate(String cell) {
        return CLOCK_ALONE.matcher(cell).matches();
    }

    /** Whether the cell has the form of a date with a time of day. A number has not, as it could be anything. */
    public static boolean isDateAndClock(String cell) {
        if (!Double.isNaN(Cells.number(Cells.withoutGrouping(cell)))) {
            return false;
        }
        try {
            new TimeCells(new DateCells(null), ZoneOffset.UTC).read(cell, "", 0);
            return true;
        } catch (Problem problem) {
            return false;
        }
    }

    /** Spreadsheets and databases give a date alone the time of midnight. */
    public static String join(String date, String clock) {
        return MIDNIGHT.matcher(date).replaceFirst("") + " "
                + COMPACT_CLOCK.matcher(clock).replaceFirst("$1:$2:$3");
    }

    /**
     * Empty if the order of day and month is not yet known.
     *
     * @param zoneHint what the row or the header says of the zone, or empty
     */
    public Optional<Moment> read(String cell, String zoneHint, long line) {
        if (Cells.hasNoValue(cell)) {
            throw FileProblem.CELL_MISSING.refusal("ts", "ts is missing.");
        }
        if (isPlainIso(cell)) {
            return Optional.of(plainIso(cell, zoneHint, line));
        }
        double number = Cells.number(cell);
        // Fourteen digits are a compact date and time. As milliseconds they would be centuries away.
        if (!Double.isNaN(number) && !(number >= 1e13 && number < 1e14)) {
            return Optional.of(new Moment(epochMillis(cell, number), 0));
        }
        return spelledOut(cell, zoneHint, line);
    }

    private Optional<Moment> spelledOut(String cell, String zoneHint, long line) {
        String text = cell.length() > MAX_CHARACTERS ? "" : Cells.plainForm(cell);
        Matcher parts = YEAR_AFTER_CLOCK.matcher(text);
        parts = DATE_AND_CLOCK.matcher(parts.matches() ? parts.replaceFirst("$1 $2 $4 $3") : text);
        if (parts.matches()) {
            Optional<LocalDate> date = dates.parse(parts.group("date"), line);
            String zone = parts.group("zone").isEmpty() ? zoneHint : parts.group("zone");
            return date.isEmpty()
                    ? Optional.empty()
                    : Optional.of(inZone(date.get().atTime(clock(parts, cell)), zone, cell));
        }
        if (parts.usePattern(COMPACT).matches()) {
            return read(parts.replaceFirst("$1-$2-$3T$4:$5:$6$7"), zoneHint, line);
        }
        if (!Cells.withoutGrouping(text).equals(text)) {
            return read(Cells.withoutGrouping(text), zoneHint, line);
        }
        throw FileProblem.CELL_UNREADABLE.refusal(
                "ts",
                "ts " + Cells.shown(cell) + " is not a date with a time of day, such as 2024-03-31 08:00:00, or an"
                        + " epoch number.");
    }

    /** The commonest form, which is worth reading without a pattern: 2024-03-31T08:00:00, then perhaps .123 and Z or +01:00. */
    private static boolean isPlainIso(String cell) {
        int zoneStart = isoZoneStart(cell);
        int zoneLength = cell.length() - zoneStart;
        return fits(cell, 0, "dddd-dd-dd")
                && (fits(cell, 10, "Tdd:dd:dd") || fits(cell, 10, " dd:dd:dd"))
                && (zoneLength == 0
                        || (zoneLength == 1 && cell.endsWith("Z"))
                        || (zoneLength == 6 && (fits(cell, zoneStart, "+dd:dd") || fits(cell, zoneStart, "-dd:dd"))));
    }

    private static int isoZoneStart(String cell) {
        return fits(cell, ISO_SECONDS_END, ".ddd") ? ISO_SECONDS_END + 4 : ISO_SECONDS_END;
    }

    /** @param form in which d stands for any digit */
    private static boolean fits(String cell, int start, String form) {
        if (cell.length() < start + form.length()) {
            return false;
        }
        for (int i = 0; i < form.length(); i++) {
            char c = cell.charAt(start + i);
            if (form.charAt(i) == 'd' ? c < '0' || c > '9' : c != form.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private Moment plainIso(String cell, String zoneHint, long line) {
        int zoneStart = isoZoneStart(cell);
        int millis = zoneStart == ISO_SECONDS_END ? 0 : Integer.parseInt(cell, ISO_SECONDS_END + 1, zoneStart, 10);
        LocalTime clock = clock(twoDigits(cell, 11), twoDigits(cell, 14), twoDigits(cell, 17), millis, cell);
        LocalDate date = dates.parse(cell.substring(0, 10), line).orElseThrow();
        return inZone(date.atTime(clock), zoneStart == cell.length() ? zoneHint : cell.substring(zoneStart), cell);
    }

    private static int twoDigits(String cell, int start) {
        return 10 * (cell.charAt(start) - '0') + cell.charAt(start + 1) - '0';
    }

    private static long epochMillis(String cell, double number) {
        Cells.refuseRounded("ts", cell);
        if (number > 36_525 && number < 73_051) {
            throw FileProblem.CELL_UNREADABLE.refusal(
                    "ts",
                    "ts " + Cells.shown(cell) + " looks like a spreadsheet's serial date. Format the column as date"
                            + " and time, and export it again.");
        }
        boolean nanoseconds = number >= 1e17;
        boolean microseconds = number >= 1e14;
        return Times.epochMillis(number / (nanoseconds ? 1e6 : microseconds ? 1e3 : 1));
    }

    private static LocalTime clock(Matcher parts, String cell) {
        int hour = Integer.parseInt(parts.group("hour"));
        int minute = Integer.parseInt(parts.group("minute"));
        int second = Integer.parseInt(Objects.requireNonNullElse(parts.group("second"), "0"));
        int millis = Integer.parseInt(Objects.requireNonNullElse(parts.group("fraction"), "") + "000", 0, 3, 10);
        String half = parts.group("half");
        if (half != null) {
            hour = hour > 12 ? 24 : hour % 12 + (half.equalsIgnoreCase("P") ? 12 : 0);
        }
        return clock(hour, minute, second, millis, cell);
    }

    private static LocalTime clock(int hour, int minute, int second, int millis, String cell) {
        if (hour > 23 || minute > 59 || second > 59) {
            throw FileProblem.CELL_UNREADABLE.refusal(
                    "ts", "The time of day in " + Cells.shown(cell) + " does not exist.");
        }
        return LocalTime.of(hour, minute, second, millis * 1_000_000);
    }

    private Moment inZone(LocalDateTime time, String zoneText, String cell) {
        ZoneId zone = zoneText.isEmpty() ? Objects.requireNonNullElse(givenZone, ZoneOffset.UTC) : zone(zoneText);
        List<ZoneOffset> offsets = zone instanceof ZoneOffset fixed
                ? List.of(fixed)
                : zone.getRules().getValidOffsets(time);
        if (offsets.isEmpty()) {
            throw FileProblem.CELL_UNREADABLE.refusal(
                    "ts",
                    "ts " + Cells.shown(cell) + " does not exist in " + zone
                            + ", as the clocks change then. Give it an offset, such as +01:00.");
        }
        int repeatSeconds = offsets.get(0).getTotalSeconds()
                - offsets.get(offsets.size() - 1).getTotalSeconds();
        return new Moment(time.toInstant(offsets.get(0)).toEpochMilli(), 1000L * repeatSeconds);
    }

    private ZoneId zone(String text) {
        if (!text.equals(lastZoneText)) {
            lastZone = readZone(text);
            lastZoneText = text;
        }
        return lastZone;
    }

    private ZoneId readZone(String text) {
        String upper = text.toUpperCase(Locale.ROOT);
        Integer hours = ZONE_HOURS.get(upper);
        Matcher offset = OFFSET.matcher(upper);
        try {
            if (hours != null) {
                return ZoneOffset.ofHours(hours);
            }
            if (offset.matches()) {
                int sign = offset.group(1).equals("-") ? -1 : 1;
                int minutes = Integer.parseInt(Objects.requireNonNullElse(offset.group(3), "0"));
                return ZoneOffset.ofHoursMinutes(sign * Integer.parseInt(offset.group(2)), sign * minutes);
            }
            if (!upper.matches("[A-Z]{2,8}")) {
                return ZoneId.of(text.replaceAll("[\\[\\]]", ""));
            }
        } catch (DateTimeException e) {
            throw FileProblem.CELL_UNREADABLE.refusal(
                    "ts",
                    "The time zone " + Cells.shown(text)
                            + " is not known. Write it as +01:00 or Europe/Berlin, or override it with --timezone.");
        }
        if (givenZone == null) {
            throw new AmbiguityException(
                    FileProblem.TIME_ZONE_AMBIGUOUS,
                    "The times are marked " + Cells.shown(text)
                            + ", which does not tell their zone. Name it, as in --timezone America/Chicago.");
        }
        return givenZone;
    }
}
