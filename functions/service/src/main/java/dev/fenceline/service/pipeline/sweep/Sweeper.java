package dev.fenceline.service.pipeline.sweep;

import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.ServiceClock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** Does all that waits for the clock: it ticks the assets whose wake time has come, and then works through the agenda. */
public final class Sweeper {
    private final AssetStore assets;
    private final Ticker ticker;
    private final SettingsWatch settingsWatch;
    private final AgendaRunner agendaRunner;
    private final ServiceClock clock;

    public Sweeper(
            AssetStore assets,
            Ticker ticker,
            SettingsWatch settingsWatch,
            AgendaRunner agendaRunner,
            ServiceClock clock) {
        this.assets = assets;
        this.ticker = ticker;
        this.settingsWatch = settingsWatch;
        this.agendaRunner = agendaRunner;
        this.clock = clock;
    }

    /** Returns the number of ticks. What is not reached within {@code budget} is still due at the next sweep. */
    public long sweep(Duration budget) {
        long startMillis = clock.nowMillis();
        settingsWatch.check();
        // A flood of timers must leave the agenda some time.
        long ticks = tickDueAssets(lasts(startMillis, budget.multipliedBy(3).dividedBy(4)));
        return ticks + agendaRunner.doDue(lasts(startMillis, budget));
    }

    private long tickDueAssets(BooleanSupplier hasTime) {
        var ticks = new AtomicLong();
        assets.forEachDue(clock.nowMillis(), due -> {
            ticker.tick(due);
            ticks.addAndGet(due.size());
            return hasTime.getAsBoolean();
        });
        return ticks.get();
    }

    private BooleanSupplier lasts(long startMillis, Duration time) {
        return () -> clock.nowMillis() - startMillis < time.toMillis();
    }
}
