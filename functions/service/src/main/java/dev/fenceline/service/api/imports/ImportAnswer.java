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
    /** Room for the usual names of changed fields, which a batch allows for. */
    static final int FIELD_BYTES_PER_FENCE = 40;

    private static final int SPARE_FIELD_BYTES = 400_000;
    private static final int MAX_LISTED_NOTES = 1_000;
    private static final int MAX_NOTE_BYTES = 500_000;
    private static final int MAX_EXTRA_BYTES = 2_200_000;

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Change(
            String id,
            String name,
            @Nullable String replacesName,
            @Nullable List<String> fields,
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
            @Nullable String next,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String preview) {}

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
    private long fieldBytesLeft = SPARE_FIELD_BYTES;
    private @Nullable String previewToken;

    ImportAnswer(boolean withShapes) {
        this.withShapes = withShapes;
    }

    void add(Preview preview) {
        previewToken = preview.token();
    }

    void add(FenceScan scan) {
        scan.notes().forEach(note -> warn(null, note));
        for (Skipped each : scan.skipped()) {
            var entry = new LeftOut(each.id(), each.name(), each.code().text(), each.message());
            unlistedSkips += addNote(skipped, entry) ? 0 : 1;
        }
    }

    /** @param former the fence that had this id */
    void add(Saved saved, @Nullable FormerFence former) {
        fieldBytesLeft += FIELD_BYTES_PER_FENCE;
        switch (saved.outcome()) {
            case CREATED -> create.add(change(saved.draft(), null));
            case REPLACED -> replace.add(change(saved.draft(), former));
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
        return new Body(create, replace, unchanged, skipped, all, total, done, next, previewToken);
    }

    /** A change that there is no more room for has only its id, name and fields. */
    private Change change(FenceDraft draft, @Nullable FormerFence former) {
        var bare = new Change(
                draft.id(),
                draft.routing().name(),
                null,
                former == null ? null : ifRoom(former.fieldsChangedBy(draft)),
                null,
                null);
        if (!withShapes && former == null) {
            return bare;
        }
        var full = new Change(
                bare.id,
                bare.name,
                former == null ? null : former.name(),
                bare.fields,
                withShapes ? draft.feature().get("geometry") : null,
                withShapes ? draft.feature().path("properties").get(FenceProperties.RADIUS) : null);
        int extra = Json.bytes(full).length - Json.bytes(bare).length;
        boolean fits = extraBytes + extra <= MAX_EXTRA_BYTES;
        extraBytes += fits ? extra : 0;
        return fits ? full : bare;
    }

    private @Nullable List<String> ifRoom(List<String> fields) {
        int bytes = ",\"fields\":".length() + Json.bytes(fields).length;
        if (bytes > fieldBytesLeft) {
            return null;
        }
        fieldBytesLeft -= bytes;
        return fields;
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
