package dev.fenceline.service.catalogue;

import dev.fenceline.service.codec.FenceEntry;

/** An entry with its Feature as JSON, which is empty for a tombstone. */
@SuppressWarnings("ArrayRecordComponent")
public record StoredFence(FenceEntry entry, byte[] feature) {}
