package dev.fenceline.formats.table;

import java.util.regex.Pattern;

/** A column of latitudes or longitudes. Loggers and charts leave out the sign, and give the hemisphere elsewhere. */
public final class CoordinateColumn {
    private static final Pattern NEGATIVE_SIDE = Pattern.compile("(?i)s|w|south|west");
    private static final Pattern NEGATIVE_SIDE_IN_NAME =
            Pattern.compile("(?i)[\\s_(\\[°º](" + NEGATIVE_SIDE.pattern() + ")[)\\]]?$");
    private static final Pattern WITHOUT_SIDE = Pattern.compile("\\d[^NSEWnsew]*");

    private final int index;
    private final int sideIndex;
    private final boolean namedNegative;

    /** @param index may be {@link Header#NONE} */
    public CoordinateColumn(Header header, int index, Column side) {
        this.index = index;
        sideIndex = header.find(side, "Rename one.");
        namedNegative = index != Header.NONE
                && NEGATIVE_SIDE_IN_NAME.matcher(header.name(index)).find();
    }

    /** The cell, with a minus sign if it has no side of its own and its column's name or its row says south or west. */
    public String cell(Row row) {
        String cell = row.cell(index);
        String side = row.cell(sideIndex);
        boolean negative =
                side.isEmpty() ? namedNegative : NEGATIVE_SIDE.matcher(side).matches();
        return negative && WITHOUT_SIDE.matcher(cell).matches() ? "-" + cell : cell;
    }
}
