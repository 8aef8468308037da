package dev.fenceline.formats.fencefile;

import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.FileNote;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.file.Layer;
import dev.fenceline.formats.file.Layers;
import dev.fenceline.formats.file.Source;
import dev.fenceline.formats.value.Warning;
import java.util.List;
import java.util.function.Consumer;

/**
 * What is known once a fence file has been read to its end. Its fences are handed over one by one meanwhile, so that a
 * file need not fit in memory. Reading throws a {@link Problem} if the file is unusable or has no fence.
 *
 * @param ids of the fences, in their order
 * @param notes on the file as a whole
 */
public record FenceScan(List<String> ids, List<Skipped> skipped, List<Warning> notes) {
    public static FenceScan of(Source source, FenceOptions options, Consumer<FileFence> action) {
        return InputFile.read(source, file -> {
            var collector = new FenceCollector(options, action);
            List<Layer> all = new FenceLayers(collector).in(file);
            List<Layer> chosen = Layers.choose(all, options.layers());
            for (Layer layer : chosen) {
                layer.content().read();
            }
            if (options.layers().isEmpty()) {
                all.stream()
                        .filter(layer -> !chosen.contains(layer))
                        .forEach(layer -> collector.skip(
                                FileNote.LAYER_NOT_READ,
                                "the layer or sheet " + Cells.shown(layer.name()),
                                "it does not look like fences, and --layer does not name it"));
            }
            return collector.finish(file.stem());
        });
    }

    /** The names that {@link FenceOptions#layers} can choose from. */
    public static List<String> layers(Source source) {
        var layers = new FenceLayers(new FenceCollector(FenceOptions.NONE, fence -> {}));
        return InputFile.read(
                source, file -> layers.in(file).stream().map(Layer::name).toList());
    }
}
