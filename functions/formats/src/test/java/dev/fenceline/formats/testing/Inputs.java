package dev.fenceline.formats.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Ping;
import dev.fenceline.formats.cell.DateOrder;
import dev.fenceline.formats.fencefile.FenceFile;
import dev.fenceline.formats.fencefile.FenceOptions;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.Source;
import dev.fenceline.formats.ping.SpeedUnit;
import dev.fenceline.formats.pingfile.PingFile;
import dev.fenceline.formats.pingfile.PingOptions;
import dev.fenceline.formats.pingfile.PingTable;
import dev.fenceline.formats.table.Column;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Times;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** Makes the files that tests read, and reads them. */
public final class Inputs {
    private Inputs() {}

    public static Source file(String name, String text) {
        return Source.of(name, text.getBytes(UTF_8));
    }

    /** A single quote stands for a double one. */
    public static Source jsonFile(String name, String singleQuoted) {
        return file(name, singleQuoted.replace('\'', '"'));
    }

    /** One of the files that GDAL wrote, with the script make-samples beside them. */
    public static byte[] sample(String name) {
        try (InputStream in = Inputs.class.getResourceAsStream(name)) {
            return (name.endsWith(".gz") ? new GZIPInputStream(in) : in).readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static byte[] zip(String entryName, String text) {
        return zip(Map.of(entryName, text.getBytes(UTF_8)));
    }

    public static byte[] zip(Map<String, byte[]> entries) {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes)) {
            zip.setLevel(1);
            for (var each : new TreeMap<>(entries).entrySet()) {
                var entry = new ZipEntry(each.getKey());
                entry.setTime(0);
                zip.putNextEntry(entry);
                zip.write(each.getValue());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static Map<String, byte[]> unzip(byte[] archive) {
        Map<String, byte[]> entries = new TreeMap<>();
        try (var zip = new ZipInputStream(new ByteArrayInputStream(archive))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                entries.put(entry.getName(), zip.readAllBytes());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return entries;
    }

    public static byte[] gzip(byte[] plain) {
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            out.write(plain);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static FenceFile fences(Source source) {
        return fences(source, FenceOptions.NONE);
    }

    public static FenceFile fences(Source source, FenceOptions options) {
        return FenceFile.read(source, options, FenceRules.DEFAULTS);
    }

    public static PingFile pings(Source source) {
        return pings(source, "");
    }

    /** @param flags pairs, as the command line takes them */
    public static PingFile pings(Source source, String flags) {
        Map<String, String> given = new HashMap<>();
        Pattern.compile("--(\\S+) (\\S+)")
                .matcher(flags)
                .results()
                .forEach(flag -> given.put(flag.group(1), flag.group(2)));
        Map<Column, String> columns = new EnumMap<>(Column.class);
        Map.of(
                        "asset",
                        Column.ASSET,
                        "lat",
                        Column.LATITUDE,
                        "lng",
                        Column.LONGITUDE,
                        "time",
                        Column.TIME,
                        "speed",
                        Column.SPEED)
                .forEach((flag, column) -> columns.compute(column, (key, none) -> given.get(flag + "-column")));
        Function<String, Optional<String>> flag = name -> Optional.ofNullable(given.get(name));
        return PingFile.read(
                source,
                new PingOptions(
                        flag.apply("timezone").map(ZoneId::of).orElse(null),
                        flag.apply("date-order")
                                .map(order -> order.startsWith("day") ? DateOrder.DAY_FIRST : DateOrder.MONTH_FIRST)
                                .orElse(null),
                        given.get("asset"),
                        columns,
                        flag.apply("speed-unit").flatMap(SpeedUnit::named).orElse(null),
                        flag.apply("layer").stream().toList(),
                        given.containsKey("strays")));
    }

    /** Each as "asset lat lon time". */
    public static List<String> rows(PingFile file) {
        PingTable pings = file.pings();
        return IntStream.range(0, pings.size())
                .mapToObj(row -> {
                    Ping ping = pings.ping(row);
                    return pings.assetId(pings.assetIndex(row)) + " " + ping.lat() + " " + ping.lon() + " "
                            + Times.iso(ping.timeMillis());
                })
                .toList();
    }

    public static void assertRefused(Runnable reading, FileProblem code, String... words) {
        assertThatThrownBy(reading::run).isInstanceOfSatisfying(Problem.class, problem -> {
            assertThat(problem.detail()).contains(words);
            assertThat(problem.code()).as(problem.detail()).isEqualTo(code);
        });
    }
}
