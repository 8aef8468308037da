package dev.fenceline.local.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.fenceline.formats.asset.ProfilePatch;
import dev.fenceline.formats.asset.ProfileTable;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.local.output.Progress;
import dev.fenceline.local.output.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Sends a table's profiles in pieces. */
final class ProfileUpload {
    /** A profile and each of its tags is a row to write, and a request must end within API Gateway's 30 seconds. */
    private static final int PIECE_ROWS = 2_000;

    private static final int PIECE_BYTES = Limits.REQUEST_BYTES / 2;

    private record Body(List<RawValue> items) {}

    private final ProfileTable table;
    private final List<RawValue> piece = new ArrayList<>();
    private int pieceRows;
    private int pieceBytes;
    private long saved;

    ProfileUpload(ProfileTable table) {
        this.table = table;
    }

    /** Hands over each profile as an item of {@code PATCH /assets}. */
    void forEachItem(Consumer<ObjectNode> action) {
        table.profiles().forEach((id, profile) -> {
            ObjectNode fields = Json.MAPPER.valueToTree(profile);
            if (profile.eventData() != null) {
                fields.putRawValue(ProfilePatch.EVENT_DATA, new RawValue(profile.eventData()));
            }
            action.accept(Json.MAPPER.createObjectNode().put("id", id).setAll(fields.retain(table.fields())));
        });
    }

    void sendTo(ServiceClient client) {
        try (var progress = Progress.of("Saving", table.profiles().size())) {
            forEachItem(item -> {
                if (piece.size() == Limits.PROFILES_PER_REQUEST
                        || pieceRows >= PIECE_ROWS
                        || pieceBytes >= PIECE_BYTES) {
                    sendPiece(client);
                    progress.accept(saved);
                }
                byte[] json = Json.bytes(item);
                piece.add(Json.verbatim(json));
                pieceRows += 1 + item.path(ProfilePatch.TAGS).size();
                pieceBytes += json.length;
            });
            sendPiece(client);
        } catch (ServiceFailure failure) {
            throw failure.forUser("It had saved " + Words.count(saved, "profile") + " of "
                    + table.profiles().size() + ". Importing the file again is safe.");
        }
    }

    private void sendPiece(ServiceClient client) {
        if (client.call("PATCH", "/assets", Json.bytes(new Body(piece)))
                        .path("saved")
                        .asInt()
                != piece.size()) {
            throw client.notTheApi();
        }
        saved += piece.size();
        piece.clear();
        pieceRows = 0;
        pieceBytes = 0;
    }
}
