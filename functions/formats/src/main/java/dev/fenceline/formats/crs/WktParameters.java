package dev.fenceline.formats.crs;

import dev.fenceline.formats.value.Problem;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the text of a .prj file, in Esri's or OGC's first form, into PROJ parameters. Proj4J reads only those. */
final class WktParameters {
    private static final String WEB_MERCATOR = "3857";
    private static final Pattern DATUM_SHIFT = Pattern.compile("\\+(towgs84|datum)=\\S+");

    private static final Map<String, String> PROJECTIONS = Map.ofEntries(
            Map.entry("transverse_mercator", "tmerc"),
            Map.entry("gauss_kruger", "tmerc"),
            Map.entry("lambert_conformal_conic", "lcc"),
            Map.entry("lambert_conformal_conic_1sp", "lcc"),
            Map.entry("lambert_conformal_conic_2sp", "lcc"),
            Map.entry("albers", "aea"),
            Map.entry("albers_conic_equal_area", "aea"),
            Map.entry("lambert_azimuthal_equal_area", "laea"),
            Map.entry("mercator", "merc"),
            Map.entry("mercator_1sp", "merc"),
            Map.entry("mercator_2sp", "merc"),
            Map.entry("double_stereographic", "sterea"),
            Map.entry("oblique_stereographic", "sterea"),
            Map.entry("stereographic", "stere"),
            Map.entry("stereographic_north_pole", "stere +lat_0=90"),
            Map.entry("stereographic_south_pole", "stere +lat_0=-90"),
            Map.entry("cassini", "cass"),
            Map.entry("cassini_soldner", "cass"),
            Map.entry("new_zealand_map_grid", "nzmg"),
            Map.entry("krovak", "krovak"),
            Map.entry("hotine_oblique_mercator_azimuth_center", "omerc"),
            Map.entry("hotine_oblique_mercator_azimuth_natural_origin", "omerc +no_uoff"),
            Map.entry("hotine_oblique_mercator", "omerc +no_uoff"),
            Map.entry("rectified_skew_orthomorphic_center", "omerc"),
            Map.entry("rectified_skew_orthomorphic_natural_origin", "omerc +no_uoff"));

    private static final Map<String, String> ANGLES = Map.ofEntries(
            Map.entry("latitude_of_origin", "lat_0"),
            Map.entry("latitude_of_center", "lat_0"),
            Map.entry("central_meridian", "lon_0"),
            Map.entry("longitude_of_origin", "lon_0"),
            Map.entry("longitude_of_center", "lon_0"),
            Map.entry("standard_parallel_1", "lat_1"),
            Map.entry("standard_parallel_2", "lat_2"),
            Map.entry("azimuth", "alpha"),
            Map.entry("rectified_grid_angle", "gamma"),
            Map.entry("xy_plane_rotation", "gamma"));

    private WktParameters() {}

    static String of(WktNode system) {
        Optional<Registry.Entry> listed = system.epsgCode().flatMap(Registry::byCode);
        if (listed.isPresent()) {
            return listed.get().parameters();
        }
        return switch (system.keyword()) {
            case "GEOGCS" -> geographic(system);
            case "PROJCS" -> projected(system);
            case "COMPD_CS" -> of(system.required("PROJCS|GEOGCS"));
            default -> throw notSupported(system);
        };
    }

    private static String geographic(WktNode system) {
        if (Math.abs(degreesPerUnit(system) - 1) > 1e-9) {
            throw notSupported(system);
        }
        return "+proj=longlat" + datum(system);
    }

