package dev.fenceline.local.embedded.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.engine.Downtime.Outage;
import dev.fenceline.local.embedded.ScratchStore;
import dev.fenceline.service.port.StoreUnavailableException;
import java.util.List;
import org.junit.jupiter.api.Test;

class UptimeTest extends ScratchStore {
    private static final long HOUR_MILLIS = 3_600_000;

    @Test
    void aServerThatHasAlwaysRunHasNoOutage() {
        clock.sleep(HOUR_MILLIS);
        runFor(60_000);

        assertThat(outages()).isEmpty();
    }

    @Test
    void aStopIsAnOutageFromTheLastSignOfLifeAndIsRemembered() {
        runFor(60_000);
        Outage first = stopFor(3_000);
        runFor(60_000);
        Outage second = stopFor(HOUR_MILLIS);
        runFor(60_000);

        assertThat(outages()).containsExactly(first, second);
    }

    @Test
    void aStallCountsBeforeTheNextSignOfLife() {
        runFor(60_000);
        var stall = new Outage(clock.nowMillis(), clock.nowMillis() + Uptime.STALL_MILLIS + 1);

        clock.sleep(Uptime.STALL_MILLIS + 1);

        assertThat(outages()).containsExactly(stall);
        runFor(60_000);
        restart();
        assertThat(outages()).containsExactly(stall);
    }

    @Test
    void aTimeInWhichNothingCanBeWrittenIsAnOutage() {
        runFor(60_000);
        long fromMillis = clock.nowMillis();
        store.database().write(sql -> sql.update("ALTER TABLE outages RENAME TO broken"));
        for (int second = 0; second < 30; second++) {
            clock.sleep(1_000);
            assertThatThrownBy(store.uptime()::beat).isInstanceOf(StoreUnavailableException.class);
        }

        assertThat(outages()).containsExactly(new Outage(fromMillis, fromMillis + 30_000));
    }

    @Test
    void aLoopOfCrashesIsJoinedUpAndForgetsNoEarlierOutage() {
        runFor(0);
        Outage earlier = stopFor(HOUR_MILLIS);
        runFor(200_000);
        long loopStartMillis = clock.nowMillis();
        for (int crash = 0; crash < 2 * Uptime.MAX_OUTAGES; crash++) {
            clock.sleep(20_000);
            runFor(2_000);
        }

        assertThat(outages()).hasSize(Uptime.MAX_OUTAGES).startsWith(earlier);
        assertThat(outages().get(1).fromMillis()).isEqualTo(loopStartMillis);
    }

    private void runFor(long millis) {
        store.uptime().beat();
        for (long ran = 0; ran < millis; ran += Uptime.BEAT_MILLIS) {
            clock.sleep(Uptime.BEAT_MILLIS);
            store.uptime().beat();
        }
    }

    private Outage stopFor(long millis) {
        clock.sleep(millis);
        restart();
        return new Outage(clock.nowMillis() - millis, clock.nowMillis());
    }

    private List<Outage> outages() {
        return store.backend().downtime().get().outages();
    }
}
