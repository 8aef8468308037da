package dev.fenceline.formats.fencefile;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.fence.FenceRefusal;
import dev.fenceline.formats.fence.GivenFeature;
import dev.fenceline.formats.file.FileLimits;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import java.util.Locale;

/**
 * Limits what a file turns into, which its size does not: every row repeats the header's names, a workbook's cells share
 * texts, and a projected edge gains vertices.
 */
final class FenceBudget {
    /** Well over the exact limit, which is checked later, on properties that have been tidied. */
    private static final int MAX_FENCE_CHARACTERS = 4 * Limits.FENCE_PROPERTY_BYTES;

    private static final int VALUE_BYTES = 8;

    private long characters;
    private long values;
    private int skippedCount;
    private long skippedCharacters;

    void add(String label, GivenFeature feature) {
        long before = characters;
        count(feature.geometry());
        count(feature.properties());
        if (characters - before > MAX_FENCE_CHARACTERS) {
            throw new Problem(
                    FenceRefusal.FENCE_PROPERTIES_TOO_LARGE,
                    "properties",
                    "Fence " + label + ": properties are larger than the limit of 16 KB per fence.");
        }
        FileLimits.requireAtMost(
                FileLimits.FENCES_MEGABYTES,
                characters + VALUE_BYTES * values,
                "As GeoJSON, the file",
                "Split it, or leave out columns.");
    }

    void add(Skipped skipped) {
        skippedCharacters += skipped.message().length()
                + String.valueOf(skipped.id()).length()
                + String.valueOf(skipped.name()).length();
        if (++skippedCount > Limits.OWNER_FENCES
                || skippedCharacters > FileLimits.bytes(FileLimits.SKIPPED_MEGABYTES)) {
            throw FileProblem.FILE_TOO_LARGE.refusal(String.format(
                    Locale.ROOT,
                    "The file has more than %,d features that are no fence, or %d MB of their names. Export only the"
                            + " fences.",
                    Limits.OWNER_FENCES,
                    FileLimits.SKIPPED_MEGABYTES));
        }
    }

    private void count(JsonNode value) {
        values++;
        characters += value.isTextual() ? value.asText().length() : 0;
        value.forEachEntry((name, member) -> characters += name.length());
        value.forEach(this::count);
    }
}
