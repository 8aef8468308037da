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
        if ("NAD27".equals(parameters.get("datum"))) {
            // Without its grids, Proj4J would not shift it at all. This is the mean for the contiguous United States.
            parameters.keySet().removeAll(Set.of("datum", "a", "b"));
            parameters.putAll(Map.of("ellps", "clrk66", "towgs84", "-8,160,176"));
        }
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
        if (projection.equals("omerc")) {
            parameters.putIfAbsent("gamma", parameters.getOrDefault("alpha", "0"));
        }
        return PROJECTIONS.contains(projection) && !isMiscomputed(projection, parameters)
                ? Optional.of(parameters)
                : Optional.empty();
    }

    private static boolean isMiscomputed(String projection, Map<String, String> parameters) {
        return !parameters.getOrDefault("units", "m").matches("m|ft|us-ft")
                || (projection.equals("krovak") && parameters.containsKey("pm"))
                || (projection.equals("omerc")
                        && !parameters.containsKey("no_uoff")
                        && number(parameters, "gamma") != number(parameters, "alpha"));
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
