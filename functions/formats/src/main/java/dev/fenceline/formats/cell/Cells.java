package dev.fenceline.formats.cell;

import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.value.Decimals;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Problem;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ways in which spreadsheets and people write ids, coordinates and amounts. */
public final class Cells {
    private static final Set<String> NO_VALUE = Set.of("-", "na", "n/a", "#n/a", "nan", "null", "none", "\\n");

    private static final Pattern ROUNDED = Pattern.compile("\\d([.,]\\d{1,5})?E\\+\\d\\d");
    private static final Pattern WHOLE_WITH_POINT = Pattern.compile("[1-9]\\d*\\.0");
    /** Only the last of degrees, minutes and seconds may have a fraction. The plain form of ″ is ′′. */
    private static final Pattern DEGREES = Pattern.compile(
            "(?<before>[NSEW]?) ?(?<sign>[-+]?)(?<degrees>[\\d.]+) ?(?:°"
                    + "(?<!\\.\\d{0,20} ?.) ?(?<minutes>[0-5]?\\d(?:\\.\\d+)?) ?['′’]"
                    + "(?:(?<!\\.\\d{0,20} ?.) ?(?<seconds>[0-5]?\\d(?:\\.\\d+)?) ?(?:[\"”]|['′’]{2}))?|°)? ?(?<after>[NSEW]?)");

    private static final Pattern MAYBE_THOUSANDS = Pattern.compile("[1-9]\\d{0,2}([.,])\\d{3}");
    private static final Pattern GROUPED_MILLIONS = Pattern.compile("-?\\d{1,3}([,. ])\\d{3}(\\1\\d{3})+");
    private static final Pattern THOUSANDS_SPACE = Pattern.compile("(?<=\\d) (?=\\d{3}(\\D|$))");

    private static final int EXACT_DIGITS = 15;
    private static final int MAX_PLAIN_CHARACTERS = 1_000;

    private Cells() {}

    /** Also trims the no-break spaces that come with text pasted from a page. */
    public static String trim(String cell) {
        int start = 0;
        int end = cell.length();
        while (start < end && isSpace(cell.charAt(start))) {
            start++;
        }
        while (end > start && isSpace(cell.charAt(end - 1))) {
            end--;
        }
        return cell.substring(start, end);
    }

    /** Empty, or one of the words that exports write for a missing number. */
    public static boolean hasNoValue(String cell) {
        return cell.isEmpty()
                || (cell.length() <= 4
                        && !Character.isDigit(cell.charAt(0))
                        && NO_VALUE.contains(cell.toLowerCase(Locale.ROOT)));
    }

    /** Quoted, short and harmless on a terminal. */
    public static String shown(String cell) {
        return "'" + Problem.excerpt(cell) + "'";
    }

    public static String id(String field, String cell) {
        if (cell.isEmpty()) {
            throw FileProblem.CELL_MISSING.refusal(field, field + " is missing.");
        }
        refuseRounded(field, cell);
        // Data frames turn a column of integers into reals as soon as one is missing.
        boolean wasInteger =
                cell.endsWith(".0") && WHOLE_WITH_POINT.matcher(cell).matches();
        // Macs write accents apart from their letters, which would make one visible id into two.
        return Ids.check(
                field,
                wasInteger ? cell.substring(0, cell.length() - 2) : Normalizer.normalize(cell, Normalizer.Form.NFC));
    }

    /** Excel saves a long number as 3.56938E+14, which would merge devices or shift times. */
    public static void refuseRounded(String field, String cell) {
        if (cell.contains("E+") && ROUNDED.matcher(cell).matches()) {
            throw FileProblem.CELL_ROUNDED.refusal(
                    field,
                    field + " " + shown(cell) + " was rounded by a spreadsheet. Format the column as text and export"
                            + " it again.");
        }
    }

    public static double latitude(String cell) {
        return degrees("lat", cell, "N", "S");
    }

    public static double longitude(String cell) {
        return degrees("lng", cell, "E", "W");
    }

    /** Says what to do if a position that is not in degrees could be in NMEA's ddmm.mmmm. */
    public static Optional<String> adviceOnDegreesAndMinutes(double lon, double lat) {
        boolean fits = (Math.abs(lat) > 180 || Math.abs(lon) > 360)
                && Math.abs(lat) <= 9_000
                && Math.abs(lon) <= 18_000
                && Math.abs(lat) % 100 < 60
                && Math.abs(lon) % 100 < 60;
        return fits
                ? Optional.of("They look like degrees and minutes run together (ddmm.mmmm). Convert both columns to"
                        + " degrees, in a spreadsheet with =TRUNC(A2/100)+(A2-100*TRUNC(A2/100))/60")
                : Optional.empty();
    }

