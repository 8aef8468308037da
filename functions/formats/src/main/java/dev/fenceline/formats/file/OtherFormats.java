package dev.fenceline.formats.file;

import dev.fenceline.formats.value.Problem;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Names the formats that users bring and that are not read, each with a way to one that is. */
public final class OtherFormats {
    private static final String BY_GDAL = "Export it from QGIS as a GeoPackage, or run: ogr2ogr out.gpkg FILE";
    private static final String BY_SPREADSHEET = "Open it in a spreadsheet program, and save it as .xlsx or CSV UTF-8.";
    private static final String UNPACK = "Unpack it, and give the file within.";
    private static final String NO_DATA = "It holds no coordinates to read. Export the data itself, as GeoJSON or CSV.";

    /** @param sign a pattern for the start of the content, the name of a member or the root element */
    private record Kind(String sign, String name, String advice) {}

    private static final List<Kind> BY_START = List.of(
            new Kind(
                    "\\xd0\\xcf\\x11\\xe0",
                    "an old Excel workbook (.xls), or one with a password",
                    "Save it as .xlsx with no password, or as CSV UTF-8."),
            new Kind("%PDF-", "a PDF", NO_DATA),
            new Kind("\\x89PNG|\\xff\\xd8\\xff|GIF8[79]a|II\\*\\x00|MM\\x00\\*", "an image", NO_DATA),
            new Kind("7z\\xbc\\xaf", "a 7-Zip archive", UNPACK),
            new Kind("Rar!\\x1a", "a RAR archive", UNPACK),
            new Kind("BZh\\d1AY", "compressed with bzip2", UNPACK),
            new Kind("\\xfd7zXZ", "compressed with xz", UNPACK),
            new Kind("\\x28\\xb5\\x2f\\xfd", "compressed with Zstandard", UNPACK),
            new Kind("\\x1f\\x8b", "compressed twice", UNPACK),
            new Kind(".{257}ustar[\\x00 ]", "a tar archive", UNPACK),
            new Kind("PAR1", "Parquet", "Convert it, as with: duckdb -c \"COPY (FROM 'FILE') TO 'out.csv'\""),
            new Kind("fgb\\x03", "FlatGeobuf", BY_GDAL),
            new Kind(
                    "AC10\\d\\d\\x00",
                    "an AutoCAD drawing (DWG)",
                    "Save it as DXF, and open that in QGIS to export it."),
            new Kind("(999\\s[^\\n]*\\s+)?0\\s+SECTION\\s", "a CAD drawing (DXF)", BY_GDAL),
            new Kind("(?i)!table\\s|version \\d+\\s+charset", "a MapInfo table", BY_GDAL),
            new Kind(
                    "[^\\n]{0,60}!AIVD[MO],",
                    "raw AIS",
                    "Decode it to CSV or JSON Lines first, as with: gpsdecode < FILE"),
            new Kind(".{4,8}OSMHeader", "OpenStreetMap data (PBF)", BY_GDAL),
            new Kind(".{6,8}\\.FIT", "a Garmin FIT file", byBabel("garmin_fit")),
            new Kind(
                    "Geolife trajectory",
                    "a GeoLife track (.plt)",
                    "Replace its first six lines with lat,lon,zero,altitude,days,date,time and give it as CSV, with --asset."),
            new Kind("A\\w{3}[^\\n]*\\s+HFDTE", "a flight log (IGC)", byBabel("igc")));

    private static final List<Kind> BY_MEMBER = List.of(
            new Kind("content\\.xml", "an OpenDocument file", BY_SPREADSHEET),
            new Kind("xl/workbook\\.bin", "a binary Excel workbook (.xlsb)", BY_SPREADSHEET),
            new Kind(".*\\.iwa", "an Apple Numbers file", "Export it from Numbers as Excel or CSV."),
            new Kind("(word|ppt)/.*", "a Word or PowerPoint document", NO_DATA),
            new Kind(".*\\.gdbtable", "an Esri file geodatabase", BY_GDAL),
            new Kind(".*\\.qgs", "a QGIS project", "Open it, and export the layer as a GeoPackage."));

    private static final List<Kind> BY_ROOT = List.of(
            new Kind("TrainingCenterDatabase", "a Garmin TCX file", byBabel("gtrnctr")),
            new Kind("FeatureCollection", "GML", BY_GDAL),
            new Kind("osm", "OpenStreetMap data", BY_GDAL),
            new Kind("Workbook", "an Excel 2003 XML workbook", BY_SPREADSHEET),
            new Kind("qgis", "a QGIS project", "Open it, and export the layer as a GeoPackage."),
            new Kind("svg", "a drawing (SVG)", NO_DATA),
            new Kind("(?i)html|table", "a web page", "Download the data itself. If it is a report: " + BY_SPREADSHEET));

    private OtherFormats() {}

    public static void refuseByRoot(String rootElement) {
        refuse(BY_ROOT, rootElement::matches);
    }

    public static Problem convertible(String name) {
        return refusal(name, BY_GDAL);
    }

    static void refuseByMembers(List<String> names) {
        refuse(BY_MEMBER, sign -> names.stream().anyMatch(Pattern.compile(sign).asMatchPredicate()));
    }

    static void refuseByContent(String head, String extension) {
        refuse(
                BY_START,
                sign -> Pattern.compile(sign, Pattern.DOTALL).matcher(head).lookingAt());
        if (head.regionMatches(true, 0, "<!doctype html", 0, 14)) {
            refuseByRoot("html");
        }
        if (extension.matches("shx|dbf|prj|cpg")) {
            throw refusal("one part of a Shapefile", "Give its .shp, or a ZIP of all its parts.");
        }
        if (extension.matches("shp|gpkg|xlsx|kmz|zip")) {
            throw FileProblem.FILE_DAMAGED.refusal(
                    "The file is empty or damaged: it does not start as a ." + extension + " file does.");
        }
    }

    private static void refuse(List<Kind> kinds, Predicate<String> fits) {
        for (Kind kind : kinds) {
            if (fits.test(kind.sign)) {
                throw refusal(kind.name, kind.advice);
            }
        }
    }

    private static Problem refusal(String name, String advice) {
        return FileProblem.FILE_UNSUPPORTED.refusal("This is " + name + ", which Fenceline does not read. " + advice);
    }

    private static String byBabel(String format) {
        return "Export it as GPX, or run: gpsbabel -i " + format + " -f FILE -o gpx -F out.gpx";
    }
}
