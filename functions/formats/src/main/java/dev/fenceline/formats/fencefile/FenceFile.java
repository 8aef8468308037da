package dev.fenceline.formats.fencefile;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.FenceReader;
import dev.fenceline.formats.file.Source;
import dev.fenceline.formats.value.Warning;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A file's fences, checked. Reading throws a {@link Problem} if any is unusable, or there is none.
 *
 * @param notes on the file as a whole
 */
public record FenceFile(List<FenceDraft> drafts, List<Skipped> skipped, List<Warning> notes) {
    /** @param defaults for the properties that a fence does not set */
    public static FenceFile read(Source source, FenceOptions options, FenceRules defaults) {
        List<FileFence> fences = new ArrayList<>();
        FenceScan scan = FenceScan.of(source, options, fences::add);
        var reader = new FenceReader(defaults);
        List<FenceDraft> drafts = IntStream.range(0, fences.size())
                .mapToObj(i -> fences.get(i).check(reader, scan.ids().get(i), source.name()))
                .toList();
        return new FenceFile(drafts, scan.skipped(), scan.notes());
    }

    /** As the engine takes them. */
    public List<Fence> activeFences() {
        return drafts.stream()
                .filter(FenceDraft::active)
                .map(draft -> new Fence(draft.id(), draft.shape(), draft.rules()))
                .toList();
    }
}
