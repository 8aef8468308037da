package dev.fenceline.service.api.http;

import dev.fenceline.engine.LonLat;
import dev.fenceline.formats.value.Decimals;
import dev.fenceline.formats.value.Problem;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields {@code near} and {@code within_meters}, which come together. */
public record NearQuery(LonLat point, double withinMeters) {
    private static final int MAX_WITHIN_METERS = 1_000_000;

    /** Null if the query has neither field. */
    public static @Nullable NearQuery read(Query query, Problem.Cause ifInvalid) {
        LonLat point = point(query, "near", ifInvalid);
        Double meters = query.number("within_meters");
        if (point == null && meters == null) {
            return null;
        }
        if (point == null) {
            throw new Problem(ifInvalid, "near", "within_meters needs near=lng,lat.");
        }
        if (meters == null || meters < 0 || meters > MAX_WITHIN_METERS) {
            throw new Problem(
                    ifInvalid, "within_meters", "near needs within_meters, from 0 to " + MAX_WITHIN_METERS + ".");
        }
        return new NearQuery(point, meters);
    }

    /** Any field of the form {@code lng,lat}. Takes a longitude past ±180, as a web map gives it. */
    public static @Nullable LonLat point(Query query, String name, Problem.Cause ifInvalid) {
        String text = query.get(name);
        if (text == null) {
            return null;
        }
        double[] degrees = Stream.of(text.split(",", -1))
                .map(String::strip)
                .mapToDouble(Decimals::parse)
                .toArray();
        if (degrees.length != 2 || !(Double.isFinite(degrees[0]) && Math.abs(degrees[1]) <= 90)) {
            throw new Problem(ifInvalid, name, name + " must be lng,lat in degrees, with the longitude first.");
        }
        return new LonLat(Math.IEEEremainder(degrees[0], 360), degrees[1]);
    }
}
