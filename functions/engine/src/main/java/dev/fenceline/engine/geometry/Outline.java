package dev.fenceline.engine.geometry;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Polygon;

/**
 * The boundary of an area on the globe, from its polygons on the map. Where polygons meet across the antimeridian, the
 * cut is dropped and they become one part. Where only one side is covered, the antimeridian is a real boundary.
 */
public final class Outline {
    private static final int NONE = -1;

    /** The latitude at which a polygon starts or stops touching one side of the map. */
    private record Touch(double lat, boolean east, int polygon, boolean starts) {}

    private final List<List<Coordinate[]>> chainsByPolygon = new ArrayList<>();
    private final List<Touch> touches = new ArrayList<>();
    private final int[] joinedTo;

    private Outline(int polygons) {
        joinedTo = IntStream.range(0, polygons).toArray();
    }

    /** The chains of each part. */
    public static List<List<Coordinate[]>> parts(List<Polygon> polygons) {
        Outline outline = new Outline(polygons.size());
        for (int i = 0; i < polygons.size(); i++) {
            Polygon polygon = polygons.get(i);
            outline.chainsByPolygon.add(new ArrayList<>());
            outline.addRing(i, polygon.getExteriorRing().getCoordinates());
            for (int hole = 0; hole < polygon.getNumInteriorRing(); hole++) {
                outline.addRing(i, polygon.getInteriorRingN(hole).getCoordinates());
            }
        }
        outline.stitch();
        Map<Integer, List<Coordinate[]>> parts = new TreeMap<>();
        for (int i = 0; i < polygons.size(); i++) {
            parts.computeIfAbsent(outline.partOf(i), part -> new ArrayList<>()).addAll(outline.chainsByPolygon.get(i));
        }
        return List.copyOf(parts.values());
    }

    private void addRing(int polygon, Coordinate[] ring) {
        int start = 0;
        for (int end = 1; end <= ring.length; end++) {
            boolean cut = end < ring.length && Math.abs(ring[end].x) == 180 && ring[end - 1].x == ring[end].x;
            if (cut && ring[end - 1].y != ring[end].y) {
                touches.add(new Touch(Math.min(ring[end - 1].y, ring[end].y), ring[end].x > 0, polygon, true));
                touches.add(new Touch(Math.max(ring[end - 1].y, ring[end].y), ring[end].x > 0, polygon, false));
            }
            if (cut || end == ring.length) {
                if (end - start > 1) {
                    chainsByPolygon.get(polygon).add(Arrays.copyOfRange(ring, start, end));
                }
                start = end;
            }
        }
    }

    /** Walks the antimeridian from south to north, knowing which polygon lies on each side. */
    private void stitch() {
        touches.sort((a, b) -> a.lat == b.lat ? Boolean.compare(a.starts, b.starts) : Double.compare(a.lat, b.lat));
        int east = NONE;
        int west = NONE;
        double lat = -90;
        for (Touch touch : touches) {
            if (touch.lat > lat && east != NONE && west != NONE) {
                joinedTo[partOf(east)] = partOf(west);
            } else if (touch.lat > lat && (east != NONE || west != NONE)) {
                double lon = east != NONE ? 180 : -180;
                chainsByPolygon
                        .get(Math.max(east, west))
                        .add(new Coordinate[] {new Coordinate(lon, lat), new Coordinate(lon, touch.lat)});
            }
            lat = touch.lat;
            if (touch.east) {
                east = touch.starts ? touch.polygon : NONE;
            } else {
                west = touch.starts ? touch.polygon : NONE;
            }
        }
    }

    private int partOf(int polygon) {
        int part = polygon;
        while (joinedTo[part] != part) {
            part = joinedTo[part];
        }
        return part;
    }
}
