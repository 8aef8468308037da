package dev.fenceline.local.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.FenceProperties;
import dev.fenceline.formats.file.FileNote;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Times;
import dev.fenceline.local.files.FenceFlags;
import dev.fenceline.local.output.Progress;
import dev.fenceline.local.output.Words;
import dev.fenceline.service.catalogue.CatalogueRefusal;
import java.io.ByteArrayOutputStream;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sends a file's checked fences to the service in pieces. The service says which of them are new or changed. */
final class FenceImport {
    private static final int PIECE_BYTES = 1_000_000;

    /** No more than the warnings that one answer lists. */
    private static final int PIECE_FENCES = 1_000;

    private final ServiceClient client;
    private final List<List<FenceDraft>> pieces;
    private final int total;
    private final boolean replace;
    private final @Nullable Long effectiveFromMillis;
    private final List<String> toDelete = new ArrayList<>();
    private int created;
    private int updated;
    private int sent;
    private int deleted;

    /** Changes nothing yet. Pruning replaces too, since it makes the service match the file. */
    FenceImport(
            ServiceClient client,
            List<FenceDraft> drafts,
            boolean replace,
            boolean prune,
            @Nullable Long effectiveFromMillis) {
        this.effectiveFromMillis = effectiveFromMillis;
        this.client = client;
        this.replace = replace || prune;
        pieces = inPieces(drafts);
        total = drafts.size();
        if (prune) {
            Set<String> seen = drafts.stream().map(FenceDraft::id).collect(Collectors.toCollection(HashSet::new));
            forEachStored(client, stored -> {
                if (seen.add(stored.path("id").asText())) {
                    toDelete.add(stored.path("id").asText());
                }
            });
        }
    }

    /** The service's fences as their users gave them. */
    static void forEachStored(ServiceClient client, Consumer<JsonNode> action) {
        client.forEachItem("/fences", Long.MAX_VALUE, feature -> {
            feature.withObjectProperty("properties").remove(FenceProperties.ADDED_BY_SERVER);
            action.accept(feature);
        });
    }

    /** Prints each change once it is made. It deletes last, so a failure never leaves a renamed area unwatched. */
    void run(boolean dryRun, PrintWriter out, PrintWriter err) {
        try (var progress = Progress.besideOutput("Importing", (long) total + toDelete.size())) {
            for (List<FenceDraft> piece : pieces) {
                send(piece, dryRun, out, err);
                sent += piece.size();
                progress.accept(sent);
            }
            for (String id : toDelete) {
                if (!dryRun) {
                    delete(id);
                }
                out.println("delete " + id);
                progress.accept((long) sent + ++deleted);
            }
        } catch (ServiceFailure failure) {
            throw failure.forUser(dryRun ? "" : progressSoFar(failure));
        }
    }

    String summary() {
        return String.format(
                Locale.ROOT,
                "%,d created, %,d updated, %,d unchanged, %,d deleted.",
                created,
                updated,
                sent - created - updated,
                deleted);
    }

    private void send(List<FenceDraft> piece, boolean dryRun, PrintWriter out, PrintWriter err) {
        var features = new ByteArrayOutputStream();
        piece.forEach(draft -> features.writeBytes(json(draft)));
        JsonNode answer = client.call(
                "POST",
                backdated("/fences/import?name=fences.geojson&dry_run=" + dryRun + "&replace=" + replace),
                features.toByteArray());
        if (answer.path("done").asInt() != piece.size()) {
            throw client.notTheApi();
        }
        Map<String, String> changes = new HashMap<>();
        answer.path("create").forEach(fence -> changes.put(fence.path("id").asText(), line("create", fence)));
        answer.path("replace").forEach(fence -> changes.put(fence.path("id").asText(), line("update", fence)));
        created += answer.path("create").size();
        updated += answer.path("replace").size();
        for (JsonNode warning : answer.path("warnings")) {
            // The notes on the file as a whole were printed when it was read.
            if (warning.hasNonNull("fence_id")) {
                err.println(FenceFlags.warning(
                        warning.path("fence_id").asText(),
                        warning.path("message").asText()));
            } else if (warning.path("code").asText().equals(FileNote.MORE_LEFT_OUT.text())) {
                err.println("Warning: " + warning.path("message").asText());
            }
        }
        piece.stream()
                .map(FenceDraft::id)
                .filter(changes::containsKey)
                .forEachOrdered(id -> out.println(changes.get(id)));
    }

    private String backdated(String target) {
        return ServiceClient.with(
                target, "effective_from", effectiveFromMillis == null ? null : Times.iso(effectiveFromMillis));
    }

    private static String line(String verb, JsonNode fence) {
        String fields = fence.path("fields")
                .valueStream()
                .map(field -> Problem.excerpt(field.asText()))
                .collect(Collectors.joining(", "));
        return verb + " " + fence.path("id").asText() + (fields.isEmpty() ? "" : " (" + fields + ")");
    }

    /** A setting that the file leaves blank goes as null, which clears the stored one. */
    private static byte[] json(FenceDraft draft) {
        ObjectNode feature = Json.MAPPER.createObjectNode().setAll(draft.feature());
        ObjectNode properties = feature.putObject("properties");
        draft.feature().path("properties").forEachEntry(properties::set);
        draft.blankSettings().forEach(properties::putNull);
        return Json.bytes(feature);
    }

    private String progressSoFar(ServiceFailure failure) {
        return String.format(
                Locale.ROOT,
                "Saved %,d of %s%s, as listed%s. Running the import again completes it.",
                sent,
                Words.count(total, "fence"),
                toDelete.isEmpty() ? "" : " and deleted " + deleted + " of " + toDelete.size(),
                failure.isUncertain() ? "; the request that failed may have taken effect too" : "");
    }

    private void delete(String id) {
        try {
            client.call("DELETE", backdated(ServiceClient.withId("/fences/{id}", id)));
        } catch (ServiceFailure failure) {
            // An attempt that seemed to fail may have deleted it. Any other 404 means that the request went astray.
            if (!failure.document().path("code").asText().equals(CatalogueRefusal.FENCE_NOT_FOUND.text())) {
                throw failure;
            }
        }
    }

    private static List<List<FenceDraft>> inPieces(Iterable<FenceDraft> drafts) {
        List<List<FenceDraft>> pieces = new ArrayList<>();
        List<FenceDraft> piece = new ArrayList<>();
        long pieceBytes = 0;
        for (FenceDraft draft : drafts) {
            int bytes = json(draft).length;
            if (bytes > Limits.REQUEST_BYTES) {
                throw FileProblem.FILE_TOO_LARGE.refusal(
                        "Fence '" + draft.id() + "' alone is larger than the limit of 4 MB per request. Round its"
                                + " coordinates to 7 decimals, or simplify it. Nothing was saved.");
            }
            if (pieces.isEmpty() || pieceBytes + bytes > PIECE_BYTES || piece.size() == PIECE_FENCES) {
                piece = new ArrayList<>();
                pieces.add(piece);
                pieceBytes = 0;
            }
            piece.add(draft);
            pieceBytes += bytes;
        }
        return pieces;
    }
}
