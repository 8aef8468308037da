package dev.fenceline.bench.engine;

import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Ping;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.geom.Point;
import org.locationtech.jts.geom.prep.PreparedGeometry;
import org.locationtech.jts.geom.prep.PreparedGeometryFactory;
import org.locationtech.jts.index.strtree.STRtree;

/**
 * The usual design: each fence buffered inward and outward in degrees, both prepared, an STRtree to find enters, and a
 * set of fences per asset to find exits.
 */
final class Baseline implements Contender {
    static final double ENTER_DEGREES = FenceRules.DEFAULTS.enterMarginMeters() / Walks.METERS_PER_DEGREE;
    static final double EXIT_DEGREES = FenceRules.DEFAULTS.exitMarginMeters() / Walks.METERS_PER_DEGREE;
    static final int SEGMENTS_PER_QUADRANT = 16;

    record Source(String id, Geometry geometry) {
        static Source of(Workload.Area area) {
            return new Source(area.id(), area.toGeometry());
        }
    }

    record Event(String assetId, String fenceId, boolean enter, Ping ping) {}

    /** Not a record, so that sets hash it by identity. */
    private static final class Buffered {
        final String id;
        final PreparedGeometry inner;
        final PreparedGeometry outer;

        Buffered(Source source) {
            id = source.id;
            inner = PreparedGeometryFactory.prepare(source.geometry.buffer(-ENTER_DEGREES, SEGMENTS_PER_QUADRANT));
            outer = PreparedGeometryFactory.prepare(source.geometry.buffer(EXIT_DEGREES, SEGMENTS_PER_QUADRANT));
        }
    }

    private final GeometryFactory factory = new GeometryFactory();
    private final STRtree tree = new STRtree();
    private final Map<String, Set<Buffered>> memberships = new HashMap<>();

    Baseline(List<Source> sources) {
        for (Source source : sources) {
            Buffered fence = new Buffered(source);
            tree.insert(fence.inner.getGeometry().getEnvelopeInternal(), fence);
        }
        tree.build();
    }

    @Override
    public void forgetAssets() {
        memberships.clear();
    }

    @Override
    public void run(List<Workload.Fix> fixes, Consumer<Object> events) {
        for (Workload.Fix fix : fixes) {
            Point point = factory.createPoint(
                    new Coordinate(fix.ping().lon(), fix.ping().lat()));
            Set<Buffered> inside = memberships.computeIfAbsent(fix.assetId(), id -> new HashSet<>());
            for (Iterator<Buffered> held = inside.iterator(); held.hasNext(); ) {
                Buffered fence = held.next();
                if (!fence.outer.contains(point)) {
                    held.remove();
                    events.accept(new Event(fix.assetId(), fence.id, false, fix.ping()));
                }
            }
            tree.query(point.getEnvelopeInternal(), item -> {
                Buffered fence = (Buffered) item;
                if (!inside.contains(fence) && fence.inner.contains(point)) {
                    inside.add(fence);
                    events.accept(new Event(fix.assetId(), fence.id, true, fix.ping()));
                }
            });
        }
    }
}
