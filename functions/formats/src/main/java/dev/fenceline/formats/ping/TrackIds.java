package dev.fenceline.formats.ping;

import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Problem;

/**
 * How an asset's id stands in an exported track. A table's reader tidies ids, and would take "12.0" for "12". So, as in a
 * spreadsheet, an apostrophe in front says that the rest is exact.
 */
public final class TrackIds {
    private static final String EXACT = "'";

    private TrackIds() {}

    public static String toCell(String id) {
        try {
            return fromCell(id).equals(id) ? id : EXACT + id;
        } catch (Problem looksDamaged) {
            return EXACT + id;
        }
    }

    /** @param cell not trimmed */
    public static String fromCell(String cell) {
        return cell.startsWith(EXACT)
                ? Ids.check("asset_id", cell.substring(1))
                : Cells.id("asset_id", Cells.trim(cell));
    }
}
