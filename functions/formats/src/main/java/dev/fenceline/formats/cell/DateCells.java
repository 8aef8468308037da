package dev.fenceline.formats.cell;

import dev.fenceline.formats.file.AmbiguityException;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.value.Problem;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one file's dates. Whether 03/04 is in March or April follows from the user, or from a date such as 13/04. */
public final class DateCells {
    private static final String REMEDY = "Say which with --date-order day-first or --date-order month-first.";

    private static final Pattern WEEKDAY = Pattern.compile("(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,? ");
    private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})[-/.:年] ?(\\d\\d?)[-/.:月] ?(\\d\\d?)[.日]?");
    private static final Pattern COMPACT = Pattern.compile("(20\\d\\d)(0[1-9]|1[0-2])(\\d\\d)");
    /** With hyphens a short year may as well come first, so it is not taken. */
    private static final Pattern YEAR_LAST =
            Pattern.compile("(?!.*-\\d\\d$)(\\d\\d?)([-/.])(\\d\\d?)\\2(\\d{4}|\\d\\d)");

    private static final Pattern DAY_THEN_NAME = Pattern.compile(
            "(?<day>\\d\\d?)(?:\\.|st|nd|rd|th)?[- /]?(?<month>[a-zA-Z]{3,9})\\.?,?[- /]?(?<year>\\d{4}|\\d\\d)");
    private static final Pattern NAME_THEN_DAY =
            Pattern.compile("(?<month>[a-zA-Z]{3,9})\\.?[- ](?<day>\\d\\d?)(?:st|nd|rd|th)?,?[- ](?<year>\\d{4})");

    private final boolean orderIsGiven;
    private @Nullable DateOrder order;
    private String evidence = "";
    private @Nullable String firstUnsettled;
    private boolean onlyDotsUnsettled = true;

    private String lastText = "";
    private Optional<LocalDate> lastDate = Optional.empty();

    public DateCells(@Nullable DateOrder given) {
        orderIsGiven = given != null;
        order = given;
    }

    /** Empty while the order is unknown and matters. The file must then be read again, in {@link #orderForRereading}. */
    public Optional<LocalDate> parse(String text, long line) {
        if (lastDate.isEmpty() || !text.equals(lastText)) {
            try {
                lastDate = read(WEEKDAY.matcher(text).replaceFirst(""), line);
            } catch (DateTimeException e) {
                throw FileProblem.CELL_UNREADABLE.refusal("ts", "The date " + Cells.shown(text) + " does not exist.");
            }
            lastText = text;
        }
        return lastDate;
    }

    /** Whether a date has shown the order, or has waited for it. */
    public boolean dependsOnOtherDates() {
        return !orderIsGiven && (order != null || firstUnsettled != null);
    }

    /** Empty if every date could be read. */
    public Optional<DateOrder> orderForRereading() {
        if (firstUnsettled == null) {
            return Optional.empty();
        }
        if (order == null && !onlyDotsUnsettled) {
            throw new AmbiguityException(
                    FileProblem.DATE_ORDER_AMBIGUOUS,
                    "The date " + firstUnsettled + " may have the day or the month first. " + REMEDY);
        }
        // Wherever dates are written with dots, the day comes first.
        return Optional.of(order == null ? DateOrder.DAY_FIRST : order);
    }

    private Optional<LocalDate> read(String text, long line) {
        Matcher parts = YEAR_FIRST.matcher(text);
        if (parts.matches() || parts.usePattern(COMPACT).matches()) {
            return Optional.of(LocalDate.of(year(parts.group(1)), number(parts, 2), number(parts, 3)));
        }
        if (parts.usePattern(YEAR_LAST).matches()) {
            return inOrder(parts, Cells.shown(text) + " on line " + line);
        }
        if (parts.usePattern(DAY_THEN_NAME).matches()
                || parts.usePattern(NAME_THEN_DAY).matches()) {
            String name = parts.group("month").toUpperCase(Locale.ROOT);
            Month month = Stream.of(Month.values())
                    .filter(each -> each.name().startsWith(name))
                    .findFirst()
                    .orElseThrow(() -> unknown(text));
            return Optional.of(LocalDate.of(year(parts.group("year")), month, Integer.parseInt(parts.group("day"))));
        }
        throw unknown(text);
    }

    private Optional<LocalDate> inOrder(Matcher parts, String place) {
        int first = number(parts, 1);
        int second = number(parts, 3);
        int year = year(parts.group(4));
        if (first > 12 || second > 12) {
            LocalDate date = LocalDate.of(year, Math.min(first, second), Math.max(first, second));
            learn(first > 12 ? DateOrder.DAY_FIRST : DateOrder.MONTH_FIRST, place);
            return Optional.of(date);
        }
        if (order == null && first != second) {
            firstUnsettled = firstUnsettled == null ? place : firstUnsettled;
            onlyDotsUnsettled &= parts.group(2).equals(".");
            return Optional.empty();
        }
        return Optional.of(
                order == DateOrder.DAY_FIRST ? LocalDate.of(year, second, first) : LocalDate.of(year, first, second));
    }

    private void learn(DateOrder shown, String place) {
        if (order == null) {
            order = shown;
            evidence = place;
        } else if (order != shown && orderIsGiven) {
            throw new AmbiguityException(
                    FileProblem.DATE_ORDER_AMBIGUOUS,
                    "The date " + place + " is " + shown + ", but --date-order says " + order + ".");
        } else if (order != shown) {
            throw new AmbiguityException(
                    FileProblem.DATE_ORDER_AMBIGUOUS,
                    "The date " + evidence + " is " + order + ", but " + place + " is " + shown
                            + ". Write all dates in one order, best as 2024-03-31.");
        }
    }

    private static int number(Matcher parts, int group) {
        return Integer.parseInt(parts.group(group));
    }

    private static int year(String digits) {
        return Integer.parseInt(digits) + (digits.length() == 2 ? 2000 : 0);
    }

    private static Problem unknown(String text) {
        return FileProblem.CELL_UNREADABLE.refusal(
                "ts", "The date " + Cells.shown(text) + " is in no known form. Write it as 2024-03-31.");
    }
}
