package dev.fenceline.formats.fencefile;

import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.FenceReader;
import dev.fenceline.formats.fence.GivenFeature;

/**
 * A fence as its file has it, in WGS84, but not yet checked.
 *
 * @param label how a refusal names it
 */
public record FileFence(String label, GivenFeature feature) {
    /** @param id from the {@link FenceScan} */
    public FenceDraft check(FenceReader reader, String id, String fileName) {
        return reader.read(feature, id, fileName + ": Fence " + label);
    }
}
