package dev.fenceline.local.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.FenceProperties;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.local.output.Progress;
import dev.fenceline.local.output.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The difference between a file's fences and the service's, and the requests that remove it. */
final class FenceImport {
    /** Well under the request limit, because the answer repeats every fence and Lambda bounds that too. */
    private static final int PIECE_BYTES = 1_000_000;

    private static final int PIECE_FENCES = 2_000;

    private record Collection(String type, List<ObjectNode> features) {}

    private final ServiceClient client;
    private final List<List<FenceDraft>> pieces;
    private final Set<String> existing = new HashSet<>();
    private final List<String> toDelete = new ArrayList<>();
    private final int unchanged;
    private int saved;
    private int deleted;

    /** Reads the service's fences, and changes nothing. */
    FenceImport(ServiceClient client, List<FenceDraft> drafts, boolean prune) {
        this.client = client;
        Map<String, FenceDraft> differing = new LinkedHashMap<>();
        drafts.forEach(draft -> differing.put(draft.id(), draft));
        forEachStored(client, stored -> {
            String id = stored.path("id").asText();
            FenceDraft draft = differing.get(id);
            if (existing.add(id) && draft == null && prune) {
                toDelete.add(id);
            } else if (draft != null && draft.feature().equals(FenceImport::compareValues, stored)) {
                differing.remove(id);
            }
        });
        unchanged = drafts.size() - differing.size();
        pieces = inPieces(differing.values());
    }

    /** The service's fences as their users gave them. */
    static void forEachStored(ServiceClient client, Consumer<JsonNode> action) {
        client.forEachItem("/fences", Long.MAX_VALUE, feature -> {
            feature.withObjectProperty("properties").remove(FenceProperties.ADDED_BY_SERVER);
            action.accept(feature);
        });
    }

    List<FenceDraft> toSave() {
        return pieces.stream().flatMap(List::stream).toList();
    }

    void describe(Consumer<String> changes) {
        toSave().forEach(draft -> changes.accept(change(draft)));
        toDelete.forEach(id -> changes.accept("delete " + id));
    }

    /** Reports each change once it is made. It deletes last, so a failure never leaves a renamed area unwatched. */
    void apply(Consumer<String> changes) {
        try (var progress = Progress.besideOutput("Importing", (long) toSave().size() + toDelete.size())) {
            for (List<FenceDraft> piece : pieces) {
                List<ObjectNode> features =
                        piece.stream().map(FenceDraft::feature).toList();
                Object body = piece.size() == 1 ? features.get(0) : new Collection("FeatureCollection", features);
                if (client.call("POST", "/fences", Json.bytes(body))
                                .path("items")
                                .size()
                        != piece.size()) {
                    throw client.notTheApi();
                }
                piece.forEach(draft -> changes.accept(change(draft)));
                saved += piece.size();
                progress.accept(saved);
            }
            for (String id : toDelete) {
                delete(id);
                changes.accept("delete " + id);
                progress.accept((long) saved + ++deleted);
            }
        } catch (ServiceFailure failure) {
            throw failure.forUser(progressSoFar(failure));
        }
    }

    String summary() {
        List<FenceDraft> changed = toSave();
        long updated =
                changed.stream().filter(draft -> existing.contains(draft.id())).count();
        return String.format(
                Locale.ROOT,
                "%,d created, %,d updated, %,d unchanged, %,d deleted.",
                changed.size() - updated,
                updated,
                unchanged,
                toDelete.size());
    }

    private String progressSoFar(ServiceFailure failure) {
        return String.format(
                Locale.ROOT,
                "Saved %,d of %s%s, as listed%s. Running the import again completes it.",
                saved,
                Words.count(toSave().size(), "fence"),
                toDelete.isEmpty() ? "" : " and deleted " + deleted + " of " + toDelete.size(),
                failure.isUncertain() ? "; the request that failed may have taken effect too" : "");
    }

    private String change(FenceDraft draft) {
        return (existing.contains(draft.id()) ? "update " : "create ") + draft.id();
    }

    private void delete(String id) {
        try {
            client.call("DELETE", ServiceClient.withId("/fences/{id}", id));
        } catch (ServiceFailure failure) {
            // An attempt that seemed to fail may have deleted it. Any other 404 means that the request went astray.
            if (!failure.document()
                    .path("detail")
                    .asText()
                    .equals(Problem.notFound("fence", id).detail())) {
                throw failure;
            }
        }
    }

    private static List<List<FenceDraft>> inPieces(Iterable<FenceDraft> drafts) {
        List<List<FenceDraft>> pieces = new ArrayList<>();
        List<FenceDraft> piece = new ArrayList<>();
        long pieceBytes = 0;
        for (FenceDraft draft : drafts) {
            int bytes = Json.bytes(draft.feature()).length;
            if (bytes > Limits.REQUEST_BYTES) {
                throw Problem.tooLarge(
                        null,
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

    /** 10 and 10.0 are one number. Only zero or not matters. */
    private static int compareValues(JsonNode one, JsonNode other) {
        if (one.isNumber() && other.isNumber()) {
            return one.decimalValue().compareTo(other.decimalValue());
        }
        return one.equals(other) ? 0 : 1;
    }
}
