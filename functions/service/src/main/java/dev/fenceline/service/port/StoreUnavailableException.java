package dev.fenceline.service.port;

/** A passing fault of a store or queue. The operation may or may not have taken effect, and is safe to repeat. */
public sealed class StoreUnavailableException extends RuntimeException permits ThrottledException {
    public StoreUnavailableException(String message) {
        super(message);
    }

    public StoreUnavailableException(String message, Throwable cause) {
        super(message, cause);
    }
}
