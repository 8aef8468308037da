package dev.fenceline.local.files;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.local.files.PingOptions.DateOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** What a CSV, TSV, JSON Lines or GPX file holds. Reading throws a {@link Problem} if it is ambiguous or has no usable ping. */
public record PingFile(PingTable pings, Refusals refusals) {
    public static PingFile read(Path path) {
        return read(path, new PingOptions(), bytes -> {});
    }

    /** @param bytesRead told of the total so far */
    public static PingFile read(Path path, PingOptions options, LongConsumer bytesRead) {
        return read(path, options, options.dateOrder, bytesRead);
    }

    private static PingFile read(Path path, PingOptions options, @Nullable DateOrder order, LongConsumer bytesRead) {
        var dates = new DateCells(order);
        Optional<PingFile> whole = InputFile.read(path, bytesRead, file -> {
            var collector = new PingCollector(new TimeCells(dates, options.timezone));
            switch (file.format()) {
                case TABLE -> new TablePings(options, collector).read(file);
                case JSON -> new JsonPings(options, collector).read(file);
                case XML -> GpxPings.read(file, options, collector);
                case ZIP ->
                    throw Problem.invalid(
                            null, "This is a workbook or a ZIP archive. Pings are read from CSV, JSON Lines or GPX.");
            }
            return dates.orderForRereading(Files.isRegularFile(path)).isPresent()
                    ? Optional.empty()
                    : Optional.of(new PingFile(collector.finish(), collector.refusals()));
        });
        return whole.orElseGet(
                () -> read(path, options, dates.orderForRereading(true).orElseThrow(), bytesRead));
    }
}
