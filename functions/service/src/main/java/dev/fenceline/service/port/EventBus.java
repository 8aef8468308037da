package dev.fenceline.service.port;

/** The operator's bus, which gets the events of every owner as if each had subscribed it. Thread-safe. */
public interface EventBus {
    /** The bus did not take the event. The message is shown to the event's owner, so it names no account. */
    final class RefusedException extends Exception {
        private static final long serialVersionUID = 1;

        public RefusedException(String message) {
            super(message);
        }
    }

    void publish(String action, String json) throws RefusedException;
}
