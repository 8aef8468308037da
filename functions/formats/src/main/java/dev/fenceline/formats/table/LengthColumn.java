package dev.fenceline.formats.table;

import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.cell.LengthUnit;
import dev.fenceline.formats.file.FileProblem;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A column of lengths. Their unit may be in the column's name, in a column of its own or in the cell; else it is metres. */
public final class LengthColumn {
    private static final Pattern UNIT_IN_NAME =
            Pattern.compile("(?i)(?:radius|accuracy|acc|[\\W_])(" + LengthUnit.ANY + ")\\W*$");

    private final String field;
    private final int index;
    private final int unitIndex;
    private final Optional<LengthUnit> namedUnit;

    /** Either index may be {@link Header#NONE}. */
    public LengthColumn(String field, Header header, int index, int unitIndex) {
        this.field = field;
        this.index = index;
        this.unitIndex = unitIndex;
        Matcher unit = UNIT_IN_NAME.matcher(
                index == Header.NONE ? "" : header.name(index).replaceAll("(?i)nautical\\W?", "nautical"));
        namedUnit = unit.find() ? LengthUnit.named(unit.group(1)) : Optional.empty();
    }

    /** Empty if the cell is. */
    public OptionalDouble meters(Row row, boolean decimalComma) {
        String cell = row.cell(index);
        if (Cells.hasNoValue(cell)) {
            return OptionalDouble.empty();
        }
        String suffix = Cells.unitSuffix(cell);
        Optional<LengthUnit> unit = agreed(agreed(namedUnit, row.cell(unitIndex)), suffix);
        return OptionalDouble.of(
                unit.orElse(LengthUnit.METERS).toMeters(Cells.amount(field, cell, suffix, decimalComma)));
    }

    private Optional<LengthUnit> agreed(Optional<LengthUnit> soFar, String stated) {
        if (stated.isEmpty()) {
            return soFar;
        }
        LengthUnit unit = LengthUnit.named(stated)
                .orElseThrow(() -> FileProblem.UNIT_UNKNOWN.refusal(
                        field, field + " has the unit " + Cells.shown(stated) + ". Use m, km, ft, yd or mi."));
        if (soFar.isPresent() && soFar.get() != unit) {
            throw FileProblem.UNIT_UNKNOWN.refusal(
                    field,
                    field + " is in " + Cells.shown(stated)
                            + " by one cell, and in another unit by its column. Remove one.");
        }
        return Optional.of(unit);
    }
}
