package dev.fenceline.formats.crs;

import static java.util.Objects.requireNonNull;

import dev.fenceline.formats.value.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The shifts of each datum, best first. They come from PROJ, by the script in infra/proj. */
final class Datums {
    /**
     * @param names EPSG's and Esri's, for the datum and its geographic systems
     * @param codes of the systems on it that the {@link Registry} has right
     */
    private record Datum(List<String> names, List<Integer> codes, List<DatumShift> shifts) {}

    private static final List<Datum> ALL = load();

    private Datums() {}

    static Optional<List<DatumShift>> ofSystem(int code) {
        return ALL.stream()
                .filter(datum -> datum.codes.contains(code))
                .findFirst()
                .map(Datum::shifts);
    }

    /** @param name such as D_OSGB_1936 */
    static Optional<List<DatumShift>> named(String name) {
        String key = name.toLowerCase(Locale.ROOT).replaceAll("^(gcs|d)_|\\(deprecated\\)|[^a-z0-9+]", "");
        return ALL.stream()
                .filter(datum -> datum.names.contains(key))
                .findFirst()
                .map(Datum::shifts);
    }

    private static List<Datum> load() {
        try (InputStream in = requireNonNull(Datums.class.getResourceAsStream("datums.jsonl"))) {
            return Json.MAPPER.readerFor(Datum.class).<Datum>readValues(in).readAll();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
