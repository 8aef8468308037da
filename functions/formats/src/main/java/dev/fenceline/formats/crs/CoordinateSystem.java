package dev.fenceline.formats.crs;

import dev.fenceline.engine.LonLat;
import dev.fenceline.formats.file.FileNote;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Warning;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.locationtech.proj4j.CRSFactory;
import org.locationtech.proj4j.CoordinateTransform;
import org.locationtech.proj4j.CoordinateTransformFactory;
import org.locationtech.proj4j.ProjCoordinate;

/** The system that a file states, with the way from it to WGS84. X is east and Y is north. Not thread-safe. */
public final class CoordinateSystem {
    private static final Pattern WGS84_NAME = Pattern.compile("(?i).*(CRS:?8[34]h?|WGS ?84|(?<!\\d)(4326|4979))");
    private static final Pattern CODE = Pattern.compile("(?i)(?:.*(?:EPSG|ESRI).*\\D|EPSG|)(\\d{4,6})");
    private static final Set<String> WEB_MERCATOR_ALIASES = Set.of("900913", "102100", "102113", "3785");

    /** Datums whose shift in the registry has since been corrected, by 78 m to 5 km. */
    private static final Pattern MISLISTED = Pattern.compile("Israeli.Grid.05|IG05|Fatu.Iva|Pampa.del.Castillo");

    private final String name;
    private final DatumShift shift;
    private final @Nullable Transforms transforms;

    private record Transforms(CoordinateTransform toWgs84, CoordinateTransform back, boolean isProjected) {}

    private CoordinateSystem(String name, DatumShift shift, @Nullable Transforms transforms) {
        this.name = name;
        this.shift = shift;
        this.transforms = transforms;
    }

    /** From a name such as EPSG:27700 or urn:ogc:def:crs:EPSG::27700. */
    public static CoordinateSystem named(String name) {
        if (WGS84_NAME.matcher(name).matches()) {
            return new CoordinateSystem(name, DatumShift.NONE, null);
        }
        Registry.Entry entry = entry(name).orElseThrow(() -> notSupported(name));
        return of(entry.name(), entry.parameters());
    }

    public static boolean isListed(String name) {
        return WGS84_NAME.matcher(name).matches() || entry(name).isPresent();
    }

    /** From well-known text, as in a .prj file. */
    public static CoordinateSystem described(String text) {
        WktNode system = WktNode.parse(text);
        return of(system.name(), WktParameters.of(system));
    }

    /** Whether its coordinates can be used as they are. */
    public boolean isLonLat() {
        return transforms == null;
    }

    /** Whether its straight lines are curves in longitude and latitude. */
    public boolean isProjected() {
        return transforms != null && transforms.isProjected;
    }

    /** Says how exact the result is. */
    public Warning note() {
        return FileNote.REPROJECTED.saying(
                "Converted from '" + Problem.excerpt(name) + "' to WGS84. " + shift.exactness());
    }

    /** @throws Problem if the position cannot be one of this system */
    public LonLat toLonLat(double x, double y) {
        if (transforms == null) {
            return new LonLat(x, y);
        }
        try {
            ProjCoordinate result = transforms.toWgs84.transform(new ProjCoordinate(x, y), new ProjCoordinate());
            // Far outside its area a projection gives some other place, from which the way back does not lead here.
            ProjCoordinate back =
                    transforms.back.transform(new ProjCoordinate(result.x, result.y), new ProjCoordinate());
            if (Math.hypot(back.x - x, back.y - y) < (transforms.isProjected ? 3 : 3e-5) && Math.abs(result.y) <= 90) {
                return new LonLat(Math.IEEEremainder(result.x, 360), result.y);
            }
        } catch (RuntimeException e) {
            throw misfit(x, y);
        }
        throw misfit(x, y);
    }

    public Problem misfit(double x, double y) {
        return FileProblem.CRS_MISFIT.refusal(
                "crs",
                "The position " + x + ", " + y + " does not fit the projected or geographic system that is stated, '"
                        + Problem.excerpt(name) + "'. Correct the layer's system, and export it again.");
    }

    static Problem notSupported(String name) {
        return unusable("The coordinate system '" + Problem.excerpt(name) + "' is not one that can be converted here.");
    }

    static Problem unusable(String cause) {
        return FileProblem.CRS_UNKNOWN.refusal(
                "crs",
                cause + " Export the layer as EPSG:4326, from QGIS or with: ogr2ogr -t_srs EPSG:4326 out.gpkg FILE");
    }

    private static Optional<Registry.Entry> entry(String name) {
        Matcher code = CODE.matcher(name.strip());
        return code.matches()
                ? Registry.byCode(WEB_MERCATOR_ALIASES.contains(code.group(1)) ? "3857" : code.group(1))
                : Optional.empty();
    }

    private static CoordinateSystem of(String name, String given) {
        Map<String, String> parameters = ProjParameters.mended(given).orElseThrow(() -> notSupported(name));
        DatumShift shift = DatumShift.of(parameters)
                .filter(found -> !MISLISTED.matcher(name).find())
                .orElseThrow(
                        () -> unusable("The datum of '" + Problem.excerpt(name) + "' has no known shift to WGS84."));
        boolean isProjected = !"longlat".equals(parameters.get("proj"));
        if (!isProjected && shift == DatumShift.NONE && !parameters.containsKey("pm")) {
            return new CoordinateSystem(name, shift, null);
        }
        try {
            var factory = new CRSFactory();
            var system = factory.createFromParameters(name, ProjParameters.text(parameters));
            var wgs84 = factory.createFromParameters("WGS84", "+proj=longlat +datum=WGS84");
            var transforms = new CoordinateTransformFactory();
            return new CoordinateSystem(
                    name,
                    shift,
                    new Transforms(
                            transforms.createTransform(system, wgs84),
                            transforms.createTransform(wgs84, system),
                            isProjected));
        } catch (RuntimeException e) {
            throw notSupported(name);
        }
    }
}
