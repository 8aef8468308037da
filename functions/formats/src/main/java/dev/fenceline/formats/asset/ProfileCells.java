package dev.fenceline.formats.asset;

import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.output.RecordWriter;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import java.text.Normalizer;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * How a profile's texts stand in a table, so that they are read back as they were. Reading tidies cells, and a spreadsheet
 * runs formulas, so an apostrophe goes before a text that either would change. Any other apostrophe is part of the text.
 */
public final class ProfileCells {
    private static final String EXACT = "'";

    private ProfileCells() {}

    public static String ofId(String id) {
        return marked(id, ProfileCells::isFragileId);
    }

    public static String ofText(String text) {
        return marked(text, ProfileCells::isFragile);
    }

    public static String ofTags(List<String> tags) {
        String plain = String.join(";", tags);
        boolean needsJson = !tags.isEmpty()
                && (Cells.hasNoValue(plain) || tags.stream().anyMatch(tag -> tag.matches("(?s)\\[.*|.*[,;].*")));
        return ofText(needsJson ? Json.text(tags) : plain);
    }

    /** @param cell not trimmed */
    static String id(String cell) {
        return unmarked(cell, ProfileCells::isFragileId)
                .map(id -> Ids.check("asset_id", id))
                .orElseGet(() -> Cells.id("asset_id", Cells.trim(cell)));
    }

    /** @param cell not trimmed */
    static String text(String cell) {
        return unmarked(cell, ProfileCells::isFragile).orElseGet(() -> tidied(cell));
    }

    private static String marked(String text, Predicate<String> isFragile) {
        return isFragile.test(withoutMarks(text)) ? EXACT + text : text;
    }

    private static Optional<String> unmarked(String cell, Predicate<String> isFragile) {
        return cell.startsWith(EXACT) && isFragile.test(withoutMarks(cell))
                ? Optional.of(cell.substring(1))
                : Optional.empty();
    }

    private static String withoutMarks(String text) {
        return text.replaceFirst("^'+", "");
    }

    private static boolean isFragile(String text) {
        return RecordWriter.startsAsFormula(text) || !tidied(text).equals(text);
    }

    private static boolean isFragileId(String id) {
        try {
            return isFragile(id)
                    || id.startsWith("#")
                    || ProfileColumns.FOOTER.matcher(id).matches()
                    || !Cells.id("asset_id", id).equals(id);
        } catch (Problem looksDamaged) {
            return true;
        }
    }

    private static String tidied(String cell) {
        return Normalizer.normalize(Cells.trim(cell), Normalizer.Form.NFC);
    }
}
