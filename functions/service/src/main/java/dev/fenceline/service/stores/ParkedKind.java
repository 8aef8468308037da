package dev.fenceline.service.stores;

/** What a parked blob holds: the record's own bytes, exactly as they were received. */
public enum ParkedKind {
    STREAM_RECORD("parked/records/"),
    OUTBOX("parked/outboxes/"),
    QUEUE_MESSAGE("parked/messages/");

    private final String prefix;

    ParkedKind(String prefix) {
        this.prefix = prefix;
    }

    public String prefix() {
        return prefix;
    }
}
