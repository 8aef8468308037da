package dev.fenceline.service.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.service.Backend;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.MemoryAssets;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.TestService;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** A glance at an asset may miss its last write. Nothing may come of that but one more read. */
class GlancingTest {
    private static final int PINGS = 300;

    private int exactReads;

    @Test
    void staleGlancesChangeNeitherEventsNorTheTrack() {
        assertThat(drive(service(true))).isEqualTo(drive(new TestService()));
    }

    @Test
    void anAssetWithOnePingIsReadExactlyOnlyWhenNewOrWhenItsTrackIsSealed() {
        TestService test = service(false);
        for (int second = 0; second < PINGS; second++) {
            report(test, 0, 0);
        }

        assertThat(exactReads)
                .isEqualTo(1 + test.memory.rows.values(Table.TRACKS).size())
                .isBetween(2, PINGS / 20);
    }

    private static List<JsonNode> drive(TestService test) {
        test.admin.ok("POST", "/fences", Samples.fence("yard", 0, ""));
        for (int second = 0; second < PINGS; second++) {
            report(test, second / 20 % 2, second % 50 == 49 ? 11_000 : 0);
        }
        test.settle();
        assertThat(test.admin.get("/events").get("items")).hasSizeGreaterThan(10);
        return List.of(test.admin.get("/events"), test.admin.get("/assets/van/track?limit=1000"));
    }

    private static void report(TestService test, int plot, long lateMillis) {
        test.memory.clock.sleep(10_000);
        test.admin.ok(
                "POST",
                "/locations",
                Samples.updates(Samples.ping("van", plot, test.memory.clock.nowMillis() - lateMillis)));
        test.drain();
    }

    private TestService service(boolean isStale) {
        return new TestService(
                Settings.DEFAULTS,
                real -> new Backend(
                        real.stream(),
                        glancing((MemoryAssets) real.assets(), isStale),
                        real.rows(),
                        real.blobs(),
                        real.queue(),
                        real.telemetry(),
                        real.clock(),
                        real.settings()));
    }

    private AssetStore glancing(MemoryAssets real, boolean isStale) {
        return new AssetStore() {
            @Override
            public Read read(Collection<AssetKey> keys) {
                exactReads += keys.size();
                return real.read(keys);
            }

            @Override
            public Read glance(Collection<AssetKey> keys) {
                return isStale ? real.readStale(keys) : real.read(keys);
            }

            @Override
            public boolean isGlanceCheaper() {
                return true;
            }

            @Override
            public List<WriteResult> write(List<Write> writes) {
                return real.write(writes);
            }

            @Override
            public List<String> listIds(String owner, String afterAsset, int limit) {
                return real.listIds(owner, afterAsset, limit);
            }

            @Override
            public void forEachDue(long nowMillis, Predicate<List<AssetKey>> page) {
                real.forEachDue(nowMillis, page);
            }
        };
    }
}
