package dev.fenceline.local.files;

import dev.fenceline.formats.cell.DateOrder;
import dev.fenceline.formats.ping.SpeedUnit;
import dev.fenceline.formats.pingfile.PingFile;
import dev.fenceline.formats.pingfile.PingOptions;
import dev.fenceline.formats.pingfile.Refusals;
import dev.fenceline.formats.table.Column;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The flags that settle what a ping file leaves open.  */
public final class PingFlags {
    public static final String FORMATS = "CSV, xlsx, JSON, GeoJSON, GPX, KML, NMEA or .rec, also in gzip or ZIP.";

    @Option(
            names = "--timezone",
            paramLabel = "ZONE",
            converter = ZoneConverter.class,
            description = "The zone of times that name none, such as Europe/Berlin or +02:00. Default: UTC.")
    @Nullable
    ZoneId timezone;

    @Option(
            names = "--date-order",
            paramLabel = "ORDER",
            converter = OrderConverter.class,
            description = "day-first or month-first, for dates such as 03/04/2024.")
    @Nullable
    DateOrder dateOrder;

    @Option(names = "--asset", paramLabel = "ID", description = "The id of the file's one asset.")
    @Nullable
    String asset;

    @Option(names = "--asset-column", paramLabel = "NAME", description = "The column of asset ids.")
    @Nullable
    String assetColumn;

    @Option(names = "--lat-column", paramLabel = "NAME", description = "The column of latitudes.")
    @Nullable
    String latColumn;

    @Option(names = "--lng-column", paramLabel = "NAME", description = "The column of longitudes.")
    @Nullable
    String lngColumn;

    @Option(names = "--time-column", paramLabel = "NAME", description = "The column of times.")
    @Nullable
    String timeColumn;

    @Option(names = "--accuracy-column", paramLabel = "NAME", description = "The column of accuracies, in metres.")
    @Nullable
    String accuracyColumn;

    @Option(names = "--speed-column", paramLabel = "NAME", description = "The column of speeds.")
    @Nullable
    String speedColumn;

    @Option(
            names = "--speed-unit",
            paramLabel = "UNIT",
            converter = SpeedConverter.class,
            description = "km/h, mph, knots or m/s, for speeds that state no unit.")
    @Nullable
    SpeedUnit speedUnit;

    /** Prints the notes on the file as a whole. */
    public PingFile read(Path path, LayerFlag layers, boolean keepStrays, PrintWriter err) {
        var options = new PingOptions(timezone, dateOrder, asset, columns(), speedUnit, layers.names(), keepStrays);
        PingFile file = LocalFile.read(path, source -> PingFile.read(source, options));
        file.notes().forEach(note -> err.println("Note: " + note.message()));
        return file;
    }

    public static void printRefusals(Refusals refusals, PrintWriter err) {
        List<Refusals.Refusal> named = refusals.named();
        named.forEach(refusal -> err.println("Refused the ping on " + refusal));
        if (refusals.count() > named.size()) {
            err.println("Refused " + (refusals.count() - named.size()) + " more.");
        }
    }

    private Map<Column, String> columns() {
        Map<Column, String> chosen = new EnumMap<>(Column.class);
        BiConsumer<Column, @Nullable String> choose = (column, name) -> {
            if (name != null) {
                chosen.put(column, name);
            }
        };
        choose.accept(Column.ASSET, assetColumn);
        choose.accept(Column.LATITUDE, latColumn);
        choose.accept(Column.LONGITUDE, lngColumn);
        choose.accept(Column.TIME, timeColumn);
        choose.accept(Column.ACCURACY, accuracyColumn);
        choose.accept(Column.SPEED, speedColumn);
        return chosen;
    }

    static final class SpeedConverter implements ITypeConverter<SpeedUnit> {
        @Override
        public SpeedUnit convert(String text) {
            return SpeedUnit.named(text).orElseThrow(() -> new TypeConversionException("use km/h, mph, knots or m/s"));
        }
    }

    static final class ZoneConverter implements ITypeConverter<ZoneId> {
        @Override
        public ZoneId convert(String text) {
            try {
                return ZoneId.of(text);
            } catch (DateTimeException e) {
                throw new TypeConversionException("'" + text + "' is not a zone such as Europe/Berlin or +02:00");
            }
        }
    }

    static final class OrderConverter implements ITypeConverter<DateOrder> {
        @Override
        public DateOrder convert(String text) {
            return Stream.of(DateOrder.values())
                    .filter(order -> order.toString().equalsIgnoreCase(text))
                    .findFirst()
                    .orElseThrow(() -> new TypeConversionException("use day-first or month-first"));
        }
    }
}
