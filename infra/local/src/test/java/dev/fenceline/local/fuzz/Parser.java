package dev.fenceline.local.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.engine.FenceRules;
import dev.fenceline.formats.crs.CoordinateSystem;
import dev.fenceline.formats.fencefile.FenceFile;
import dev.fenceline.formats.fencefile.FenceOptions;
import dev.fenceline.formats.file.Source;
import dev.fenceline.formats.gis.GeoPackageShape;
import dev.fenceline.formats.pingfile.PingFile;
import dev.fenceline.formats.pingfile.PingOptions;
import dev.fenceline.formats.value.Problem;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** The parsers of files that are fuzzed, each with sound inputs to start from. */
@SuppressWarnings("ImmutableEnumChecker") // Nothing changes the seeds.
public enum Parser {
    SHAPEFILE(bytes -> fences(new Parts("shp", Map.of("shp", bytes, "dbf", dbf()))), List.of(shp(5), shp(3), shp(15))),
    DBASE(bytes -> fences(new Parts("shp", Map.of("shp", shp(5), "dbf", bytes))), List.of(dbf())),
    PRJ(
            Parser::project,
            texts(
                    prj("Transverse_Mercator", "Central_Meridian", "Scale_Factor", "False_Easting"),
                    prj("Lambert_Conformal_Conic", "Standard_Parallel_1", "Latitude_Of_Origin"),
                    prj("Hotine_Oblique_Mercator", "Azimuth", "Latitude_Of_Center", "Longitude_Of_Center"),
                    prj("Stereographic", "Latitude_Of_Origin"),
                    "COMPD_CS[\"c\",GEOGCS[\"g\",AXIS[\"x\",EAST],AUTHORITY[\"EPSG\",\"4230\"]]]")),
    GEOPACKAGE_GEOMETRY(
            bytes -> GeoPackageShape.read(bytes, 1),
            Stream.of(
                            "01" + "01000000" + "000000000000f03f".repeat(2),
                            "01" + "ea030000" + "02000000" + "0000000000000040".repeat(6),
                            "00" + "00000006" + "00000001" + "00" + "00000003" + "00000001" + "00000004"
                                    + "4000000000000000".repeat(8))
                    .map(wkb -> HexFormat.of().parseHex("4750000100000000" + wkb))
                    .toList()),
    NMEA(bytes -> pings(Source.of("log.nmea", bytes)), texts("""
            $GPGGA,235959,4736.0,N,12221.0,W,1,08
            $GPRMC,000001.5,A,4736.0,N,12221.0,W,1.5,0,210524,,
            $GPZDA,000002,21,05,2024
            $GPGLL,4736.0,N,12221.0,W,000002,A*11""")),
    TIME_CELLS(
            bytes -> pings(Source.of(
                    "log.tsv",
                    ("asset\tlat\tlon\ttime\tutc_offset\tdate\na\t1\t2\t" + new String(bytes, UTF_8)).getBytes(UTF_8))),
            texts(
                    "2024-05-20T17:30:00.123+02:00",
                    "5/20/24 5:30 PM\t5.5",
                    "20-May-2024 17.30.00 Europe/Oslo",
                    "Mon May 20 17:30:00 UTC 2024",
                    "173000\t-05:00\t20.05.2024",
                    "20240520173000",
                    "1,716,226,200")),
    SHEET(bytes -> fences(Source.of("book.xlsx", workbook(bytes))), texts("""
            <row r="1"><c t="s"><v>0</v></c><c r="C1" t="inlineStr"><is><r><t>name</t></r></is></c></row>\
            <row><c t="str"><v>POLYGON((1 1,2 1,2 2))</v></c><c t="b"><v>1</v></c><c s="1"><v>45432.5</v></c></row>"""));

    final Consumer<byte[]> reading;
    final List<byte[]> seeds;

    Parser(Consumer<byte[]> reading, List<byte[]> seeds) {
        this.reading = reading;
        this.seeds = seeds;
    }

