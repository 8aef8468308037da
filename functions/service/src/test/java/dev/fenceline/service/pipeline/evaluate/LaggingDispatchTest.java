package dev.fenceline.service.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.engine.Ping;
import dev.fenceline.service.history.Outbox;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.Interposed;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.TestService;
import dev.fenceline.service.testing.Tracked;
import dev.fenceline.service.visits.Visits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LaggingDispatchTest extends LedgerFixture {
    @BeforeEach
    void insideForDays() {
        start(Settings.DEFAULTS, "");
        send(at(IN, 10, 5000));
    }

    @Test
    void aVisitIsStillCountedWhileItsExitWaitsForDispatch() {
        api.ok("POST", "/locations", Tracked.updates("v", at(OUT, 5001)));
        test.service.evaluator().evaluate(test.memory.stream.from(0));

        assertThat(api.column("/visits", "ended_by")).containsExactly("open");
        assertThat(api.column("/visits/totals?by=month&until=2023-11-02", "seconds"))
                .containsExactly(Integer.toString(86_400 - 600));
    }

    @Test
    void aCorrectionWhoseWriteFailedDoesNotStartAgainFromACheckpointThatItRenewed() {
        var failsNextWrite = new AtomicBoolean();
        test = new TestService(
                Settings.DEFAULTS.withAssetTtl(Duration.ofMinutes(5)),
                real -> Interposed.assets(real, method -> {
                    if (method.equals("write") && failsNextWrite.getAndSet(false)) {
                        throw new StoreUnavailableException("Refused by the test.");
                    }
                }));
        api = test.admin;
        api.ok("POST", "/fences", Samples.fence("depot", 0, ""));
        List<byte[]> outboxes = new ArrayList<>();
        // Each ping is dated before the expiry that follows the one before.
        for (List<Ping> pings : List.of(at(IN, 0), at(OUT, 1), at(IN, 3), at(OUT, 4))) {
            api.ok("POST", "/locations", Tracked.updates("v", pings));
            outboxes.addAll(test.evaluateAndTakeOutboxes());
            test.memory.clock.advance(Duration.ofMinutes(pings.equals(at(IN, 3)) ? 0 : 6));
            test.service.sweeper().sweep(Duration.ofMinutes(1));
            outboxes.addAll(test.evaluateAndTakeOutboxes());
        }
        test.dispatcher.dispatch(outboxes);

        failsNextWrite.set(true);

        assertThat(visits()).containsExactly("0-1", "3-4");
        assertThat(failsNextWrite).isFalse();
    }

    @Test
    void aVisitThatEndsBetweenTwoPagesIsListedOnce() {
        api.ok("POST", "/locations", Tracked.updates("w", at(IN, 20)));
        test.drain();
        JsonNode first = api.get("/visits?limit=1");
        send(at(OUT, 5001));

        assertThat(first.at("/items/0/asset_id").asText()).isEqualTo("v");
        assertThat(api.column("/visits?cursor=" + first.get("next").asText(), "asset_id"))
                .containsExactly("w");
    }

    @Test
    void aRowThatACrashLeftAfterAnErasureIsNotListed() {
        Outbox enter = Outbox.fromBytes(test.memory.assets.outboxesFrom(0).get(0));
        api.ok("DELETE", "/assets/v?erase=true", "");
        test.drain();
        test.memory.rows.writeAll(
                new Visits(test.memory.rows, Duration.ofDays(90), Duration.ofDays(90)).writesFor(enter));

        assertThat(api.items("/visits")).isEmpty();
    }

    @Test
    void anEnterThatIsRepeatedLastReopensNothing() {
        List<byte[]> enter = test.memory.assets.outboxesFrom(0);
        send(at(OUT, 5001));
        test.service.dispatcher().dispatch(enter);

        assertThat(visits()).containsExactly("10-5001");
    }

    @Test
    void anEnterThatIsRepeatedAfterItsCorrectionAddsNoVisit() {
        List<byte[]> enter = test.memory.assets.outboxesFrom(0);
        send(at(IN, 5));
        test.settle();
        test.service.dispatcher().dispatch(enter);

        assertThat(visits()).containsExactly("5-");
    }
}
