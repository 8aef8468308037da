package dev.fenceline.service.share;

/** How a link stands. Once it is not on the way, it never changes. Stored by position. */
public enum ShareStatus {
    ON_THE_WAY,
    ARRIVED,
    ENDED
}
