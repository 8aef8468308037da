package dev.fenceline.formats.crs;

import dev.fenceline.engine.LonLat;
import dev.fenceline.formats.file.FileNote;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Warning;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.locationtech.proj4j.CRSFactory;
import org.locationtech.proj4j.ProjCoordinate;
import org.locationtech.proj4j.proj.LongLatProjection;
import org.locationtech.proj4j.proj.Projection;

/** The system that a file states, with the way from it to WGS84. X is east and Y is north. Not thread-safe. */
public final class CoordinateSystem {
    private static final Pattern WGS84_NAME = Pattern.compile("(?i).*(CRS:?8[34]h?|WGS ?84|(?<!\\d)(4326|4979))");
    private static final Pattern CODE = Pattern.compile("(?i)(?:.*(?:EPSG|ESRI).*\\D|EPSG|)(\\d{4,6})");
    private static final int MAX_NAME_CHARACTERS = 200;
    private static final double MAX_ROUND_TRIP_METERS = 1;
    private static final double MAX_ROUND_TRIP_DEGREES = 1e-5;

    private final String name;

    /** None for a local grid. */
    private final List<DatumShift> shifts;

    /** Null if there is nothing to compute. */
    private final @Nullable Projection projection;

    private @Nullable DatumShift worstUsed;

    private CoordinateSystem(String name, List<DatumShift> shifts, @Nullable Projection projection) {
        this.name = name;
        this.shifts = shifts;
        this.projection = projection;
    }

    /** From a name such as EPSG:27700 or urn:ogc:def:crs:EPSG::27700. */
    public static CoordinateSystem named(String name) {
        return ifListed(name).orElseThrow(() -> notSupported(name));
    }

    /** Empty for a name that is not known. */
    public static Optional<CoordinateSystem> ifListed(String name) {
        if (name.length() > MAX_NAME_CHARACTERS) {
            return Optional.empty();
        }
        if (WGS84_NAME.matcher(name).matches()) {
            return Optional.of(new CoordinateSystem(name, List.of(DatumShift.NONE), null));
        }
        Matcher code = CODE.matcher(name.strip());
        return code.matches()
                ? Registry.byCode(Integer.parseInt(code.group(1))).map(CoordinateSystem::of)
                : Optional.empty();
    }

    /** From well-known text, as in a .prj file. */
    public static CoordinateSystem described(String text) {
        WktNode system = WktNode.parse(text);
        return system.keyword().matches("LOCAL_CS|ENGCRS") ? local(system.name()) : of(WktDefinition.of(system));
    }

    /** A grid of a site or a drawing, which does not say where on Earth it lies. */
    public static CoordinateSystem local(String name) {
        return new CoordinateSystem(name, List.of(), null);
    }

    public boolean isLocal() {
        return shifts.isEmpty();
    }

    /** Whether its coordinates can be used as they are. */
    public boolean isLonLat() {
        return projection == null && !isLocal();
    }

    /** Whether its straight lines are curves in longitude and latitude. */
    public boolean isProjected() {
        return projection != null && !(projection instanceof LongLatProjection);
    }

    /** Says how exact the positions so far are. Empty if there was none. */
    public Optional<Warning> note() {
        return Optional.ofNullable(worstUsed)
                .map(shift -> FileNote.REPROJECTED.saying(
                        "Converted from '" + Problem.excerpt(name) + "' to WGS84. " + shift.exactness()));
    }

    /** @throws Problem if the position cannot be one of this system, or cannot be placed */
    public LonLat toLonLat(double x, double y) {
        if (isLocal()) {
            throw FileProblem.CRS_UNKNOWN.refusal(
                    "crs",
                    "The layer is in a local grid, '" + Problem.excerpt(name) + "', which does not say where on Earth"
                            + " it lies. Georeference it in your GIS tool, or name its real system with --crs.");
        }
        if (projection == null) {
            worstUsed = shifts.get(0);
            return new LonLat(x, y);
        }
        LonLat onOwnDatum = unprojected(projection, x, y).orElseThrow(() -> misfit(x, y));
        DatumShift shift = shifts.stream()
                .filter(each -> each.covers(onOwnDatum))
                .findFirst()
                .orElseThrow(() -> FileProblem.CRS_MISFIT.refusal(
                        "crs",
                        "The position " + x + ", " + y + " lies outside the region where '" + Problem.excerpt(name)
                                + "' has a known shift to WGS84. Correct the layer's system, or export it as"
                                + " EPSG:4326."));
        worstUsed = worstUsed == null || shift.meters() > worstUsed.meters() ? shift : worstUsed;
        return shift.apply(onOwnDatum, projection.getEllipsoid());
    }

    private Optional<LonLat> unprojected(Projection projection, double x, double y) {
        try {
            var given = new ProjCoordinate(x, y);
            projection.getAxisOrder().toENU(given);
            ProjCoordinate radians = projection.inverseProjectRadians(given, new ProjCoordinate());
            // Far outside its area a projection gives some other place, from which the way back does not lead here.
            ProjCoordinate back = projection.projectRadians(radians, new ProjCoordinate());
            double miss = Math.hypot(back.x - given.x, back.y - given.y);
            projection.getPrimeMeridian().toGreenwich(radians);
            var place = new LonLat(Math.IEEEremainder(Math.toDegrees(radians.x), 360), Math.toDegrees(radians.y));
            boolean leadsBack = isProjected()
                    ? miss / projection.getFromMetres() < MAX_ROUND_TRIP_METERS
                    : miss < MAX_ROUND_TRIP_DEGREES;
            return leadsBack && Math.abs(place.lat()) <= 90 ? Optional.of(place) : Optional.empty();
        } catch (RuntimeException e) {
            return Optional.empty();
        }
    }

    private Problem misfit(double x, double y) {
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

    private static CoordinateSystem of(Definition definition) {
        String name = definition.name();
        Map<String, String> parameters =
                ProjParameters.mended(definition.parameters()).orElseThrow(() -> notSupported(name));
        if (definition.shifts().isEmpty()) {
            throw unusable("The datum of '" + Problem.excerpt(name) + "' has no known shift to WGS84.");
        }
        if ("longlat".equals(parameters.get("proj"))
                && !parameters.containsKey("pm")
                && definition.shifts().stream().noneMatch(DatumShift::moves)) {
            return new CoordinateSystem(name, definition.shifts(), null);
        }
        try {
            var system = new CRSFactory().createFromParameters(name, ProjParameters.text(parameters));
            return new CoordinateSystem(name, definition.shifts(), system.getProjection());
        } catch (RuntimeException e) {
            throw notSupported(name);
        }
    }
}
