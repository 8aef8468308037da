package dev.fenceline.service.port;

/** The tables of a {@link RowStore}. They are apart so that each function can be granted only those it needs. */
public enum Table {
    KEYS,
    CATALOGUES,
    SUBSCRIPTIONS,
    EVENTS,
    OCCUPANCY,
    DELIVERIES,
    /** Also what dispatch has recorded and what has been erased, for each asset. */
    VISITS,
    TRACKS,
    PROFILES,
    /** What dispatch has put off for an owner whose writes are throttled. */
    HELD_OUTBOXES,
    AUDIT
}
