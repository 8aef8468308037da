package dev.fenceline.service.catalogue;

/** An entry with its Feature as JSON, which is empty for a tombstone. */
@SuppressWarnings("ArrayRecordComponent")
public record StoredFence(FenceEntry entry, byte[] feature) {}
