package dev.fenceline.formats.gis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.crs.CoordinateSystem;
import dev.fenceline.formats.file.FileLimits;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.value.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a Shapefile: shapes from its .shp, properties from its .dbf, and the coordinate system from its .prj. */
public final class Shapefile {
    private static final int HEADER_BYTES = 100;
    private static final int RECORD_HEADER_BYTES = 8;
    private static final int MAX_PRJ_BYTES = 64 * 1024;

    private Shapefile() {}

    /** @param shp known to start as one does */
    public static boolean holdsAreas(InputFile shp) throws IOException {
        try (InputStream in = shp.bytes()) {
            return ShapeRecord.isArea(Blocks.read(in, HEADER_BYTES).getInt(32));
        }
    }

    public static void read(InputFile shp, FeatureSink sink) throws IOException {
        CoordinateSystem system = system(shp);
        var rows = new Dbf(
                shp.beside("dbf")
                        .orElseThrow(() -> FileProblem.FILE_INCOMPLETE.refusal(
                                "A Shapefile is several files, and its .dbf is missing. Keep the .shp, .dbf and .prj"
                                        + " together in one folder, or in a ZIP for an upload."))
                        .bytes(),
                shp.beside("cpg"));
        InputStream in = shp.bytes();
        long bytesLeft = words(Blocks.read(in, HEADER_BYTES), 24) - HEADER_BYTES;
        long number = 0;
        while (bytesLeft > 0) {
            long length = words(Blocks.read(in, RECORD_HEADER_BYTES), 4);
            bytesLeft -= RECORD_HEADER_BYTES + length;
            if (bytesLeft < 0 || ++number > rows.count()) {
                throw damaged(number, rows);
            }
            FileLimits.requireAtMost(FileLimits.RECORD_MEGABYTES, length, "Shape " + number, "Simplify or split it.");
            JsonNode geometry = ShapeRecord.read(Blocks.read(in, (int) length), number);
            Optional<ObjectNode> properties = rows.next();
            if (properties.isPresent()) {
                sink.accept(number, GeoJson.feature(geometry, properties.get()), system);
            }
        }
        if (number != rows.count()) {
            throw damaged(number, rows);
        }
    }

    private static @Nullable CoordinateSystem system(InputFile shp) throws IOException {
        Optional<InputFile> prj = shp.beside("prj");
        String text = prj.isEmpty()
                ? ""
                : new String(prj.get().bytes().readNBytes(MAX_PRJ_BYTES), UTF_8).replace("\uFEFF", "");
        return text.isBlank() ? null : CoordinateSystem.described(text);
    }

    /** Lengths alone are big-endian, and count pairs of bytes. Returns bytes. */
    private static long words(ByteBuffer bytes, int offset) {
        return 2 * Integer.toUnsignedLong(Integer.reverseBytes(bytes.getInt(offset)));
    }

    private static Problem damaged(long number, Dbf rows) {
        return FileProblem.FILE_DAMAGED.refusal("The Shapefile is damaged: at shape " + number
                + ", its .shp does not agree with its own length or with the " + rows.count() + " rows of its .dbf.");
    }
}
