package dev.fenceline.formats.gis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBConstants;
import org.locationtech.jts.io.WKBReader;

/** Decodes a GeoPackage's geometry: a short header, an envelope, and then well-known binary. */
public final class GeoPackageShape {
    private static final int HEADER_BYTES = 8;
    private static final int EMPTY_FLAG = 0x10;
    private static final List<Integer> ENVELOPE_BYTES = List.of(0, 32, 48, 48, 64);
    private static final int FIRST_CURVE_TYPE = 8;
    private static final int LAST_CURVE_TYPE = 17;
    private static final int HEIGHT_FLAG = 0x8000_0000;
    private static final int MAX_DEPTH = 8;

    private final ByteBuffer wkb;
    private final long number;
    private long points;
    private long parts;

    private GeoPackageShape(byte[] wkb, long number) {
        this.wkb = ByteBuffer.wrap(wkb);
        this.number = number;
    }

    /** A JSON null if it is absent or empty. */
    public static JsonNode read(byte @Nullable [] blob, long number) {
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
            new GeoPackageShape(wkb, number).checkGeometry(0);
            Geometry geometry = new WKBReader().read(wkb);
            if (!Stream.of(geometry.getCoordinates()).allMatch(Coordinate::isValid)) {
                throw damaged(number);
            }
            return geometry.isEmpty() ? Json.MAPPER.nullNode() : GeoJson.of(geometry);
        } catch (ParseException | IllegalArgumentException | IndexOutOfBoundsException | BufferUnderflowException e) {
            throw damaged(number);
        }
    }

    /** The library allocates whatever a count claims, at any depth, so the counts are first walked with no memory. */
    private void checkGeometry(int depth) {
        wkb.order(order(wkb.get()));
        int code = wkb.getInt();
        // Thousands mark heights (1), measures (2) or both (3). Older writers flag heights instead.
        int thousands = (code & ~HEIGHT_FLAG) / 1000;
        int type = (code & ~HEIGHT_FLAG) % 1000;
        if (depth > MAX_DEPTH || thousands > (code < 0 ? 0 : 3)) {
            throw damaged(number);
        }
        if (type >= FIRST_CURVE_TYPE && type <= LAST_CURVE_TYPE) {
            throw FileProblem.FILE_UNSUPPORTED.refusal("Feature " + number + " is stored as curves. Straighten them"
                    + " with Segmentize in QGIS, or with: ogr2ogr -nlt CONVERT_TO_LINEAR out.gpkg FILE");
        }
        int pointBytes = Double.BYTES * (2 + (code < 0 ? 1 : Integer.bitCount(thousands)));
        switch (type) {
            case WKBConstants.wkbPoint -> skipPoints(1, pointBytes);
            case WKBConstants.wkbLineString -> skipPoints(count(), pointBytes);
            default -> {
                int count = count();
                parts += count;
                GeoJson.requireFewVertices(parts);
                for (int i = 0; i < count; i++) {
                    if (type == WKBConstants.wkbPolygon) {
                        skipPoints(count(), pointBytes);
                    } else {
                        checkGeometry(depth + 1);
                    }
                }
            }
        }
    }

    private ByteOrder order(byte mark) {
        return switch (mark) {
            case WKBConstants.wkbXDR -> ByteOrder.BIG_ENDIAN;
            case WKBConstants.wkbNDR -> ByteOrder.LITTLE_ENDIAN;
            default -> throw damaged(number);
        };
    }

    private int count() {
        int count = wkb.getInt();
        if (count < 0 || count > wkb.remaining()) {
            throw damaged(number);
        }
        return count;
    }

    private void skipPoints(int count, int pointBytes) {
        points += count;
        GeoJson.requireFewVertices(points);
        wkb.position(wkb.position() + count * pointBytes);
    }

    private static Problem damaged(long number) {
        return FileProblem.FILE_DAMAGED.refusal("The shape of feature " + number + " is damaged.");
    }
}
