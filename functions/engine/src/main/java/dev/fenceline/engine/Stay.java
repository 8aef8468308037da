package dev.fenceline.engine;

/** A fence that an asset is visiting, and the time of its enter. */
public record Stay(String fenceId, long sinceMillis) {}
