package dev.fenceline.service.catalogue;

/**
 * An immutable blob of catalogue entries, followed by their Features in the same order.
 *
 * @param indexBytes the length of the entries, which is all that the evaluator reads
 */
public record Segment(String name, int indexBytes, int totalBytes, long writtenAtMillis, boolean hasTombstones) {}
