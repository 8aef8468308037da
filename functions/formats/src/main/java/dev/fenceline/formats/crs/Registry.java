package dev.fenceline.formats.crs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The coordinate systems that Proj4J ships, each as its name and its PROJ parameters. */
final class Registry {
    record Entry(String name, String parameters) {}

    private static final Pattern ENTRY = Pattern.compile("(?m)^# ([^\\r\\n]*)\\R<(\\d+)> ([^\\r\\n]*?) *<>");

    /** Esri's names for datums, where they differ from EPSG's by more than punctuation and a year's first digits. */
    private static final Map<String, String> ESRI_DATUMS = Map.ofEntries(
            Map.entry("northamerican27", "4267"),
            Map.entry("european50", "4230"),
            Map.entry("deutscheshauptdreiecksnetz", "4314"),
            Map.entry("israel", "4141"),
            Map.entry("newzealand49", "4272"),
            Map.entry("australian66", "4202"),
            Map.entry("australian84", "4203"),
            Map.entry("southamerican69", "4618"),
            Map.entry("provisionalsamerican56", "4248"),
            Map.entry("hungarian72", "4237"),
            Map.entry("koreandatum85", "4162"),
            Map.entry("datumlisboahayford", "4207"),
            Map.entry("pulkovo42adj58", "4179"),
            Map.entry("pulkovo42adj83", "4178"),
            Map.entry("ainelabd70", "4204"),
            Map.entry("kertau", "4245"),
            Map.entry("luxembourg30", "4181"),
            Map.entry("bogota", "4218"));

    private static final Map<String, Entry> EPSG = load("epsg");

    private Registry() {}

    /** Codes from 53,000 up are Esri's. */
    static Optional<Entry> byCode(String code) {
        return Optional.ofNullable(EPSG.get(code))
                .or(() -> Optional.ofNullable(load("esri").get(code)));
    }

    /** The geographic system of a name such as GCS_OSGB_1936. */
    static Optional<Entry> geographic(String name) {
        String key = key(name.replaceFirst("^(GCS|D)_", ""));
        return Optional.ofNullable(ESRI_DATUMS.get(key))
                .map(EPSG::get)
                .or(() -> EPSG.values().stream()
                        .filter(entry -> entry.parameters.startsWith("+proj=longlat")
                                && key(entry.name).equals(key))
                        .findFirst());
    }

    private static String key(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9+]", "").replaceAll("(?<!\\d)19(?=\\d\\d)", "");
    }

    private static Map<String, Entry> load(String authority) {
        try (InputStream in = requireNonNull(Registry.class.getResourceAsStream("/proj4/nad/" + authority))) {
            Map<String, Entry> entries = new LinkedHashMap<>();
            ENTRY.matcher(new String(in.readAllBytes(), ISO_8859_1))
                    .results()
                    .forEach(entry -> entries.put(entry.group(2), new Entry(entry.group(1), entry.group(3))));
            return entries;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
