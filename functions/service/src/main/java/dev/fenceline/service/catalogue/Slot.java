package dev.fenceline.service.catalogue;

/** A fence's entry, and where its Feature lies. Immutable, so it may be used outside the catalogue's lock. */
record Slot(FenceEntry entry, Segment segment, int featureOffsetBytes) {
    String id() {
        return entry.id();
    }

    int featureEndBytes() {
        return featureOffsetBytes + entry.featureBytes();
    }
}
