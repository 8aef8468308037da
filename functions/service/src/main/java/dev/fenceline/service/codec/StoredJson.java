package dev.fenceline.service.codec;

import static java.util.Objects.requireNonNull;

import dev.fenceline.formats.value.Faults;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.port.UnreadableDataException;
import java.io.IOException;

/** Reads JSON that the service itself stored. */
public final class StoredJson {
    private StoredJson() {}

    /** The error quotes none of it, since it may hold a secret. */
    public static <T> T read(byte[] json, Class<T> type) {
        try {
            return requireNonNull(Json.MAPPER.readValue(json, type));
        } catch (IOException | RuntimeException e) {
            Faults.ofTheJvm(e).ifPresent(error -> {
                throw error;
            });
            throw new UnreadableDataException("A stored " + type.getSimpleName()
                    + " is damaged or of an unknown format (" + e.getClass().getSimpleName() + ").");
        }
    }

    /** Whether stored bytes are a JSON object, and not a {@link Binary} form, whose first byte is its version. */
    public static boolean isJson(byte[] stored) {
        return stored.length > 0 && stored[0] == '{';
    }
}
