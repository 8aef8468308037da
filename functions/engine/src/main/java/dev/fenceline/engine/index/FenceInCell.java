package dev.fenceline.engine.index;

/** One of some {@link NearFences}, for a caller that wants only their ids. */
public record FenceInCell(String fenceId) {}
