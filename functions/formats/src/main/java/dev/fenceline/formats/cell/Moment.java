package dev.fenceline.formats.cell;

/**
 * A time that was read from a cell.
 *
 * @param repeatMillis how much later the same local time comes again, as the clocks go back; otherwise 0
 */
public record Moment(long millis, long repeatMillis) {}
