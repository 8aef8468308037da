package dev.fenceline.service.api.imports;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.FenceProperties;
import dev.fenceline.formats.fencefile.FenceScan;
import dev.fenceline.formats.fencefile.Skipped;
import dev.fenceline.formats.file.FileNote;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Warning;
import dev.fenceline.service.catalogue.Saved;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the answer to one request of an import, within what Lambda can return. */
final class ImportAnswer {
    private static final int MAX_LISTED_NOTES = 1_000;
    private static final int MAX_NOTE_BYTES = 500_000;
    private static final int MAX_EXTRA_BYTES = 2_200_000;

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Change(
            String id,
            String name,
            @Nullable String replacesName,
            @Nullable JsonNode geometry,
            @Nullable JsonNode radiusMeters) {}

    record LeftOut(@Nullable String id, @Nullable String name, String code, String message) {}

    record Note(@Nullable String fenceId, String code, String message) {}

    record Body(
            List<Change> create,
            List<Change> replace,
            int unchanged,
            List<LeftOut> skipped,
            List<Note> warnings,
            int total,
            int done,
            @Nullable String next) {}

    private final boolean withShapes;
    private final List<Change> create = new ArrayList<>();
    private final List<Change> replace = new ArrayList<>();
    private final List<LeftOut> skipped = new ArrayList<>();
    private final List<Note> warnings = new ArrayList<>();
    private int unchanged;
    private int unlistedSkips;
    private int unlistedWarnings;
    private long noteBytes;
    private long extraBytes;

    ImportAnswer(boolean withShapes) {
        this.withShapes = withShapes;
    }

    void add(FenceScan scan) {
        scan.notes().forEach(note -> warn(null, note));
        for (Skipped each : scan.skipped()) {
            var entry = new LeftOut(each.id(), each.name(), each.code().text(), each.message());
            unlistedSkips += addNote(skipped, entry) ? 0 : 1;
        }
    }

    /** @param formerName of the fence that has this id */
    void add(Saved saved, String formerName) {
        switch (saved.outcome()) {
            case CREATED -> create.add(change(saved.draft(), null));
            case REPLACED -> replace.add(change(saved.draft(), formerName));
            case UNCHANGED -> unchanged++;
        }
        if (saved.outcome() != Saved.Outcome.UNCHANGED) {
            saved.warnings().forEach(warning -> warn(saved.draft().id(), warning));
        }
    }

    Body body(int total, int done, @Nullable String next) {
        List<Note> all = new ArrayList<>(warnings);
        if (unlistedSkips + unlistedWarnings > 0) {
            all.add(new Note(
                    null,
                    FileNote.MORE_LEFT_OUT.text(),
                    unlistedSkips + " more skipped features and " + unlistedWarnings
                            + " more warnings are not listed."));
        }
        return new Body(create, replace, unchanged, skipped, all, total, done, next);
    }

    /** A change that there is no more room for has only its id and name. */
    private Change change(FenceDraft draft, @Nullable String formerName) {
        var bare = new Change(draft.id(), draft.routing().name(), null, null, null);
        if (!withShapes && formerName == null) {
            return bare;
        }
        var full = new Change(
                bare.id,
                bare.name,
                formerName,
                withShapes ? draft.feature().get("geometry") : null,
                withShapes ? draft.feature().path("properties").get(FenceProperties.RADIUS) : null);
        int extra = Json.bytes(full).length - Json.bytes(bare).length;
        boolean fits = extraBytes + extra <= MAX_EXTRA_BYTES;
        extraBytes += fits ? extra : 0;
        return fits ? full : bare;
    }

    private void warn(@Nullable String fenceId, Warning warning) {
        unlistedWarnings += addNote(warnings, new Note(fenceId, warning.code().text(), warning.message())) ? 0 : 1;
    }

    private <T> boolean addNote(List<T> list, T note) {
        if (list.size() == MAX_LISTED_NOTES) {
            return false;
        }
        noteBytes += Json.bytes(note).length;
        return noteBytes <= MAX_NOTE_BYTES && list.add(note);
    }
}
