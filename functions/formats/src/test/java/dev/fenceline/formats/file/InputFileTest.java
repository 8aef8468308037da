package dev.fenceline.formats.file;

import static dev.fenceline.formats.testing.Inputs.assertRefused;
import static dev.fenceline.formats.testing.Inputs.fences;
import static dev.fenceline.formats.testing.Inputs.file;
import static dev.fenceline.formats.testing.Inputs.gzip;
import static dev.fenceline.formats.testing.Inputs.pings;
import static dev.fenceline.formats.testing.Inputs.sample;
import static dev.fenceline.formats.testing.Inputs.unzip;
import static dev.fenceline.formats.testing.Inputs.zip;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.formats.value.Problem;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InputFileTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.xls     | \u00d0\u00cf\u0011\u00e0\u00a1 | old Excel workbook | .xlsx
            a.csv     | %PDF-1.7                   | a PDF              | Export
            a.parquet | PAR1                       | Parquet            | duckdb
            a.fgb     | fgb\3fgb                   | FlatGeobuf         | ogr2ogr
            a.fit     | 12345678.FIT               | FIT                | gpsbabel
            a.tcx     | <TrainingCenterDatabase/>  | TCX                | GPX
            a.gml     | <ogr:FeatureCollection/>   | GML                | ogr2ogr
            a.kml     | <!DOCTYPE html><html>      | web page           | Download
            a.dbf     | \3abc                      | part of a Shapefile | .shp
            a.log     | !AIVDM,1,1,,A,13aG,0*5C    | raw AIS            | gpsdecode
            a.pb      | a\0b                       | not UTF-8 text     | CSV
            """)
    void aFormatThatIsNotReadIsNamedWithAWayOut(String name, String start, String what, String advice) {
        Source source = Source.of(name, start.getBytes(ISO_8859_1));

        assertRefused(() -> fences(source), FileProblem.FILE_UNSUPPORTED, name + ": ", what, advice);
        assertRefused(() -> pings(source), FileProblem.FILE_UNSUPPORTED, what);
    }

    @ParameterizedTest
    @CsvSource({"content.xml, OpenDocument", "a.gdb/a00000001.gdbtable, file geodatabase", "photo.jpg, 'photo.jpg'"})
    void anArchiveOfSomethingElseIsNamed(String member, String what) {
        assertRefused(() -> fences(Source.of("a.zip", zip(member, ""))), FileProblem.FILE_UNSUPPORTED, what);
    }

    @Test
    void whatUnpacksPastTheLimitIsRefusedUnread() {
        byte[] megabyte = gzip(new byte[1 << 20]);
        var members = new ByteArrayOutputStream();
        IntStream.rangeClosed(0, FileLimits.UNPACKED_MEGABYTES).forEach(i -> members.writeBytes(megabyte));
        byte[] archive = zip("a.csv", "a");
        // The directory's entry states the unpacked size 24 bytes in.
        archive[new String(archive, ISO_8859_1).indexOf("PK\1\2") + 27] = 0x11;

        assertRefused(() -> pings(Source.of("a.csv.gz", members.toByteArray())), FileProblem.FILE_TOO_LARGE, "256 MB");
        assertRefused(() -> pings(Source.of("a.zip", archive)), FileProblem.FILE_TOO_LARGE, "256 MB");
    }

    @Test
    void tooManyEntriesAreRefused() {
        byte[] archive = zip(IntStream.rangeClosed(0, FileLimits.ARCHIVE_ENTRIES)
                .boxed()
                .collect(Collectors.toMap(i -> i + ".shp", i -> new byte[0])));

        assertRefused(() -> fences(Source.of("a.zip", archive)), FileProblem.FILE_TOO_LARGE, "10,000 entries");
    }

    @Test
    void oneHugeRecordIsRefusedBeforeItFillsTheMemory() {
        assertRefused(
                () -> fences(file("a.json", "{\"coordinates\":[" + "[1,2],".repeat(300_000))),
                FileProblem.FILE_TOO_LARGE,
                "100,000 vertices");
        assertRefused(
                () -> fences(file("a.csv", "wkt\n\"POLYGON((" + "1 2,".repeat(300_000) + "\"")),
                FileProblem.FILE_TOO_LARGE,
                "100,000 vertices");
        assertRefused(
                () -> fences(file(
                        "a.kml",
                        "<kml><Placemark><coordinates>" + "1,2 ".repeat(300_000) + "</coordinates></Placemark>")),
                FileProblem.FILE_TOO_LARGE,
                "100,000 vertices");
        assertRefused(
                () -> fences(file("a.kml", "<kml><Placemark>" + "<a/>".repeat(300_000))),
                FileProblem.FILE_TOO_LARGE,
                "16 MB");
    }

    @Test
    void aMemberThatDoesNotMatchItsChecksumIsRefused() {
        byte[] archive = zip("a.csv", "name,lat,lng,radius\na,1,2,50");
        archive[new String(archive, ISO_8859_1).indexOf("PK\1\2") + 16]++;

        assertRefused(() -> fences(Source.of("a.zip", archive)), FileProblem.FILE_DAMAGED, "damaged");
    }

    enum Binary {
        SHAPEFILE("sites.zip"),
        WORKBOOK("book.xlsx"),
        GEOPACKAGE("sites.gpkg.gz");

        private final String name;

        Binary(String name) {
            this.name = name;
        }
    }

    @Property(tries = 900, seed = "62", shrinking = ShrinkingMode.OFF)
    void aDamagedBinaryFileGivesAResultOrARefusal(@ForAll Binary format, @ForAll long seed) {
        var random = new Random(seed);
        byte[] bytes = sample(format.name);
        if (format == Binary.GEOPACKAGE || random.nextInt(5) == 0) {
            bytes = damaged(bytes, random);
        } else {
            // Packed anew, so that the damage gets past the checksums.
            Map<String, byte[]> parts = unzip(bytes);
            parts.compute(
                    List.copyOf(parts.keySet()).get(random.nextInt(parts.size())),
                    (name, part) -> damaged(part, random));
            bytes = zip(parts);
        }
        Source source = Source.of("input", bytes);
        try {
            assertThat(
                            random.nextBoolean()
                                    ? fences(source).drafts().size()
                                    : pings(source).pings().size())
                    .isPositive();
        } catch (Problem refusal) {
            assertThat(refusal.detail()).startsWith("input: ").doesNotContain("Exception", "java.", ": null");
        }
    }

    private static byte[] damaged(byte[] valid, Random random) {
        byte[] bytes = random.nextInt(10) == 0 ? Arrays.copyOf(valid, random.nextInt(valid.length + 1)) : valid.clone();
        // Most of a GeoPackage is unused, so damage goes where there is something.
        int[] used = IntStream.range(0, bytes.length)
                .filter(at -> bytes[at] != 0 || (at > 0 && bytes[at - 1] != 0))
                .toArray();
        for (int changes = 1 + random.nextInt(1 + used.length / 2_000); changes > 0 && used.length > 0; changes--) {
            bytes[used[random.nextInt(used.length)]] = (byte) List.of(0, 0x7f, 0xff, random.nextInt(256))
                    .get(random.nextInt(4))
                    .intValue();
        }
        return bytes;
    }
}
