package dev.fenceline.formats.crs;

import dev.fenceline.formats.value.Decimals;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Keeps PROJ parameters to what Proj4J computes as PROJ itself does. */
final class ProjParameters {
    private static final Set<String> PROJECTIONS = Set.of(
            "longlat", "utm", "tmerc", "lcc", "aea", "laea", "merc", "sterea", "stere", "cass", "nzmg", "krovak",
            "omerc", "somerc");

    private static final double WGS84_SQUARED_ECCENTRICITY = 0.00669438;

    private ProjParameters() {}

    /** By name, with an empty value for a switch. Empty if the system cannot be trusted to Proj4J. */
    static Optional<Map<String, String>> mended(String text) {
        Map<String, String> parameters = new LinkedHashMap<>();
        Pattern.compile("\\+(\\w+)=?(\\S*)")
                .matcher(text)
                .results()
                .forEach(each -> parameters.put(each.group(1), each.group(2)));
        parameters.keySet().removeAll(Set.of("towgs84", "nadgrids"));
        if (parameters.containsKey("datum")) {
            parameters.keySet().removeAll(Set.of("a", "b"));
        }
        String projection = parameters.getOrDefault("proj", "");
        if (projection.equals("merc") && number(parameters, "lat_ts") != 0) {
            // Proj4J ignores the latitude of true scale, so it is given as the scale at the equator.
            double latitude = Math.toRadians(number(parameters, "lat_ts"));
            double squaredEccentricity = parameters.containsKey("b")
                    ? 1 - Math.pow(number(parameters, "b") / number(parameters, "a"), 2)
                    : WGS84_SQUARED_ECCENTRICITY;
            parameters.put(
                    "k_0",
                    Double.toString(
                            Math.cos(latitude) / Math.sqrt(1 - squaredEccentricity * Math.pow(Math.sin(latitude), 2))));
        }
        if (projection.equals("stere")) {
            // At a pole, Proj4J would take the scale to be true at the equator.
            parameters.putIfAbsent("lat_ts", "90");
        }
        if (projection.equals("omerc")) {
            parameters.putIfAbsent("gamma", parameters.getOrDefault("alpha", "0"));
        }
        return PROJECTIONS.contains(projection) && !isMiscomputed(projection, parameters)
                ? Optional.of(parameters)
                : Optional.empty();
    }

    private static boolean isMiscomputed(String projection, Map<String, String> parameters) {
        return !parameters.getOrDefault("units", "m").matches("m|ft|us-ft")
                || (projection.equals("merc") && number(parameters, "lat_0") != 0)
                || (projection.equals("krovak") && !isUsualKrovak(parameters))
                || (projection.equals("omerc")
                        && !parameters.containsKey("no_uoff")
                        && number(parameters, "gamma") != number(parameters, "alpha"));
    }

    /** Proj4J has the other constants built in, and with other values for these its inverse may never end. */
    private static boolean isUsualKrovak(Map<String, String> parameters) {
        return !parameters.containsKey("pm")
                && Math.abs(number(parameters, "lat_0") - 49.5) < 1e-6
                && Math.abs(number(parameters, parameters.containsKey("k") ? "k" : "k_0") - 0.9999) < 1e-6;
    }

    private static double number(Map<String, String> parameters, String name) {
        return Decimals.parse(parameters.getOrDefault(name, "0"));
    }

    static String text(Map<String, String> parameters) {
        return parameters.entrySet().stream()
                .map(each -> "+" + each.getKey() + (each.getValue().isEmpty() ? "" : "=" + each.getValue()))
                .collect(Collectors.joining(" "));
    }
}
