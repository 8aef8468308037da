package dev.fenceline.formats.pingfile;

import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.table.Row;
import dev.fenceline.formats.value.Decimals;
import dev.fenceline.formats.value.Problem;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What one NMEA 0183 sentence says of a fix. What it does not say is empty.
 *
 * @param clock hhmmss, perhaps with a fraction, in UTC
 * @param lat in degrees, with a sign
 */
record NmeaSentence(
        long line, String clock, Optional<LocalDate> date, boolean valid, String lat, String lon, String knots) {
    private static final Pattern DEGREES_AND_MINUTES = Pattern.compile("(\\d{0,3})([0-5]\\d(?:\\.\\d{0,12})?)");
    private static final Pattern CLOCK = Pattern.compile("\\d{6}(\\.\\d{0,9})?");

    /** The standard allows 82. Loggers add to that, and binary messages may follow. */
    private static final int MAX_CHARACTERS = 10_000;

    /** GPS began in 1980, and a receiver that has no date yet reports that year. */
    private static final int FIRST_YEAR = 1980;

    /**
     * Empty for the sentences that tell neither a position nor a date.
     *
     * @param text from after its '$'
     */
    static Optional<NmeaSentence> parse(long line, String text) {
        String type = text.length() > 5 && text.charAt(5) == ',' && text.charAt(0) != 'P' ? text.substring(2, 5) : "";
        if (!Set.of("RMC", "GGA", "GLL", "ZDA").contains(type)) {
            return Optional.empty();
        }
        if (text.length() > MAX_CHARACTERS) {
            throw FileProblem.ROW_MALFORMED.refusal("The sentence is too long.");
        }
        var row = new Row(line, List.of(checked(text).split(",", -1)));
        return Optional.of(
                switch (type) {
                    // The modes N, E, M and S are no fix, an estimate, a manual entry and a simulation.
                    case "RMC" ->
                        fix(
                                row,
                                1,
                                3,
                                row.cell(2).equals("A") && !row.cell(12).matches("[NEMS]"),
                                row.cell(9),
                                row.cell(7));
                    case "GGA" -> fix(row, 1, 2, row.cell(6).matches("[1-59]"), "", "");
                    case "GLL" ->
                        fix(row, 5, 1, row.cell(6).equals("A") && !row.cell(7).matches("[NEMS]"), "", "");
                    default -> new NmeaSentence(line, clock(row.cell(1)), dateOfZda(row), true, "", "", "");
                });
    }

    /** Receivers write the same time with more or fewer decimals. */
    double timeOfDay() {
        return Decimals.parse(clock);
    }

    boolean isOfSameFix(NmeaSentence other) {
        return timeOfDay() == other.timeOfDay() && (date.isEmpty() || other.date.isEmpty() || date.equals(other.date));
    }

    boolean isFix() {
        return !lat.isEmpty();
    }

    private static NmeaSentence fix(Row row, int clock, int position, boolean valid, String date, String knots) {
        if (!valid) {
            // Without a fix, a receiver's date may be anything.
            return new NmeaSentence(row.line(), row.cell(clock), Optional.empty(), false, "", "", "");
        }
        return new NmeaSentence(
                row.line(),
                clock(row.cell(clock)),
                date.isEmpty() ? Optional.empty() : Optional.of(date(date)),
                true,
                degrees(row.cell(position), row.cell(position + 1), "N", "S"),
                degrees(row.cell(position + 2), row.cell(position + 3), "E", "W"),
                knots);
    }

    /** The sum is optional. It is the exclusive or of the characters before it. */
    private static String checked(String text) {
        int star = text.indexOf('*');
        if (star < 0) {
            return text;
        }
        int sum = 0;
        for (int i = 0; i < star; i++) {
            sum ^= text.charAt(i);
        }
        if (!text.regionMatches(true, star + 1, HexFormat.of().toHexDigits((byte) sum), 0, 2)) {
            throw FileProblem.ROW_MALFORMED.refusal("The sentence does not match its checksum.");
        }
        return text.substring(0, star);
    }

    private static String clock(String field) {
        if (!CLOCK.matcher(field).matches()) {
            throw unreadable("time", field);
        }
        return field;
    }

    private static Optional<LocalDate> dateOfZda(Row row) {
        return row.cell(4).length() == 4
                ? Optional.of(date(row.cell(2) + row.cell(3) + row.cell(4).substring(2)))
                : Optional.empty();
    }

    private static LocalDate date(String ddmmyy) {
        try {
            if (ddmmyy.length() == 6) {
                int year = FIRST_YEAR + Math.floorMod(Integer.parseInt(ddmmyy, 4, 6, 10) - FIRST_YEAR, 100);
                return LocalDate.of(year, Integer.parseInt(ddmmyy, 2, 4, 10), Integer.parseInt(ddmmyy, 0, 2, 10));
            }
        } catch (DateTimeException | NumberFormatException e) {
            throw unreadable("date", ddmmyy);
        }
        throw unreadable("date", ddmmyy);
    }

    /** 4916.45 is 49 degrees and 16.45 minutes. */
    private static String degrees(String field, String side, String positive, String negative) {
        Matcher parts = DEGREES_AND_MINUTES.matcher(field);
        if (!parts.matches() || !(side.equals(positive) || side.equals(negative))) {
            throw unreadable("position", field + "," + side);
        }
        double degrees = Integer.parseInt("0" + parts.group(1)) + Decimals.parse(parts.group(2)) / 60;
        return Double.toString(side.equals(negative) ? -degrees : degrees);
    }

    private static Problem unreadable(String what, String field) {
        return FileProblem.CELL_UNREADABLE.refusal(
                "The sentence's " + what + " " + Cells.shown(field) + " cannot be read.");
    }
}
