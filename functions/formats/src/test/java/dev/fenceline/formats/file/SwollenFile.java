package dev.fenceline.formats.file;

import static dev.fenceline.formats.file.FileProblem.CELL_UNREADABLE;
import static dev.fenceline.formats.file.FileProblem.FILE_DAMAGED;
import static dev.fenceline.formats.file.FileProblem.FILE_TOO_LARGE;
import static dev.fenceline.formats.file.FileProblem.LAYER_NEEDED;
import static dev.fenceline.formats.file.FileProblem.NO_FENCES;
import static dev.fenceline.formats.file.FileProblem.NO_USABLE_PING;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.formats.fence.FenceRefusal;
import dev.fenceline.formats.fencefile.FenceOptions;
import dev.fenceline.formats.fencefile.FenceScan;
import dev.fenceline.formats.gis.GeoPackageShape;
import dev.fenceline.formats.testing.Inputs;
import dev.fenceline.formats.value.Problem;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Files that pack small, and would take far more memory than they have bytes. They are made as they are read. */
@SuppressWarnings("ImmutableEnumChecker") // The lambdas hold no state.
enum SwollenFile {
    XML_COMMENT(FILE_TOO_LARGE, () -> fences(text("<kml><!--", 200, i -> mega("a"), "--></kml>"))),
    XML_ATTRIBUTE(FILE_TOO_LARGE, () -> fences(text("<kml a='", 200, i -> mega("a"), "'/>"))),
    XML_INSTRUCTION(FILE_TOO_LARGE, () -> fences(text("<kml><?a ", 200, i -> mega("a"), "?></kml>"))),
    XML_CDATA(NO_FENCES, () -> fences(text("<kml><a><![CDATA[", 200, i -> mega("a"), "]]></a></kml>"))),
    XML_CDATA_IN_PLACEMARK(FILE_TOO_LARGE, () -> fences(text("<kml><Placemark><![CDATA[", 200, i -> mega("a"), ""))),
    XML_ATTRIBUTES_OF_PARENTS(
            FILE_TOO_LARGE, () -> fences(text("<kml>", 99, i -> "<a b='車" + mega("a") + "'><c/>", ""))),
    XML_NAMES(FILE_TOO_LARGE, () -> fences(text("<kml>", 9_000_000, i -> "<a" + i + "/>", "</kml>"))),
    KML_NAMES_OF_PINS(
            FILE_TOO_LARGE,
            () -> fences(text("<kml>", 200, i -> "<Placemark><name>" + mega("a") + "</name></Placemark>", "</kml>"))),
    SHEET_NESTED(FILE_DAMAGED, () -> fences(workbook(text("<worksheet>", 30, i -> mega("<a>"), ""), text("<sst/>")))),
    SHEET_CELL(
            FILE_TOO_LARGE,
            () -> fences(workbook(text("<worksheet><row><c><v>", 200, i -> mega("1"), ""), text("<sst/>")))),
    SHEET_SHARING_ONE_TEXT(
            FILE_TOO_LARGE,
            () -> fences(workbook(
                    text("<worksheet><row>", 1_000, i -> "<c t='s'><v>0</v></c>", "</row></worksheet>"),
                    text("<sst><si><t>" + mega("a") + "</t></si></sst>")))),
    SHARED_TEXTS(
            FILE_TOO_LARGE,
            () -> fences(workbook(text("<worksheet/>"), text("<sst>", 40, i -> mega("<si/>"), "</sst>")))),
    CSV_ROW(FILE_DAMAGED, () -> fences(text("WKT,a,b\n", 200, i -> mega("a") + ",", ""))),
    CSV_LIST(
            FenceRefusal.FENCE_PROPERTIES_TOO_LARGE,
            () -> fences(text("lat,lng,radius,assets\n1,2,3,\"[", 5, i -> mega("[],"), "1]\""))),
    CSV_LIGATURES(CELL_UNREADABLE, () -> fences(text("lat,lng,radius\n1,2,", 15, i -> mega("\ufdfa"), ""))),
    CSV_HEADER_IN_EVERY_ROW(
            FILE_TOO_LARGE,
            () -> fences(text("lat,lng,radius," + "a".repeat(15_000) + "\n", 200_000, i -> "1,2,3,4\n", ""))),
    JSON_TEXTS(FILE_TOO_LARGE, () -> fences(text("{\"a\":[", 200, i -> '"' + mega("a") + "\",", "1]}"))),
    JSON_BESIDE_LISTS(
            FILE_TOO_LARGE,
            () -> fences(text(
                    "{",
                    200,
                    i -> "\"a" + i + "\":\"" + mega("a") + "\",\"features\":[{\"geometry\":null}],",
                    "\"z\":1}"))),
    JSON_NAMES(
            NO_FENCES,
            () -> fences(text(
                    "[",
                    5_000,
                    i -> "{\"geometry\":null,\"" + "a".repeat(40_000) + i + "\":1},",
                    "{\"geometry\":null}]"))),
    JSON_LINE(FILE_TOO_LARGE, () -> Inputs.pings(text("{\"a\":\"", 200, i -> mega("a"), "\"}"))),
    JSON_LINE_OF_LISTS(FILE_TOO_LARGE, () -> Inputs.pings(text("{\"a\":[", 5, i -> mega("{},"), "1]}"))),
    JSON_LONG_PATHS(
            NO_USABLE_PING,
            () -> Inputs.pings(
                    text("{\"" + "a".repeat(40_000) + "\":{", 10_000, i -> "\"" + i + "\":1,", "\"z\":1}}"))),
    NMEA_LINE(FILE_TOO_LARGE, () -> Inputs.pings(text("$GPGGA,", 200, i -> mega("a"), ""))),
    PROJECTED_EDGES(
            FILE_TOO_LARGE,
            () -> fences(text(
                    "{\"type\":\"Polygon\",\"crs\":\"EPSG:3857\",\"coordinates\":[",
                    20_000,
                    i -> "[[0,0],[7e6,9e6],[-7e6,8e6],[0,0]],",
                    "[]]}"))),
    GEOPACKAGE_COUNTS(FILE_TOO_LARGE, () -> {
        ByteBuffer blob =
                ByteBuffer.allocate(15_000_000).put((byte) 'G').put((byte) 'P').position(8);
        for (int depth = 0; depth < 1_000; depth++) {
            blob.put((byte) 0).putInt(7).putInt(1_000_000);
        }
        GeoPackageShape.read(blob.array(), 1);
    }),
    ARCHIVE_OF_WIDE_TABLES(LAYER_NEEDED, () -> {
        Map<String, Source> members = new HashMap<>();
        for (int i = 0; i < 200; i++) {
            members.put(i + ".csv", text("A,".repeat(16_000)));
        }
        fences(zip(members));
    });