    /** Jazzer calls this. The first byte chooses the parser. */
    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length > 0) {
            values()[Byte.toUnsignedInt(input[0]) % values().length].readOrRefuse(
                    Arrays.copyOfRange(input, 1, input.length));
        }
    }

    void readOrRefuse(byte[] input) {
        try {
            reading.accept(input);
        } catch (Problem refusal) {
            if (refusal.detail().length() > 3_000) {
                throw new AssertionError("The refusal is too long to be read", refusal);
            }
        }
    }

    private record Parts(String extension, Map<String, byte[]> all) implements Source {
        @Override
        public String name() {
            return "layer." + extension;
        }

        @Override
        public InputStream open() {
            return new ByteArrayInputStream(all.get(extension));
        }

        @Override
        public OptionalLong sizeBytes() {
            return OptionalLong.of(all.get(extension).length);
        }

        @Override
        public Optional<Source> beside(String other) {
            return all.containsKey(other) ? Optional.of(new Parts(other, all)) : Optional.empty();
        }
    }

    private static void fences(Source source) {
        FenceFile.read(source, FenceOptions.NONE, FenceRules.DEFAULTS);
    }

    private static void pings(Source source) {
        PingFile.read(source, new PingOptions(null, null, null, Map.of(), null, List.of(), false));
    }

    private static void project(byte[] text) {
        var system = CoordinateSystem.described(new String(text, UTF_8));
        var place = system.toLonLat(10, 50);
        if (!(Math.abs(place.lon()) <= 180 && Math.abs(place.lat()) <= 90)) {
            throw new AssertionError("Not on the map: " + place);
        }
        try {
            system.toLonLat(1e30, -1e300);
        } catch (Problem expected) {
            // The fuzzer's time limit checks that it ends.
        }
    }

    private static List<byte[]> texts(String... texts) {
        return Stream.of(texts).map(text -> text.getBytes(UTF_8)).toList();
    }

    private static String prj(String projection, String... parameters) {
        return "PROJCS[\"p\",GEOGCS[\"g\",DATUM[\"d\",SPHEROID[\"s\",6377397.155,299.15],TOWGS84[1,2,3,0,0,1,1]],"
                + "PRIMEM[\"m\",2.3],UNIT[\"Degree\",0.0174532925199433]],PROJECTION[\"" + projection + "\"],"
                + String.join(
                        "",
                        Stream.of(parameters)
                                .map("PARAMETER[\"%s\",9],"::formatted)
                                .toList())
                + "UNIT[\"Meter\",1]]";
    }

    /** One shape: a ring with a hole, or one line. */
    private static byte[] shp(int type) {
        double[] points = {1, 1, 1, 9, 9, 1, 1, 1, 2, 2, 3, 2, 2, 3, 2, 2};
        int parts = type == 3 ? 1 : 2;
        int recordBytes = 44 + 4 * parts + 8 * points.length;
        var file = ByteBuffer.allocate(108 + recordBytes);
        file.putInt(0, 9994).putInt(24, file.limit() / 2).putInt(100, 1).putInt(104, recordBytes / 2);
        file.order(ByteOrder.LITTLE_ENDIAN).putInt(32, type).putInt(108, type);
        file.putInt(144, parts).putInt(148, points.length / 2).putInt(156, 4).position(152 + 4 * parts);
        file.asDoubleBuffer().put(points);
        return file.array();
    }

    /** One row, with a field of each type. */
    private static byte[] dbf() {
        List<String> fields = List.of("Cname", "Nradius_met", "Lactive", "Dopened");
        var file = ByteBuffer.allocate(33 + 32 * fields.size() + 33).order(ByteOrder.LITTLE_ENDIAN);
        file.put(0, (byte) 3)
                .putInt(4, 1)
                .putShort(8, (short) (file.limit() - 33))
                .putShort(10, (short) 33);
        for (int i = 0; i < fields.size(); i++) {
            byte[] field = fields.get(i).getBytes(ISO_8859_1);
            file.put(32 + 32 * i, field, 1, field.length - 1)
                    .put(43 + 32 * i, field[0])
                    .put(48 + 32 * i, (byte) 8);
        }
        return file.put(file.limit() - 34, "\r Quay        90.5T       20240520".getBytes(ISO_8859_1))
                .array();
    }

    private static byte[] workbook(byte[] rows) {
        Map<String, String> parts = Map.of(
                "workbook.xml", "<workbook><sheet name='s' r:id='a'/></workbook>",
                "_rels/workbook.xml.rels", """
                        <Relationships><Relationship Id='a' Type='/worksheet' Target='a'/>
                        <Relationship Id='b' Type='/sharedStrings' Target='b'/>
                        <Relationship Id='c' Type='/styles' Target='c'/></Relationships>""",
                "a", "<worksheet>" + new String(rows, UTF_8) + "</worksheet>",
                "b", "<sst><si><t>WKT</t></si></sst>",
                "c", "<styleSheet><cellXfs><xf/><xf numFmtId='22'/></cellXfs></styleSheet>");
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes)) {
            for (var part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry("xl/" + part.getKey()));
                zip.write(part.getValue().getBytes(UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
