package dev.fenceline.service.port;

/** Stored bytes that are damaged or of an unknown format version. Trying again cannot help. */
public final class UnreadableDataException extends RuntimeException {
    public UnreadableDataException(String message) {
        super(message);
    }

    public UnreadableDataException(String message, Throwable cause) {
        super(message, cause);
    }
}
