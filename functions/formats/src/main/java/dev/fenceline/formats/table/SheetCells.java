package dev.fenceline.formats.table;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.jspecify.annotations.Nullable;

/** Writes a sheet's cells as the text that a CSV file would have, so that one set of rules reads both. */
final class SheetCells {
    private static final Pattern LITERALS = Pattern.compile("\"[^\"]*\"|\\[[^]]*]|[\\\\_*].|(?i:general)");
    private static final Pattern DATE_LETTERS = Pattern.compile("(?i)[ymdhs]");
    private static final Pattern ZERO_PADDING = Pattern.compile("0{2,30}");
    private static final DateTimeFormatter DATE_AND_TIME = DateTimeFormatter.ISO_LOCAL_DATE_TIME;

    /** A double has this many digits that mean something. Excel writes 17. */
    private static final MathContext DIGITS = new MathContext(16);

    private static final int LAST_SERIAL_DAY = 2_958_465;

    private SheetCells() {}

    static Row row(org.dhatim.fastexcel.reader.Row row) {
        List<String> cells = new ArrayList<>();
        row.forEach(cell -> cells.add(cell == null ? "" : text(cell)));
        return new Row(row.getRowNum(), cells);
    }

    private static String text(Cell cell) {
        if (!(cell.getValue() instanceof BigDecimal exact) || cell.getType() == CellType.ERROR) {
            return Objects.toString(cell.getValue(), "");
        }
        double number = exact.doubleValue();
        if (!Double.isFinite(number)) {
            return exact.toString();
        }
        String format = requireNonNullElse(cell.getDataFormatString(), "");
        if (number >= 0 && number < LAST_SERIAL_DAY && isDate(cell.getDataFormatId(), format)) {
            return time(cell.asDate(), number, format);
        }
        String digits =
                BigDecimal.valueOf(number).round(DIGITS).stripTrailingZeros().toPlainString();
        // The format 000 shows the id 7 as 007, and that is what the user knows it as.
        boolean padded =
                ZERO_PADDING.matcher(format).matches() && digits.chars().allMatch(Character::isDigit);
        return padded ? "0".repeat(Math.max(0, format.length() - digits.length())) + digits : digits;
    }

    private static String time(LocalDateTime time, double serialDay, String format) {
        if (serialDay < 1) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        boolean dateAlone =
                serialDay % 1 == 0 && !format.toLowerCase(Locale.ROOT).contains("h");
        return dateAlone ? time.toLocalDate().toString() : DATE_AND_TIME.format(time);
    }

    /** The built-in formats 27 to 36 and 50 to 58 are the dates of East Asia, whose text no file gives. */
    private static boolean isDate(@Nullable Integer formatId, String format) {
        return format.isEmpty()
                ? formatId != null && ((formatId >= 27 && formatId <= 36) || (formatId >= 50 && formatId <= 58))
                : DATE_LETTERS.matcher(LITERALS.matcher(format).replaceAll("")).find();
    }
}
