package dev.fenceline.formats.crs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The coordinate systems that Proj4J ships, but for those that it lists wrongly. */
final class Registry {
    static final int WEB_MERCATOR = 3857;

    private record Entry(String name, String parameters) {}

    private static final Set<Integer> WEB_MERCATOR_ALIASES = Set.of(900913, 102100, 102113, 3785);
    private static final Pattern ENTRY = Pattern.compile("(?m)^# ([^\\r\\n]*)\\R<(\\d+)> ([^\\r\\n]*?) *<>");
    private static final Map<Integer, Entry> EPSG = load("epsg");

    /** Loaded only for a code that is not EPSG's. */
    private static final class Esri {
        static final Map<Integer, Entry> ENTRIES = load("esri");
    }

    private Registry() {}

    static Optional<Definition> byCode(int given) {
        int code = WEB_MERCATOR_ALIASES.contains(given) ? WEB_MERCATOR : given;
        return Datums.ofSystem(code)
                .flatMap(shifts -> Optional.ofNullable(EPSG.get(code))
                        .or(() -> Optional.ofNullable(Esri.ENTRIES.get(code)))
                        .map(entry -> new Definition(entry.name, entry.parameters, shifts)));
    }

    private static Map<Integer, Entry> load(String authority) {
        try (InputStream in = requireNonNull(Registry.class.getResourceAsStream("/proj4/nad/" + authority))) {
            Map<Integer, Entry> entries = new HashMap<>();
            ENTRY.matcher(new String(in.readAllBytes(), ISO_8859_1))
                    .results()
                    .forEach(entry ->
                            entries.put(Integer.valueOf(entry.group(2)), new Entry(entry.group(1), entry.group(3))));
            return entries;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
