package dev.fenceline.service.api.imports;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.catalogue.Catalogue;
import java.util.HexFormat;
import java.util.List;

/**
 * How the stored fences that a file names stand, so that an import can be held to what its dry run showed.
 *
 * @param token changes when one of them is created, saved or deleted
 * @param versions in the order of the file, with 0 for a fence that does not exist
 */
record Preview(String token, List<Long> versions) {
    static final String PARAMETER = "preview";

    private static final int TOKEN_BYTES = 12;

    static Preview of(Catalogue catalogue, List<String> ids) {
        List<Long> versions = ids.stream()
                .map(id -> catalogue.has(id) ? catalogue.existingEntry(id).version() : 0)
                .toList();
        byte[] digest = Ids.sha256(Json.bytes(List.of(ids, versions)));
        return new Preview(HexFormat.of().formatHex(digest, 0, TOKEN_BYTES), versions);
    }

    /** Gives the versions that the fences must still have when they are saved. */
    List<Long> require(String givenToken) {
        if (!token.equals(givenToken)) {
            throw ImportProblem.CHANGED_SINCE_PREVIEW.refusal(
                    PARAMETER, "A fence of the file has been saved or deleted since the preview. Nothing was saved.");
        }
        return versions;
    }
}
