package dev.fenceline.bench.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.formats.file.Source;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes the benchmark's files. */
final class SampleFiles {
    private static final int RING_POINTS = 21;
    private static final int NAME_BYTES = 12;
    private static final int POLYGON = 5;
    private static final String UTM_32N = "PROJCS[\"WGS_1984_UTM_Zone_32N\",AUTHORITY[\"EPSG\",\"32632\"]]";
    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("HHmmss", Locale.ROOT);
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("ddMMyy", Locale.ROOT);

    private SampleFiles() {}

    /** Named polygons in UTM, zipped. */
    static Source shapefile(int shapes, Random random) {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes)) {
            for (var part : Map.of("shp", shp(shapes, random), "dbf", dbf(shapes), "prj", UTM_32N.getBytes(UTF_8))
                    .entrySet()) {
                zip.putNextEntry(new ZipEntry("sites." + part.getKey()));
                zip.write(part.getValue());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Source.of("sites.zip", bytes.toByteArray());
    }

    /** One fix a second, each as GGA and RMC. */
    static Source nmea(int fixes, Random random) {
        var log = new StringBuilder();
        for (int i = 0; i < fixes; i++) {
            LocalDateTime time = LocalDateTime.of(2024, 5, 20, 0, 0).plusSeconds(i);
            String place = "5000." + random.nextInt(1000, 10_000) + ",N,01000." + random.nextInt(1000, 10_000) + ",E";
            log.append(sentence("GPGGA," + CLOCK.format(time) + "," + place + ",1,08,0.9,120.0,M,47.0,M,,"))
                    .append(sentence("GPRMC," + CLOCK.format(time) + ",A," + place + ",12.5,80.0," + DATE.format(time)
                            + ",,,A"));
        }
        return Source.of("van.nmea", log.toString().getBytes(UTF_8));
    }

    private static String sentence(String fields) {
        return "$" + fields + "*"
                + HexFormat.of().toHexDigits((byte) fields.chars().reduce(0, (a, b) -> a ^ b)) + "\r\n";
    }

    /** The bounding boxes stay empty, as no reader here needs them. */
    private static byte[] shp(int shapes, Random random) {
        int recordBytes = 48 + 16 * RING_POINTS;
        ByteBuffer shp = ByteBuffer.allocate(100 + shapes * (8 + recordBytes));
        shp.putInt(0, 9994)
                .putInt(24, shp.capacity() / 2)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(28, 1000)
                .putInt(32, POLYGON)
                .position(100);
        for (int shape = 1; shape <= shapes; shape++) {
            shp.putInt(Integer.reverseBytes(shape)).putInt(Integer.reverseBytes(recordBytes / 2));
            shp.putInt(POLYGON).put(new byte[32]).putInt(1).putInt(RING_POINTS).putInt(0);
            double east = random.nextDouble(300_000, 700_000);
            double north = random.nextDouble(5_300_000, 6_000_000);
            for (int point = 0; point < RING_POINTS; point++) {
                double angle = 2 * Math.PI * (point % (RING_POINTS - 1)) / (RING_POINTS - 1);
                shp.putDouble(east + 200 * Math.sin(angle)).putDouble(north + 200 * Math.cos(angle));
            }
        }
        return shp.array();
    }

    private static byte[] dbf(int rows) {
        int headerBytes = 65;
        ByteBuffer dbf =
                ByteBuffer.allocate(headerBytes + rows * (1 + NAME_BYTES)).order(ByteOrder.LITTLE_ENDIAN);
        dbf.put(0, (byte) 3).putInt(4, rows).putShort(8, (short) headerBytes).putShort(10, (short) (1 + NAME_BYTES));
        dbf.put(32, "name".getBytes(UTF_8))
                .put(43, (byte) 'C')
                .put(48, (byte) NAME_BYTES)
                .put(64, (byte) 0x0D)
                .position(headerBytes);
        for (int row = 0; row < rows; row++) {
            dbf.put(String.format(Locale.ROOT, " Site %07d", row).getBytes(UTF_8));
        }
        return dbf.array();
    }
}