    private static String projected(WktNode system) {
        String method = system.required("PROJECTION").name().toLowerCase(Locale.ROOT);
        if (method.equals("mercator_auxiliary_sphere") || system.name().matches("(?i).*(web|pseudo).mercator.*")) {
            return Registry.byCode(WEB_MERCATOR).orElseThrow().parameters();
        }
        String projection = PROJECTIONS.get(method);
        // Proj4J has Krovak only with its axes to the east and north, which Esri marks by this scale.
        if (projection == null || (projection.equals("krovak") && !system.name().matches("(?i).*east.north.*"))) {
            throw notSupported(system);
        }
        Map<String, Double> values = parameters(system);
        if (projection.startsWith("merc") || projection.startsWith("stere ")) {
            rename(values, "lat_1", "lat_ts");
        } else if (projection.equals("lcc") && values.containsKey("lat_0")) {
            values.putIfAbsent("lat_1", values.get("lat_0"));
        } else if (projection.startsWith("omerc") && Math.abs(values.getOrDefault("alpha", 0.0) - 90) < 1e-9) {
            projection = "somerc";
        } else if (projection.startsWith("omerc")) {
            rename(values, "lon_0", "lonc");
        }
        var text = new StringBuilder("+proj=" + projection);
        values.forEach((name, value) -> text.append(" +" + name + "=" + plain(value)));
        return text + datum(system.required("GEOGCS"));
    }

    private static Map<String, Double> parameters(WktNode system) {
        double meters = system.required("UNIT").number(1);
        double degrees = degreesPerUnit(system.required("GEOGCS"));
        Map<String, Double> values = new TreeMap<>(Map.of("to_meter", meters));
        for (WktNode parameter : system.children()) {
            String name = parameter.name().toLowerCase(Locale.ROOT);
            if (!parameter.keyword().equals("PARAMETER")) {
                continue;
            }
            switch (name) {
                case "false_easting" -> values.put("x_0", parameter.number(1) * meters);
                case "false_northing" -> values.put("y_0", parameter.number(1) * meters);
                case "scale_factor" -> values.put("k_0", parameter.number(1));
                case "pseudo_standard_parallel_1", "x_scale", "y_scale" -> {} // Krovak's, and fixed.
                default ->
                    values.put(
                            Optional.ofNullable(ANGLES.get(name)).orElseThrow(() -> notSupported(system)),
                            parameter.number(1) * degrees);
            }
        }
        return values;
    }

    /** Esri's text names the datum and leaves out its shift to WGS84, which the registry then gives. */
    private static String datum(WktNode geographic) {
        WktNode datum = geographic.required("DATUM");
        WktNode spheroid = datum.required("SPHEROID");
        double semiMajorMeters = spheroid.number(1);
        double flattening = spheroid.number(2) == 0 ? 0 : 1 / spheroid.number(2);
        double meridian = geographic.required("PRIMEM").number(1);
        String shift = datum.child("TOWGS84")
                .map(given -> "+towgs84=" + String.join(",", given.values()))
                .or(() -> Registry.geographic(datum.name())
                        .or(() -> Registry.geographic(geographic.name()))
                        .map(entry -> DATUM_SHIFT.matcher(entry.parameters()))
                        .filter(Matcher::find)
                        .map(Matcher::group))
                .orElse("");
        return " +a=" + plain(semiMajorMeters) + " +b=" + plain(semiMajorMeters * (1 - flattening)) + " " + shift
                + (meridian == 0
                        ? ""
                        : " +pm=" + geographic.required("PRIMEM").name().toLowerCase(Locale.ROOT));
    }

    private static double degreesPerUnit(WktNode geographic) {
        double degrees = Math.toDegrees(geographic.required("UNIT").number(1));
        return Math.abs(degrees - 1) < 1e-9 ? 1 : degrees;
    }

    private static void rename(Map<String, Double> values, String from, String to) {
        Double value = values.remove(from);
        if (value != null) {
            values.put(to, value);
        }
    }

    /** Proj4J would take the E of an exponent for "east". */
    private static String plain(double value) {
        return Double.isFinite(value) ? BigDecimal.valueOf(value).toPlainString() : "?";
    }

    private static Problem notSupported(WktNode system) {
        return CoordinateSystem.notSupported(system.name());
    }
}
