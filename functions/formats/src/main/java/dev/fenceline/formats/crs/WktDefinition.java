package dev.fenceline.formats.crs;

import dev.fenceline.formats.value.Problem;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.locationtech.proj4j.datum.Ellipsoid;

/** Turns the text of a .prj file, in Esri's or OGC's first form, into PROJ parameters. Proj4J reads only those. */
final class WktDefinition {
    private static final double PARIS_GRADS = 2.5969213;
    private static final int HELMERT_PARAMETERS = 7;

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
            Map.entry("polar_stereographic", "stere"),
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

    private WktDefinition() {}

    static Definition of(WktNode system) {
        return system.epsgCode().flatMap(Registry::byCode).orElseGet(() -> switch (system.keyword()) {
            case "GEOGCS" -> new Definition(system.name(), geographic(system), shifts(system));
            case "PROJCS" ->
                isWebMercator(system)
                        ? Registry.byCode(Registry.WEB_MERCATOR).orElseThrow()
                        : new Definition(system.name(), projected(system), shifts(system.required("GEOGCS")));
            case "COMPD_CS" -> of(system.required("PROJCS|GEOGCS"));
            default -> throw notSupported(system);
        });
    }

    private static String geographic(WktNode system) {
        if (degreesPerUnit(system) != 1 || hasTurnedAxis(system)) {
            throw notSupported(system);
        }
        return "+proj=longlat" + earth(system);
    }

    private static boolean isWebMercator(WktNode system) {
        return system.required("PROJECTION").name().equalsIgnoreCase("mercator_auxiliary_sphere")
                || system.name().matches("(?i).*(web|pseudo|google.*).mercator.*");
    }

    private static String projected(WktNode system) {
        String method = system.required("PROJECTION").name().toLowerCase(Locale.ROOT);
        String projection = PROJECTIONS.get(method);
        // Proj4J has Krovak only with its axes to the east and north, which Esri marks by this scale.
        if (projection == null || (projection.equals("krovak") && !system.name().matches("(?i).*east.north.*"))) {
            throw notSupported(system);
        }
        Map<String, Double> values = parameters(system);
        if (method.equals("polar_stereographic")) {
            // GDAL gives the latitude of true scale in place of the pole's.
            rename(values, "lat_0", "lat_ts");
            values.put("lat_0", Math.copySign(90, values.getOrDefault("lat_ts", 90.0)));
        }
        // From a pole, every way is south or north.
        boolean isPolar = projection.startsWith("stere ") || Math.abs(values.getOrDefault("lat_0", 0.0)) == 90;
        if (hasTurnedAxis(system) && !isPolar) {
            throw notSupported(system);
        }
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
        return text + earth(system.required("GEOGCS"));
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
                            angle(system, parameter.number(1) * degrees));
            }
        }
        return values;
    }

    /** Proj4J takes whole turns off an angle one at a time, which for a huge one never ends. */
    private static double angle(WktNode system, double degrees) {
        if (!(Math.abs(degrees) <= 360)) {
            throw notSupported(system);
        }
        return degrees;
    }

    private static boolean hasTurnedAxis(WktNode system) {
        return system.children().stream()
                .filter(child -> child.keyword().equals("AXIS"))
                .anyMatch(axis -> axis.values().stream().skip(1).anyMatch(way -> way.matches("(?i)west|south")));
    }

    /** The ellipsoid and the prime meridian. The latter is in degrees, though some write Paris in grads. */
    private static String earth(WktNode geographic) {
        double meridian = angle(geographic, geographic.required("PRIMEM").number(1));
        meridian *= Math.abs(meridian - PARIS_GRADS) < 1e-6 ? 0.9 : 1;
        Ellipsoid ellipsoid = ellipsoid(geographic);
        return " +a=" + plain(ellipsoid.getA()) + " +b=" + plain(ellipsoid.getB())
                + (meridian == 0 ? "" : " +pm=" + plain(meridian));
    }

    private static Ellipsoid ellipsoid(WktNode geographic) {
        WktNode spheroid = geographic.required("DATUM").required("SPHEROID");
        double flattening = spheroid.number(2) == 0 ? 0 : 1 / spheroid.number(2);
        if (Math.abs(spheroid.number(1) / Ellipsoid.WGS84.getA() - 1) > 0.01 || Math.abs(flattening) > 0.01) {
            throw notSupported(geographic); // It is not the Earth.
        }
        return new Ellipsoid("", spheroid.number(1), spheroid.number(1) * (1 - flattening), 0, "");
    }

    /** A datum that is known by name has better shifts than the one for its whole region that a file may give. */
    private static List<DatumShift> shifts(WktNode geographic) {
        WktNode datum = geographic.required("DATUM");
        Ellipsoid ellipsoid = ellipsoid(geographic);
        boolean isModern = Math.abs(ellipsoid.getA() - Ellipsoid.WGS84.getA())
                        + Math.abs(ellipsoid.getB() - Ellipsoid.WGS84.getB())
                < 1;
        Optional<List<DatumShift>> known = Datums.named(geographic.name()).or(() -> Datums.named(datum.name()));
        return known.filter(shifts -> !shifts.isEmpty())
                .or(() -> datum.child("TOWGS84")
                        .flatMap(WktDefinition::statedShift)
                        .map(List::of))
                .orElse(known.isEmpty() && isModern ? List.of(DatumShift.NONE) : List.of());
    }

    /** Empty for zeros, which writers put where they know none. */
    private static Optional<DatumShift> statedShift(WktNode given) {
        List<Double> parameters = IntStream.range(0, HELMERT_PARAMETERS)
                .mapToObj(index -> index < given.values().size() ? given.number(index) : 0)
                .toList();
        return parameters.stream().allMatch(value -> value == 0)
                ? Optional.empty()
                : Optional.of(DatumShift.stated(parameters));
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
