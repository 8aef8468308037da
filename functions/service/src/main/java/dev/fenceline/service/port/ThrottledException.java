package dev.fenceline.service.port;

/** A store refused because too much was asked of it. That may hold for only some of its keys. */
public final class ThrottledException extends StoreUnavailableException {
    public ThrottledException(String message) {
        super(message);
    }

    public ThrottledException(String message, Throwable cause) {
        super(message, cause);
    }
}
