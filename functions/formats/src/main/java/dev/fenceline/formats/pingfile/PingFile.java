package dev.fenceline.formats.pingfile;

import dev.fenceline.formats.cell.DateOrder;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.file.Layer;
import dev.fenceline.formats.file.Layers;
import dev.fenceline.formats.file.Source;
import dev.fenceline.formats.value.Warning;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * What a file of pings holds. Reading throws a {@link Problem} if it is ambiguous or has no usable ping.
 *
 * @param strayCount the rows marked as strays that were left out
 */
public record PingFile(PingTable pings, Refusals refusals, long strayCount, List<Warning> notes) {
    public static PingFile read(Source source, PingOptions options) {
        return InputFile.read(source, file -> read(file, options));
    }

    private static PingFile read(InputFile file, PingOptions options) throws IOException {
        var collector = new PingCollector(options, System.currentTimeMillis());
        for (Layer layer : Layers.choose(new PingLayers(collector).in(file), options.layers())) {
            layer.content().read();
        }
        Optional<DateOrder> settled = collector.orderForRereading();
        return settled.isPresent() ? read(file, options.withDateOrder(settled.get())) : collector.finish();
    }
}
