package dev.fenceline.engine;

/** What happened to an asset. Stored by position, so add new ones at the end. */
public enum EventType {
    ENTER,
    EXIT,
    DWELL,
    CROSS,
    /** Late pings or a backdated edit changed a visit. */
    CORRECTION,
    SPEEDING,
    /** An active time ended without the visit that was expected. */
    MISSED,
    OFFLINE,
    ONLINE,
    /** The asset will soon be at a fence. */
    APPROACH
}