    /** A comma can only be a decimal one here, since no coordinate reaches a thousand. */
    private static double degrees(String field, String cell, String positive, String negative) {
        double plain = number(cell);
        if (!Double.isNaN(plain)) {
            return plain;
        }
        if (hasNoValue(cell)) {
            throw FileProblem.CELL_MISSING.refusal(field, field + " is missing.");
        }
        Matcher parts = DEGREES.matcher(
                plainForm(cell.replace('º', '°')).replace(',', '.').toUpperCase(Locale.ROOT));
        if (parts.matches()) {
            String side = parts.group("before") + parts.group("after");
            boolean minus = parts.group("sign").equals("-");
            double degrees = part(parts, "degrees") + part(parts, "minutes") / 60 + part(parts, "seconds") / 3600;
            boolean sideFits = side.isEmpty() || (!minus && (side.equals(positive) || side.equals(negative)));
            if (!Double.isNaN(degrees) && sideFits) {
                return minus || side.equals(negative) ? -degrees : degrees;
            }
        }
        throw FileProblem.CELL_UNREADABLE.refusal(
                field, field + " " + shown(cell) + " is neither decimal degrees nor of the form 47°36'05\"N.");
    }

    /** With a decimal point or comma. NaN if the cell is no number. */
    static double number(String cell) {
        // Up to 15 digits and their power of ten are exact as doubles, so one division rounds as a full parser would.
        long digits = 0;
        int count = 0;
        long scale = 0;
        for (int i = cell.startsWith("-") ? 1 : 0; i < cell.length(); i++) {
            char c = cell.charAt(i);
            if (c >= '0' && c <= '9' && ++count <= EXACT_DIGITS) {
                digits = 10 * digits + (c - '0');
                scale *= 10;
            } else if ((c == '.' || c == ',') && scale == 0) {
                scale = 1;
            } else {
                return Decimals.parse(cell.replace(',', '.'));
            }
        }
        double magnitude = count == 0 ? Double.NaN : (double) digits / Math.max(1, scale);
        return cell.startsWith("-") ? -magnitude : magnitude;
    }

    private static double part(Matcher parts, String group) {
        return Decimals.parse(Objects.requireNonNullElse(parts.group(group), "0"));
    }

    /**
     * A distance or a duration.
     *
     * @param unit a suffix that the cell may have
     * @param decimalComma whether the rest of the row is written with decimal commas
     */
    public static double amount(String field, String cell, String unit, boolean decimalComma) {
        double plain = cell.contains(decimalComma ? "." : ",") ? Double.NaN : number(cell);
        if (Double.isFinite(plain)) {
            return plain;
        }
        String text = plainForm(cell);
        text = text.endsWith(unit) ? trim(text.substring(0, text.length() - unit.length())) : text;
        text = text.contains(" ") ? THOUSANDS_SPACE.matcher(text).replaceAll("") : text;
        if (text.contains(decimalComma ? "." : ",")
                && MAYBE_THOUSANDS.matcher(text).matches()) {
            throw FileProblem.CELL_UNREADABLE.refusal(
                    field,
                    field + " " + shown(cell) + " may have a decimal mark or a thousands separator. Write it without"
                            + " thousands separators, and with the decimal mark of the coordinates.");
        }
        double amount = Decimals.parse(text.replace(',', '.'));
        if (!Double.isFinite(amount)) {
            throw FileProblem.CELL_UNREADABLE.refusal(field, field + " " + shown(cell) + " is not a number.");
        }
        return amount;
    }

    /** Takes the separators out of a whole number of a million or more, where they cannot be decimal marks. */
    public static String withoutGrouping(String text) {
        return GROUPED_MILLIONS.matcher(text).matches() ? text.replaceAll("[,. ]", "") : text;
    }

    /** What follows the last digit, such as "km/h". Empty if there is no digit. */
    public static String unitSuffix(String cell) {
        int start = cell.length();
        while (start > 0 && !Character.isDigit(cell.charAt(start - 1)) && !cell.startsWith(".", start - 1)) {
            start--;
        }
        return start == 0 ? "" : trim(cell.substring(start));
    }

    /** Turns full-width digits, typographic minus signs and unusual spaces into plain ones. */
    public static String plainForm(String cell) {
        // No number, time or column has such a length, and one character can turn into eighteen.
        return cell.length() > MAX_PLAIN_CHARACTERS
                ? cell
                : Normalizer.normalize(cell, Normalizer.Form.NFKC).replace('\u2212', '-');
    }

    private static boolean isSpace(char c) {
        return c <= ' ' || (c > '~' && (Character.isSpaceChar(c) || c == '\uFEFF'));
    }
}
