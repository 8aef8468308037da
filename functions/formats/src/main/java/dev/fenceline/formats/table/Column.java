package dev.fenceline.formats.table;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a column can be for, and the names it goes by. Names are compared without case, spaces, punctuation or a note in
 * brackets. Each pattern is tried only if no column matches an earlier one.
 */
public enum Column {
    ASSET(
            "asset",
            "(asset|device|vehicle|tracker|unit|truck|bus|vessel|ship)(id|identifier|no|number|nr)?|mmsi|imei|vin|uniqueid",
            "(asset|device|vehicle|tracker|unit|truck|vessel|ship|track)name|(user|driver|track|taxi|car)(id)?"
                    + "|(licen[cs]e|number)?plate|registration|callsign|icao24",
            "id|name"),
    LATITUDE("latitude", degrees("lat|latitude"), "y"),
    LONGITUDE("longitude", degrees("lng|lon|long|longitude"), "x"),
    NORTH_SOUTH("latitude's hemisphere", "ns(indicator)?|" + side("lat|latitude")),
    EAST_WEST("longitude's hemisphere", "ew(indicator)?|" + side("lng|lon|long|longitude")),
    TIME(
            "time",
            "(gps|fix|event|position|location|base|local|utc|unix|epoch|iso)?(ts|tst|tstamp|time|timestamp|datetime)"
                    + "(utc|gmt|local|iso|s|ms|sec|seconds|millis|milliseconds|unix|epoch)?"
                    + "|epoch(s|ms|seconds|millis)?|(recorded|occurred)at",
            "devicetime|createdat|when|utc|t",
            "(gps|fix|utc|local)?date(utc)?"),
    DATE("date", "(gps|fix|utc|local)?date(utc)?"),
    ZONE("time zone", "timezone|tz|utcoffset"),
    ACCURACY(
            "accuracy",
            "(gps|horizontal|h|location|position|coords)?(accuracy|acc)(m|meters|metres|ft|feet|km|cm|mm)?"),

    SPEED("speed", "speed"),

    VALID("validity", "valid"),
    FENCE_ID("id", "id", "(fence|geofence|zone|site)id"),
    FENCE_NAME("name", "name", "(fence|geofence|zone|site)name"),
    RADIUS("radius", "radius(m|meters|metres|ft|feet|km|mi|miles)?"),
    WKT("WKT", "wkt|(geometry|geom)wkt|wkt(geometry|geom)", "geometry|(the)?geom|polygon");

    private final String label;

    @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
    private final List<Pattern> names;

    Column(String label, String... names) {
        this.label = label;
        this.names = Stream.of(names).map(Pattern::compile).toList();
    }

    public String label() {
        return label;
    }

    public List<Pattern> names() {
        return names;
    }

    private static String degrees(String axis) {
        return "(gps|pos|position|location|coords|center|centre|vehicle|device)?(" + axis
                + ")(deg|degrees|dd|decimal|wgs84)?";
    }

    private static String side(String axis) {
        return "(gps)?(" + axis + ")(ns|ew|ref|dir|direction|hem|hemisphere)";
    }
}
