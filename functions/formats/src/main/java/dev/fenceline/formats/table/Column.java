package dev.fenceline.formats.table;

import dev.fenceline.formats.cell.LengthUnit;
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
            "(asset|device|vehicle|tracker|unit|truck|bus|vessel|ship)(id|identifier|no|number|nr)?|mmsi|imei|vin|uniqueid"
                    + "|(entity)?vehiclevehicleid",
            "(asset|device|vehicle|tracker|unit|truck|vessel|ship|track)name|(user|driver|track|taxi|car)(id)?"
                    + "|(licen[cs]e|number)?plate|registration|callsign|icao24",
            "individuallocalidentifier|(entity)?(vehicle)?vehiclelabel",
            "id|name"),
    LATITUDE("latitude", degrees("lat|latitude"), "y", "northing"),
    LONGITUDE("longitude", degrees("lng|lon|long|longitude"), "x", "easting"),
    NORTH_SOUTH("latitude's hemisphere", "ns(indicator)?|" + side("lat|latitude")),
    EAST_WEST("longitude's hemisphere", "ew(indicator)?|" + side("lng|lon|long|longitude")),
    TIME(
            "time",
            "(gps|fix|event|position|location|base|local|lcl|utc|unix|epoch|iso)?(ts|tst|tstamp|time|timestamp|datetime)"
                    + "(utc|gmt|local|iso|s|ms|sec|seconds|millis|milliseconds|unix|epoch)?"
                    + "|epoch(s|ms|seconds|millis)?|(recorded|occurred)at|(entity)?vehicletimestamp",
            "devicetime|createdat|when|utc|t",
            "(gps|fix|utc|local|lcl)?date(utc)?"),
    DATE("date", "(gps|fix|utc|local|lcl)?date(utc)?"),
    ZONE(
            "time zone",
            "timezone|tz|(utc|gmt|tz|timezone|zone)(offset|ofst|ofs)(h|hours|min|mins|minutes|s|sec|seconds)?"),
    BARE_OFFSET("time zone", "(time)?offset"),
    ACCURACY("accuracy", "(gps|horizontal|h|location|position|coords)?(accuracy|acc)(" + LengthUnit.ANY + ")?"),
    ACCURACY_UNIT("accuracy's unit", "(accuracy|acc)units?"),
    SPEED(
            "speed",
            "(gps|ground|gnd|position|location|coords|vehicle|(entity)?vehicleposition)?(speed|spd|velocity|vel|sog|speedoverground)(in)?"
                    + "(kph|kmh|kmph|kmhr|mph|kn|kt|kts|knots|ms|mps)?"),
    SPEED_UNIT("speed's unit", "speedunits?"),
    VALID("validity", "(is|gps|fix|position)?valid(ity|fix)?|gpsfix|(gps)?fix(type|mode|status|quality)|visible"),
    STATUS("status", "(gps)?status|fix"),
    EVENT_DATA("event data", "eventdata"),
    STRAY("stray mark", "stray"),
    UNTIMED("untimed mark", "untimed"),
    HEARD_UNTIL("last heartbeat", "hearduntil"),

    FENCE_ID("id", "id", "(fence|geofence|zone|site)id"),
    FENCE_NAME("name", "name", "(fence|geofence|zone|site)name"),
    RADIUS("radius", "radius(in)?(" + LengthUnit.ANY + ")?"),
    RADIUS_UNIT("radius's unit", "radius(units?|uom)"),
    BARE_UNIT("radius's unit", "units?|uom"),
    WKT("WKT", "wkt|(geometry|geom)wkt|wkt(geometry|geom)", "geometry|(the)?geom|polygon"),
    AREA("Traccar area", "(traccar)?area");

    private final String label;

    @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
    private final List<Pattern> names;

    Column(String label, String... names) {
        this.label = label;
        this.names = Stream.of(names).map(Pattern::compile).toList();
    }

    /** Whether a column of this name would be this one, whatever others there are. */
    public boolean isBestName(String name) {
        return names.get(0).matcher(Header.key(name)).matches();
    }

    public String label() {
        return label;
    }

    public List<Pattern> names() {
        return names;
    }

    private static String degrees(String axis) {
        return "(gps|pos|position|location|coords|center|centre|vehicle|device|(entity)?vehicleposition)?(" + axis
                + ")(deg|degrees|dd|decimal|wgs84|e6|e7)?";
    }

    private static String side(String axis) {
        return "(gps)?(" + axis + ")(ns|ew|ref|dir|direction|hem|hemisphere)";
    }
}
