package dev.fenceline.formats.gis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBReader;

/** Decodes a GeoPackage's geometry: a short header, an envelope, and then well-known binary. */
final class GeoPackageShape {
    private static final int HEADER_BYTES = 8;
    private static final int EMPTY_FLAG = 0x10;
    private static final List<Integer> ENVELOPE_BYTES = List.of(0, 32, 48, 48, 64);
    private static final int FIRST_CURVE_TYPE = 8;
    private static final int LAST_CURVE_TYPE = 17;

    private GeoPackageShape() {}

    /** A JSON null if it is absent or empty. */
    static JsonNode read(byte @Nullable [] blob, long number) {
        if (blob == null) {
            return Json.MAPPER.nullNode();
        }
        try {
            if (blob[0] != 'G' || blob[1] != 'P') {
                throw damaged(number);
            }
            if ((blob[3] & EMPTY_FLAG) != 0) {
                return Json.MAPPER.nullNode();
            }
            byte[] wkb = Arrays.copyOfRange(blob, HEADER_BYTES + ENVELOPE_BYTES.get((blob[3] >> 1) & 7), blob.length);
            requireStraight(wkb, number);
            Geometry geometry = new WKBReader().read(wkb);
            if (!Stream.of(geometry.getCoordinates()).allMatch(Coordinate::isValid)) {
                throw damaged(number);
            }
            return geometry.isEmpty() ? Json.MAPPER.nullNode() : GeoJson.of(geometry);
        } catch (ParseException
                | IllegalArgumentException
                | IndexOutOfBoundsException
                | ClassCastException
                | StackOverflowError e) {
            throw damaged(number);
        }
    }

    private static void requireStraight(byte[] wkb, long number) {
        int type = ByteBuffer.wrap(wkb)
                        .order(wkb[0] == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN)
                        .getInt(1)
                % 1000;
        if (type >= FIRST_CURVE_TYPE && type <= LAST_CURVE_TYPE) {
            throw FileProblem.FILE_UNSUPPORTED.refusal("Feature " + number + " is stored as curves. Straighten them"
                    + " with Segmentize in QGIS, or with: ogr2ogr -nlt CONVERT_TO_LINEAR out.gpkg FILE");
        }
    }

    private static Problem damaged(long number) {
        return FileProblem.FILE_DAMAGED.refusal("The shape of feature " + number + " is damaged.");
    }
}
