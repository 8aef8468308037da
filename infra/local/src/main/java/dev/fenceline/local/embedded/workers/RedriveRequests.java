package dev.fenceline.local.embedded.workers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.pipeline.redrive.Redrive;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.StoreUnavailableException;
import java.util.Optional;

/** Lets a command have the server do a redrive, since only one process may write a folder's history. */
public final class RedriveRequests {
    private static final String ASKED = "redrive/asked/";
    private static final String ANSWERED = "redrive/answered/";
    private static final String FAILED = "redrive/failed/";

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

    /** For whoever holds the folder's lock. A failure ends its request too, or the command would wait for ever. */
    public void answerAll(Redrive redrive) {
        for (String name : blobs.list(ASKED)) {
            String id = name.substring(ASKED.length());
            try {
                blobs.put(ANSWERED + id, Json.bytes(redrive.run()));
            } catch (RuntimeException | VirtualMachineError failure) {
                blobs.put(FAILED + id, String.valueOf(failure.getMessage()).getBytes(UTF_8));
                blobs.delete(name);
                throw failure;
            }
            blobs.delete(name);
        }
    }

    /** @throws StoreUnavailableException if the redrive failed */
    public Optional<Redrive.Result> takeAnswer(String id) {
        Optional<byte[]> failure = blobs.get(FAILED + id);
        if (failure.isPresent()) {
            blobs.delete(FAILED + id);
            throw new StoreUnavailableException("The server's redrive failed: " + new String(failure.get(), UTF_8));
        }
        Optional<Redrive.Result> answer =
                blobs.get(ANSWERED + id).map(json -> StoredJson.read(json, Redrive.Result.class));
        if (answer.isPresent()) {
            blobs.delete(ANSWERED + id);
        }
        return answer;
    }
}
