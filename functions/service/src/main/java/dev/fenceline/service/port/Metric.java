package dev.fenceline.service.port;

/** What the service counts and times. */
public enum Metric {
    /** Counted by the evaluator, once a batch, so that a healthy ingest request logs nothing. */
    PINGS_ACCEPTED,
    PINGS_REFUSED,
    PINGS_LATE,
    /** Late pings that changed nothing, because the track of their time is gone. */
    PINGS_TOO_OLD,
    /** Enters dropped because the asset was in too many fences. */
    ENTERS_SKIPPED,
    EVENTS,
    DELIVERIES_SUCCEEDED,
    DELIVERIES_RETRIED,
    DELIVERIES_FAILED,
    RECORDS_PARKED,
    /** Outboxes that dispatch took from its stream. */
    OUTBOXES_TAKEN,
    /** Outboxes that dispatch put off, because their owner's writes were throttled. */
    OUTBOXES_HELD,
    /** A sample, not a count: from a ping's arrival to its webhook's success. */
    WEBHOOK_DELAY_MILLIS
}
