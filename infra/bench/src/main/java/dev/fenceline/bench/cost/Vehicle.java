package dev.fenceline.bench.cost;

import dev.fenceline.bench.stack.Customer;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Reports about every ten seconds, a hundred times outside its fence, then a hundred times inside, and so on. It never
 * stands still, and gives accuracy and speed, so that its track packs no better than a real one.
 */
final class Vehicle {
    static final int PING_INTERVAL_SECONDS = 10;
    static final int PINGS_PER_CROSSING = 100;
    private static final double ROAMING_DEGREES = 0.001;
    private static final double OUTSIDE_DEGREES = 0.005;

    private final String id;
    private final int plot;
    private final Random random;
    private long timeSeconds;
    private int sent;

    Vehicle(int number, int plot, long startMillis) {
        this.id = "vehicle-" + (100_000 + number);
        this.plot = plot;
        this.random = new Random(number);
        this.timeSeconds = startMillis / 1000;
    }

    List<String> nextPings(int count) {
        return Stream.generate(this::nextPing).limit(count).toList();
    }

    long lastTimeMillis() {
        return 1000 * timeSeconds;
    }

    private String nextPing() {
        boolean inside = sent++ / PINGS_PER_CROSSING % 2 == 1;
        timeSeconds += PING_INTERVAL_SECONDS + random.nextInt(-1, 2);
        return String.format(
                Locale.ROOT,
                "{'device_id':'%s','lat':%.6f,'lng':%.6f,'ts':%d,'accuracy':%d,'speed_kph':%.1f}",
                id,
                Customer.lat(plot)
                        + random.nextDouble(-ROAMING_DEGREES, ROAMING_DEGREES)
                        + (inside ? 0 : OUTSIDE_DEGREES),
                Customer.lon(plot) + random.nextDouble(-ROAMING_DEGREES, ROAMING_DEGREES),
                timeSeconds,
                random.nextInt(4, 16),
                random.nextDouble(60));
    }
}
