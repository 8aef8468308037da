package dev.fenceline.formats.pingfile;

import dev.fenceline.formats.cell.DateCells;
import dev.fenceline.formats.cell.DateOrder;
import dev.fenceline.formats.cell.TimeCells;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.file.Source;
import dev.fenceline.formats.value.Warning;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a file of pings holds. Reading throws a {@link Problem} if it is ambiguous or has no usable ping.
 *
 * @param strayCount the rows marked as strays that were left out
 */
public record PingFile(PingTable pings, Refusals refusals, long strayCount, List<Warning> notes) {
    public static PingFile read(Source source, PingOptions options) {
        return InputFile.read(source, file -> read(file, options, options.dateOrder()));
    }

    private static PingFile read(InputFile file, PingOptions options, @Nullable DateOrder order) throws IOException {
        var dates = new DateCells(order);
        var collector = new PingCollector(new TimeCells(dates, options.timezone()));
        switch (file.format()) {
            case CSV, WORKBOOK -> new TablePings(options, collector).read(file);
            case JSON -> new JsonPings(options, collector).read(file);
            case XML -> GpxPings.read(file, options, collector);
            default -> throw FileProblem.FILE_UNSUPPORTED.refusal("Pings are read from CSV, JSON Lines or GPX.");
        }
        Optional<DateOrder> settled = dates.orderForRereading();
        return settled.isPresent()
                ? read(file, options, settled.get())
                : new PingFile(collector.finish(), collector.refusals(), 0, List.of());
    }
}
