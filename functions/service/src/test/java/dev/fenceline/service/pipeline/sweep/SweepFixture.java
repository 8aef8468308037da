package dev.fenceline.service.pipeline.sweep;

import dev.fenceline.service.Backend;
import dev.fenceline.service.Service;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.FakeClock;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/** A service that has been swept once, and so has no assets to wake for its settings. */
abstract class SweepFixture {
    static final Duration MINUTE = Duration.ofMinutes(1);

    final TestService test = new TestService();
    final ApiClient api = test.admin;
    final FakeClock clock = test.memory.clock;

    @BeforeEach
    void sweepOnce() {
        test.service.sweeper().sweep(MINUTE);
    }

    void addFence(String id, String properties) {
        api.ok("POST", "/fences", Samples.fence(id, 0, properties));
    }

    void report(int plot, List<String> assets) {
        for (int from = 0; from < assets.size(); from += 5_000) {
            api.ok(
                    "POST",
                    "/locations",
                    Samples.updates(assets.stream()
                            .skip(from)
                            .limit(5_000)
                            .map(asset -> Samples.ping(asset, plot, clock.nowMillis()))
                            .toArray(String[]::new)));
        }
        test.drain();
    }

    long in(Duration time) {
        return clock.nowMillis() + time.toMillis();
    }

    /** The assets that one sweep ticks, after some time. The evaluator does not run. */
    List<String> wokenAfter(Duration time) {
        clock.advance(time);
        return wokenBy(test.backend);
    }

    /** The same for a new process. */
    List<String> wokenBy(Backend backend) {
        int before = test.memory.stream.from(0).size();
        new Service(backend, null).sweeper().sweep(MINUTE);
        return test.memory.stream.from(before).stream()
                .map(received -> AssetRecord.fromBytes(received.data()).key())
                .map(AssetKey::asset)
                .toList();
    }

    List<String> fenceIds() {
        return api.column("/fences", "id");
    }
}
