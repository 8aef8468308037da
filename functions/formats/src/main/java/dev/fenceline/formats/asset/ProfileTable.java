package dev.fenceline.formats.asset;

import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.FileNote;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.Source;
import dev.fenceline.formats.table.Table;
import dev.fenceline.formats.table.Tables;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Warning;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A table of profiles, one asset a row. An empty cell means that the asset has no such value.
 *
 * @param profiles by asset id, in the file's order
 * @param fields those of {@link ProfilePatch#FIELDS} that the table has a column for
 */
public record ProfileTable(Map<String, AssetProfile> profiles, List<String> fields, List<Warning> notes) {
    /**
     * @param sheets what the user named with --layer, for a workbook of several
     * @throws Problem for the first row that is unusable
     */
    public static ProfileTable read(Source source, List<String> sheets) {
        return Tables.read(source, sheets, ProfileColumns::score, ProfileTable::from);
    }

    private static ProfileTable from(Table table) throws IOException {
        var columns = new ProfileColumns(table.header(), table.suggestsDecimalComma());
        Map<String, AssetProfile> profiles = new LinkedHashMap<>();
        List<Warning> notes = new ArrayList<>(columns.notes());
        table.forEachRow(row -> {
            if (columns.isFooter(row)) {
                notes.add(FileNote.TOTAL_ROW.saying(
                        "Line " + row.line() + " was left out, as it ends the table and names no asset."));
                return;
            }
            try {
                row.requireFits(table.header());
                add(columns.assetId(row), columns.profile(row), profiles);
            } catch (Problem problem) {
                throw problem.withDetail("line " + row.line() + ": " + problem.detail());
            }
        });
        if (profiles.isEmpty()) {
            throw FileProblem.FILE_EMPTY.refusal("The table has no row below its header.");
        }
        return new ProfileTable(profiles, columns.fields(), notes);
    }

    private static void add(String id, AssetProfile profile, Map<String, AssetProfile> profiles) {
        AssetProfile earlier = profiles.put(id, profile);
        if (earlier != null && !earlier.equals(profile)) {
            throw FileProblem.ID_REPEATED.refusal(
                    "The asset " + Cells.shown(id)
                            + " is on an earlier line too, with other values. Give each asset one row, and all its tags in one cell.");
        }
        if (profiles.size() > Limits.OWNER_PROFILES) {
            throw FileProblem.FILE_TOO_LARGE.refusal(String.format(
                    Locale.ROOT, "The table has more than the limit of %,d assets.", Limits.OWNER_PROFILES));
        }
    }
}
