package dev.fenceline.service.catalogue;

import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.value.Warning;
import java.util.List;

/**
 * What came of saving one fence.
 *
 * @param warnings the draft's, and those of saving it
 */
public record Saved(FenceDraft draft, Outcome outcome, StoredFence stored, List<Warning> warnings) {
    public enum Outcome {
        CREATED,
        REPLACED,
        UNCHANGED
    }

    public byte[] feature() {
        return stored.feature();
    }
}
