package dev.fenceline.local.embedded.workers;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.pipeline.redrive.Redrive;
import dev.fenceline.service.port.BlobStore;
import java.util.Optional;

/** Lets a command have the server do a redrive, since only one process may write a folder's history. */
public final class RedriveRequests {
    private static final String ASKED = "redrive/asked/";
    private static final String ANSWERED = "redrive/answered/";

    private final BlobStore blobs;

    public RedriveRequests(BlobStore blobs) {
        this.blobs = blobs;
    }

    /** Returns the request's id. */
    public String ask() {
        String id = Ids.random("");
        blobs.put(ASKED + id, new byte[0]);
        return id;
    }

    /** For whoever holds the folder's lock. */
    public void answerAll(Redrive redrive) {
        for (String name : blobs.list(ASKED)) {
            blobs.put(ANSWERED + name.substring(ASKED.length()), Json.bytes(redrive.run()));
            blobs.delete(name);
        }
    }

    public Optional<Redrive.Result> takeAnswer(String id) {
        Optional<Redrive.Result> answer =
                blobs.get(ANSWERED + id).map(json -> StoredJson.read(json, Redrive.Result.class));
        if (answer.isPresent()) {
            blobs.delete(ANSWERED + id);
        }
        return answer;
    }
}
