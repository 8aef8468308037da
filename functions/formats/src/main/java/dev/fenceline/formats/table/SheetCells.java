package dev.fenceline.formats.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.formats.file.FileLimits;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.value.Decimals;
import dev.fenceline.formats.xml.XmlElement;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a sheet's cells as the text that a CSV file would have, so that one set of rules reads both. */
final class SheetCells {
    private static final Pattern LITERALS = Pattern.compile("\"[^\"]*\"|\\[[^]]*]|[\\\\_*].|(?i:general)");
    private static final Pattern DATE_LETTERS = Pattern.compile("(?i)[ymdhs]");
    private static final int MAX_FORMAT_CHARACTERS = 255;

    /** A double has this many digits that mean something. Excel writes 17. */
    private static final MathContext DIGITS = new MathContext(16);

    private static final int LAST_SERIAL_DAY = 2_958_465;

    /** Not the 31st, since Excel counts a 29 February 1900. */
    private static final LocalDate DAY_0 = LocalDate.of(1899, 12, 30);

    private static final LocalDate DAY_0_OF_OLD_MACS = LocalDate.of(1904, 1, 1);

    /**
     * What a number format changes in a cell's meaning.
     *
     * @param leastDigits the format 000 shows the id 7 as 007, and that is what the user knows it as
     */
    record NumberStyle(boolean isDate, boolean showsClock, int leastDigits) {
        static final NumberStyle PLAIN = new NumberStyle(false, false, 0);

        static NumberStyle of(String format) {
            return format.length() > MAX_FORMAT_CHARACTERS
                    ? PLAIN
                    : new NumberStyle(
                            DATE_LETTERS
                                    .matcher(LITERALS.matcher(format).replaceAll(""))
                                    .find(),
                            format.toLowerCase(Locale.ROOT).contains("h"),
                            format.matches("0{2,30}") ? format.length() : 0);
        }

        /** No file gives the text of these. From 27 to 36 and from 50 they are the dates of East Asia. */
        static NumberStyle builtIn(String id) {
            boolean showsClock = id.matches("1[89]|2[0-2]|4[5-7]");
            return new NumberStyle(showsClock || id.matches("1[4-7]|2[7-9]|3[0-6]|5[0-8]"), showsClock, 0);
        }
    }

    private final List<byte[]> texts;
    private final List<NumberStyle> styles;
    private final LocalDate day0;
    private long line;

    SheetCells(List<byte[]> texts, List<NumberStyle> styles, boolean countsFrom1904) {
        this.texts = texts;
        this.styles = styles;
        day0 = countsFrom1904 ? DAY_0_OF_OLD_MACS : DAY_0;
    }

    /** A text is one piece or several runs. Its phonetic guide is left out. */
    static String richText(XmlElement holder) {
        return Stream.concat(holder.children("t"), holder.children("r").flatMap(run -> run.children("t")))
                .map(XmlElement::untrimmedText)
                .collect(Collectors.joining());
    }

    /** The next row. A row or a cell with no address follows the one before it. */
    Row row(XmlElement row) {
        line = row.attribute("r").isEmpty() ? line + 1 : index(row.attribute("r"), Integer.MAX_VALUE);
        List<String> cells = new ArrayList<>();
        int column = -1;
        long characters = 0;
        for (XmlElement cell : row.children) {
            if (!cell.name.equals("c")) {
                continue;
            }
            column = cell.attribute("r").isEmpty() ? column + 1 : column(cell.attribute("r"));
            String text = text(cell);
            characters += text.length();
            if (column >= FileLimits.COLUMNS || characters > FileLimits.bytes(FileLimits.SHEET_ROW_MEGABYTES)) {
                throw FileProblem.FILE_TOO_LARGE.refusal(
                        "A row of the workbook has more than the limit of 1 MB in its cells, or more than 16,384 columns.");
            }
            if (!text.isEmpty()) {
                cells.addAll(Collections.nCopies(Math.max(0, column + 1 - cells.size()), ""));
                cells.set(column, text);
            }
        }
        return new Row(line, cells);
    }

    private String text(XmlElement cell) {
        String value = cell.text("v");
        return switch (cell.attribute("t")) {
            case "inlineStr" ->
                cell.children("is").findFirst().map(SheetCells::richText).orElse(value);
            case "s" -> value.isEmpty() ? "" : new String(texts.get(index(value, texts.size())), UTF_8);
            case "b" -> value.equals("1") ? "true" : value.equals("0") ? "false" : value;
            case "", "n" -> number(value, style(cell.attribute("s")));
            default -> value;
        };
    }

    private NumberStyle style(String given) {
        int index = given.isEmpty() ? 0 : index(given, Integer.MAX_VALUE);
        return index < styles.size() ? styles.get(index) : NumberStyle.PLAIN;
    }

    private String number(String value, NumberStyle style) {
        double number = Decimals.parse(value);
        if (!Double.isFinite(number)) {
            return value;
        }
        if (style.isDate && number >= 0 && number < LAST_SERIAL_DAY) {
            return time(number, style);
        }
        String digits =
                BigDecimal.valueOf(number).round(DIGITS).stripTrailingZeros().toPlainString();
        boolean padded = digits.length() < style.leastDigits && digits.chars().allMatch(Character::isDigit);
        return padded ? "0".repeat(style.leastDigits - digits.length()) + digits : digits;
    }

    private String time(double serialDay, NumberStyle style) {
        LocalDateTime time = day0.atStartOfDay()
                .plus(Duration.ofMillis(
                        Math.round(serialDay * Duration.ofDays(1).toMillis())));
        if (serialDay < 1) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        return serialDay % 1 == 0 && !style.showsClock
                ? time.toLocalDate().toString()
                : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    }

    /** From 0, for the letters of an address such as AB12. */
    private static int column(String address) {
        int number = 0;
        for (int i = 0; i < address.length() && number <= FileLimits.COLUMNS; i++) {
            char letter = Character.toUpperCase(address.charAt(i));
            number = letter >= 'A' && letter <= 'Z' ? 26 * number + letter - 'A' + 1 : number;
        }
        if (number == 0) {
            throw Workbook.damaged();
        }
        return number - 1;
    }

    private static int index(String digits, int count) {
        double index = Decimals.parse(digits);
        if (!(index >= 0 && index < count)) {
            throw Workbook.damaged();
        }
        return (int) index;
    }
}
