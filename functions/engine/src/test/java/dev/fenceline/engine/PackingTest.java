package dev.fenceline.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.PingPacking;
import dev.fenceline.engine.state.Unpacker;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class PackingTest {
    @Property(tries = 200, seed = "3", shrinking = ShrinkingMode.OFF)
    void anyRunOfPingsComesBackBitForBit(@ForAll Random random) {
        List<Ping> pings = Stream.generate(() -> new Ping(
                        number(random, 180),
                        number(random, 90),
                        random.nextLong(2_000_000_000_000L) / (random.nextBoolean() ? 1 : 1000) * 1000
                                + random.nextInt(2),
                        Math.abs(number(random, 1e9)),
                        new Ping.Details(
                                random.nextBoolean() ? null : number(random, 300),
                                random.nextInt(9) == 0 ? "{\"ü\":1}" : null,
                                random.nextInt(9) == 0,
                                random.nextInt(9) == 0 ? 12345 : 0)))
                .limit(30)
                .toList();
        var first = new Packer();
        var packing = new PingPacking();
        pings.subList(0, 10).forEach(ping -> packing.write(first, ping));

        var rest = new Packer();
        PingPacking resumed = new PingPacking(packing.end());
        pings.subList(10, 30).forEach(ping -> resumed.write(rest, ping));

        var in = new Unpacker(rest.toBytesAfter(first.toBytes()));
        var reading = new PingPacking();
        assertThat(Stream.generate(() -> reading.read(in)).limit(30)).containsExactlyElementsOf(pings);
        assertThat(in.isAtEnd()).isTrue();
    }

    private static double number(Random random, double limit) {
        double value = random.nextDouble(-limit, limit);
        return switch (random.nextInt(8)) {
            case 0 -> value;
            case 1 -> -0.0;
            default ->
                BigDecimal.valueOf(value)
                        .setScale(random.nextInt(12), RoundingMode.HALF_UP)
                        .doubleValue();
        };
    }
}
