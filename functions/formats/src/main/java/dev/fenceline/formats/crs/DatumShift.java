package dev.fenceline.formats.crs;

import dev.fenceline.formats.value.Decimals;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** How a system's datum is brought to WGS84. No correction grid is used. */
enum DatumShift {
    NONE("Its datum agrees with WGS84 to about 2 m, so no shift was made."),
    SEVEN_PARAMETERS("Its datum was shifted with seven parameters and no grid, which is usually good to 5 m."),
    THREE_PARAMETERS(
            "Its datum was shifted with three parameters and no grid, which is often good to 10 m, but may be 100 m off.");

    private static final double WGS84_SEMI_MAJOR_METERS = 6_378_137;

    private final String exactness;

    DatumShift(String exactness) {
        this.exactness = exactness;
    }

    /** Empty for an old datum with no known shift, whose positions could be hundreds of metres off. */
    static Optional<DatumShift> of(Map<String, String> parameters) {
        String datum = parameters.getOrDefault("datum", "");
        if (!datum.isEmpty()) {
            return Optional.of(
                    datum.matches("WGS84|NAD83")
                            ? NONE
                            : datum.matches("GGRS87|carthage") ? THREE_PARAMETERS : SEVEN_PARAMETERS);
        }
        double[] shift = Stream.of(parameters.getOrDefault("towgs84", "0").split(","))
                .mapToDouble(Decimals::parse)
                .toArray();
        if (Arrays.stream(shift).anyMatch(value -> value != 0)) {
            return Optional.of(
                    Arrays.stream(shift).skip(3).anyMatch(value -> value != 0) ? SEVEN_PARAMETERS : THREE_PARAMETERS);
        }
        boolean modern = parameters.getOrDefault("ellps", "").matches("GRS80|WGS84")
                || Decimals.parse(parameters.getOrDefault("a", "")) == WGS84_SEMI_MAJOR_METERS;
        return modern ? Optional.of(NONE) : Optional.empty();
    }

    String exactness() {
        return exactness;
    }
}
