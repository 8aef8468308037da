package dev.fenceline.service.testing;

import dev.fenceline.engine.Ping;
import java.time.Duration;

/** A {@code van} on a straight street, and a {@code door} of 100 m radius. Places are metres east of its centre. */
public final class Street {
    private static final double METERS_PER_DEGREE = 71_695.75;
    private static final int METERS_PER_PING = 200;

    /** How long after its time each ping arrives. */
    public Duration lag = Duration.ZERO;

    private final TestService test;

    public Street(TestService test) {
        this.test = test;
    }

    public static String door(String properties) {
        return "{'type':'Feature','id':'door','geometry':{'type':'Point','coordinates':[10,50]},"
                + "'properties':{'name':'Door','radius_meters':100," + properties + "}}";
    }

    public void saveDoor(String properties) {
        test.admin.ok("POST", "/fences", door(properties));
    }

    /** Reports from both ends and every 200 m between, each time 20 s later, and lets the pipeline run. */
    public void drive(int fromMeters, int toMeters) {
        for (int done = 0; done <= Math.abs(toMeters - fromMeters); done += METERS_PER_PING) {
            test.memory.clock.advance(Duration.ofSeconds(20));
            report(
                    fromMeters + Integer.signum(toMeters - fromMeters) * done,
                    test.memory.clock.nowMillis() - lag.toMillis());
            test.drain();
        }
    }

    public void report(int meters, long timeMillis) {
        test.admin.ok("POST", "/locations", Samples.updates(ping(meters, timeMillis)));
    }

    public static String ping(int meters, long timeMillis) {
        return Tracked.json("van", new Ping(10 + meters / METERS_PER_DEGREE, 50, timeMillis, 0));
    }
}
