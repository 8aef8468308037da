package dev.fenceline.formats.table;

import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.value.Decimals;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A column of latitudes or longitudes. Loggers and charts leave out the sign, and give the hemisphere elsewhere. */
public final class CoordinateColumn {
    private static final Pattern NEGATIVE_SIDE = Pattern.compile("(?i)s|w|south|west");
    private static final Pattern NEGATIVE_SIDE_IN_NAME =
            Pattern.compile("(?i)[\\s_(\\[°º](" + NEGATIVE_SIDE.pattern() + ")[)\\]]?$");
    private static final Pattern WITHOUT_SIDE = Pattern.compile("\\d[^NSEWnsew]*");

    private static final Pattern SCALE_IN_NAME = Pattern.compile(".*e([67])");

    private final int index;
    private final int scaleDigits;
    private final int sideIndex;
    private final boolean namedNegative;

    /** @param index may be {@link Header#NONE} */
    public CoordinateColumn(Header header, int index, Column side) {
        this.index = index;
        Matcher scale = SCALE_IN_NAME.matcher(index == Header.NONE ? "" : Header.key(header.name(index)));
        scaleDigits = scale.matches() ? Integer.parseInt(scale.group(1)) : 0;
        sideIndex = header.find(side, "Rename one.");
        namedNegative = index != Header.NONE
                && NEGATIVE_SIDE_IN_NAME.matcher(header.name(index)).find();
    }

    /** The cell, with a minus sign if it has no side of its own and its column's name or its row says south or west. */
    public String cell(Row row) {
        String cell = scaleDigits == 0 ? row.cell(index) : unscaled(row.cell(index));
        String side = row.cell(sideIndex);
        boolean negative =
                side.isEmpty() ? namedNegative : NEGATIVE_SIDE.matcher(side).matches();
        return negative && WITHOUT_SIDE.matcher(cell).matches() ? "-" + cell : cell;
    }

    /** Degrees times ten million, as in latitudeE7. Google wrote some negative ones as unsigned 32-bit numbers. */
    private String unscaled(String cell) {
        if (Cells.hasNoValue(cell)) {
            return cell;
        }
        Cells.refuseRounded("A coordinate", cell);
        double number = Decimals.parse(Cells.withoutGrouping(Cells.plainForm(cell)));
        if (number != Math.rint(number) || Math.abs(number) >= 0x1p32) {
            throw FileProblem.CELL_UNREADABLE.refusal("The coordinate " + Cells.shown(cell)
                    + " is not a whole number, as those of an E" + scaleDigits + " column are.");
        }
        int signed = (int) (long) number;
        return BigDecimal.valueOf(signed, scaleDigits).toPlainString();
    }
}
