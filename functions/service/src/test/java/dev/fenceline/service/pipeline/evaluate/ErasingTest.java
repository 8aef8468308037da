package dev.fenceline.service.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.history.Erasure;
import dev.fenceline.service.history.Erasures;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.stores.ParkedKind;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ErasingTest extends LedgerFixture {
    private static final List<String> LISTS =
            List.of("/events", "/visits", "/deliveries", "/assets/v/track", "/fences/depot/assets");

    @BeforeEach
    void aLongDay() {
        start(Settings.DEFAULTS, "'dwell_seconds':30");
        api.ok("POST", "/subscriptions", "{'callback_url':'https://hooks.invalid/all'}");
        api.ok("PATCH", "/assets/v", "{'name':'Reefer','tags':['cold']}");
        send(IntStream.range(0, 401)
                .mapToObj(minute -> at(minute % 2 == 0 ? IN : OUT, minute).get(0))
                .toList());
        LISTS.forEach(list -> assertThat(api.items(list)).as(list).isNotEmpty());
    }

    @Test
    void aRemovalErasesTheTrackAndTheProfileAndKeepsTheVisits() {
        api.ok("DELETE", "/assets/v", "");
        test.drain();

        assertThat(api.call("GET", "/assets/v", "").status()).isEqualTo(404);
        assertThat(test.memory.rows.values(Table.TRACKS)).isEmpty();
        assertThat(api.items("/assets?tag=cold")).isEmpty();
        assertThat(visits()).hasSize(201).endsWith("400-400");
        assertThat(test.webhooks.get(test.webhooks.size() - 1).event().assetName())
                .isEqualTo("Reefer");
    }

    @Test
    void anErasurePublishesNothingAndLeavesNoRow() {
        int webhooks = test.webhooks.size();
        api.ok("DELETE", "/assets/v?erase=true", "");
        test.drain();

        LISTS.forEach(list -> assertThat(api.items(list)).as(list).isEmpty());
        assertThat(test.webhooks).hasSize(webhooks);
        for (Table table : List.of(Table.EVENTS, Table.TRACKS, Table.DELIVERIES, Table.OCCUPANCY)) {
            assertThat(test.memory.rows.valuesOfAssets(table)).as("%s", table).isEmpty();
        }
        assertThat(test.memory.rows.values(Table.VISITS))
                .as("the erasure and the receipt")
                .hasSize(2);
    }

    @Test
    void anErasureThatWasParkedDoesNotNarrowALaterOne() {
        var key = new AssetKey("default", "v");
        var erasures = new Erasures(test.memory.rows);
        var whole = new Erasure(9, 0, Long.MAX_VALUE);
        erasures.record(key, whole, 2000);
        erasures.record(key, new Erasure(10, 0, 1000), 3000);

        assertThat(erasures.of(List.of(key))).containsValue(new Erasures.Done(whole, 2000));
    }

    @Test
    void anErasureBeatsWhatIsPutBackAndSparesWhatComesAfterIt() {
        List<byte[]> outboxes = test.memory.assets.outboxesFrom(0);
        List<Evaluator.Received> records = test.memory.stream.from(0);
        Set<String> usedIds = Set.copyOf(api.column("/events?limit=1000", "id"));
        test.memory.clock.advance(Duration.ofSeconds(1));
        api.ok("DELETE", "/assets/v?erase=true", "");
        send(at(IN, 401));

        outboxes.forEach(outbox -> test.service.redrive().putBack(ParkedKind.OUTBOX, outbox));
        records.forEach(record -> test.service.redrive().putBack(ParkedKind.STREAM_RECORD, record.data()));
        test.service.evaluator().evaluate(test.memory.stream.from(0));

        assertThat(visits()).containsExactly("401-");
        assertThat(api.column("/events", "id")).hasSize(1).doesNotContainAnyElementsOf(usedIds);
        assertThat(api.items("/deliveries")).hasSize(1);
        assertThat(api.items("/assets/v/track")).hasSize(1);
        assertThat(api.column("/events", "asset_name")).containsExactly("");
    }
}
