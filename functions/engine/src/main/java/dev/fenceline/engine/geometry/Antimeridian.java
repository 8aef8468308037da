package dev.fenceline.engine.geometry;

import dev.fenceline.engine.Bounds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;

/** Lines and boxes where the map's two sides meet. */
public final class Antimeridian {
    private Antimeridian() {}

    /** A line as chains within ±180°. A line of one point becomes one edge of no length. */
    public static Edges cut(double[] lonLats) {
        Coordinate[] line = Coordinates.unwrap(lonLats, false);
        List<Coordinate[]> chains = new ArrayList<>();
        List<Coordinate> chain = new ArrayList<>(List.of(line[0]));
        double shift = 0;
        for (int i = Math.min(1, line.length - 1); i < line.length; i++) {
            Coordinate to = line[i];
            while (Math.abs(to.x + shift) > 180) {
                Coordinate from = chain.get(chain.size() - 1);
                double side = Math.copySign(180, to.x + shift);
                double lat = from.y + (to.y - from.y) * (side - from.x) / (to.x + shift - from.x);
                chain.add(new Coordinate(side, lat));
                chains.add(chain.toArray(Coordinate[]::new));
                chain = new ArrayList<>(List.of(new Coordinate(-side, lat)));
                shift -= 2 * side;
            }
            chain.add(new Coordinate(to.x + shift, to.y));
        }
        chains.add(chain.toArray(Coordinate[]::new));
        return Edges.of(chains);
    }

    /** The narrowest box round the given ones. Its east side lies beyond 180° if that is narrower. */
    public static Envelope cover(List<Envelope> boxes) {
        Envelope whole = new Envelope();
        boxes.forEach(whole::expandToInclude);
        if (whole.getWidth() <= 180) {
            return whole;
        }
        Envelope best = whole;
        double reached = whole.getMinX();
        for (Envelope box : boxes.stream()
                .sorted(Comparator.comparingDouble(Envelope::getMinX))
                .toList()) {
            if (reached + 360 - box.getMinX() < best.getWidth()) {
                best = new Envelope(box.getMinX(), reached + 360, whole.getMinY(), whole.getMaxY());
            }
            reached = Math.max(reached, box.getMaxX());
        }
        return best;
    }

    /** Whether a box that may pass the antimeridian meets one that lies on the map. An empty box meets none. */
    public static boolean meet(Envelope box, Envelope onMap) {
        if (box.isNull() || box.getMinY() > onMap.getMaxY() || box.getMaxY() < onMap.getMinY()) {
            return false;
        }
        return (box.getMinX() <= onMap.getMaxX() && box.getMaxX() >= onMap.getMinX())
                || (box.getMaxX() - 360 >= onMap.getMinX() && box.getMinX() - 360 <= onMap.getMaxX())
                || box.getMinX() + 360 <= onMap.getMaxX();
    }

    public static Bounds toBounds(Envelope box) {
        double south = Math.max(-90, box.getMinY());
        double north = Math.min(90, box.getMaxY());
        if (box.getWidth() >= 360) {
            return new Bounds(-180, south, 180, north);
        }
        return new Bounds(Math.IEEEremainder(box.getMinX(), 360), south, Math.IEEEremainder(box.getMaxX(), 360), north);
    }
}