    @FunctionalInterface
    private interface Reading {
        void run() throws IOException;
    }

    final Problem.Cause refusal;
    private final Reading reading;

    SwollenFile(Problem.Cause refusal, Reading reading) {
        this.refusal = refusal;
        this.reading = reading;
    }

    /** Prints how each ended. */
    public static void main(String[] args) throws IOException {
        for (SwollenFile file : values()) {
            try {
                file.reading.run();
                System.out.println(file + " was read");
            } catch (Problem problem) {
                System.out.println(file + " " + problem.code());
            } catch (OutOfMemoryError e) {
                System.out.println(file + " ran out of memory");
            }
        }
    }

    /** As an import does, it lets go of each fence. */
    private static void fences(Source source) {
        FenceScan.of(source, FenceOptions.NONE, fence -> {});
    }

    private static String mega(String unit) {
        return unit.repeat(1_000_000);
    }

    private static Source text(String whole) {
        return text(whole, 0, i -> "", "");
    }

    private static Source text(String start, int count, IntFunction<String> piece, String end) {
        return new Source() {
            @Override
            public String name() {
                return "file";
            }

            @Override
            public OptionalLong sizeBytes() {
                return OptionalLong.empty();
            }

            @Override
            @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing else.
            public InputStream open() {
                return new SequenceInputStream(new Enumeration<InputStream>() {
                    private int next = -1;

                    @Override
                    public boolean hasMoreElements() {
                        return next <= count;
                    }

                    @Override
                    public InputStream nextElement() {
                        String text = next < 0 ? start : next < count ? piece.apply(next) : end;
                        next++;
                        return new ByteArrayInputStream(text.getBytes(UTF_8));
                    }
                });
            }
        };
    }

    /** Its parts lie where no spreadsheet program would put them. */
    private static Source workbook(Source sheet, Source texts) throws IOException {
        return zip(Map.of(
                "xl/workbook.xml",
                text("<workbook><sheet name='s' r:id='a'/></workbook>"),
                "xl/_rels/workbook.xml.rels",
                text("<Relationships><Relationship Id='a' Type='/worksheet' Target='/a/a'/>"
                        + "<Relationship Id='b' Type='/sharedStrings' Target='b/b'/></Relationships>"),
                "a/a",
                sheet,
                "xl/b/b",
                texts));
    }

    private static Source zip(Map<String, Source> members) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes)) {
            zip.setLevel(1);
            for (var member : members.entrySet()) {
                zip.putNextEntry(new ZipEntry(member.getKey()));
                member.getValue().open().transferTo(zip);
            }
        }
        return Source.of("file", bytes.toByteArray());
    }
}
