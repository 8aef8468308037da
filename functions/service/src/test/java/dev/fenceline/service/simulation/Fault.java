package dev.fenceline.service.simulation;

/** What the simulation does to the service. */
enum Fault {
    CRASH_BEFORE_WRITE,
    CRASH_AFTER_WRITE,
    THROTTLED,
    LOST_ACKNOWLEDGEMENT,
    PARTIAL_APPEND,
    PARTIAL_READ,
    STALE_READ,
    REPLAYED_BATCH,
    SPLIT_BATCH,
    RACING_WORKER,
    RACING_EDIT,
    POISON_RECORD,
    SUBSCRIBER_ERROR,
    SUBSCRIBER_HANG,
    /** A record is set aside, as when its batch fails for good. */
    PARKED_RECORD,
    /** Outboxes are set aside, as when their batch fails for good. */
    FAILED_BATCH,
    /** One owner's writes are refused as too many, so that dispatch holds its outboxes. */
    HOT_PARTITION,
    /** What was set aside is put back, and an old outbox with it. */
    REDRIVE
}
