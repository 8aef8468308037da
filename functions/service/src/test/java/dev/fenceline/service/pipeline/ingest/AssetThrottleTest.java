package dev.fenceline.service.pipeline.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.port.AssetKey;
import org.junit.jupiter.api.Test;

class AssetThrottleTest {
    private static final long NOW = 1_700_000_000_000L;
    private static final AssetKey VAN = new AssetKey("owner", "van");

    @Test
    void aClockThatIsSetBackShutsNoAssetOut() {
        var throttle = new AssetThrottle();
        throttle.admits(VAN, NOW);
        long dayBefore = NOW - 86_400_000;
        throttle.admits(VAN, dayBefore);

        assertThat(throttle.admits(VAN, dayBefore + 100)).isTrue();
    }

    @Test
    void onlySoManyAssetsAreRemembered() {
        var times = new AssetTimes();
        for (int i = 0; i < 2 * AssetTimes.MAX_ASSETS; i++) {
            times.of(new AssetKey("owner", "a" + i));
        }

        assertThat(times.size()).isEqualTo(AssetTimes.MAX_ASSETS);
    }
}
