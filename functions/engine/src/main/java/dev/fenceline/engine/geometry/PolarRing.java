package dev.fenceline.engine.geometry;

import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.CoordinateList;
import org.locationtech.jts.geom.Envelope;

/** A ring that goes round a pole, and so ends whole turns away from where it began. */
final class PolarRing {
    private PolarRing() {}

    /**
     * A flat ring for the smaller side of the globe. The line is repeated until both ends lie well off the map, so that
     * the edges that close it over the pole leave no trace there.
     *
     */
    static Coordinate[] closeOverPole(Coordinate[] ring, Envelope extent) {
        int edges = ring.length - 1;
        double period = 360 * Math.rint((ring[edges].x - ring[0].x) / 360);
        double northernness = 0;
        int poleward = 0;
        for (int i = 0; i < edges; i++) {
            northernness +=
                    (ring[i + 1].x - ring[i].x) / period * Math.sin(Math.toRadians(ring[i].y + ring[i + 1].y) / 2);
        }
        double pole = northernness >= 0 ? 90 : -90;
        for (int i = 0; i < edges; i++) {
            poleward = ring[i].y * pole > ring[poleward].y * pole ? i : poleward;
        }
        // From the vertex nearest the pole, the way to the pole crosses nothing.
        int laps = (int) Math.ceil(extent.getWidth() / 360) + 2;
        CoordinateList flat = new CoordinateList();
        for (int i = poleward - laps * edges; i <= poleward + laps * edges; i++) {
            Coordinate vertex = ring[Math.floorMod(i, edges)];
            flat.add(new Coordinate(vertex.x + period * Math.floorDiv(i, edges), vertex.y), false);
        }
        flat.add(new Coordinate(flat.getCoordinate(flat.size() - 1).x, pole), false);
        flat.add(new Coordinate(flat.getCoordinate(0).x, pole), false);
        flat.closeRing();
        return flat.toCoordinateArray();
    }
}
