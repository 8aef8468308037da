package dev.fenceline.service.pipeline.evaluate;

import static dev.fenceline.service.testing.Samples.NOWHERE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.pipeline.redrive.Redrive;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.Metric;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.stores.ParkedKind;
import dev.fenceline.service.testing.PipelineFixture;
import dev.fenceline.service.testing.Samples;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvaluatorTest extends PipelineFixture {
    private static final AssetKey VAN = new AssetKey(Authenticator.DEFAULT_OWNER, "van");

    @Test
    void aVisitGivesTheDocumentedEvents() {
        addFence("yard", 0, "'name':'North yard','consumers':['ops']");
        moveTo(0);
        clock.sleep(60_500);
        moveTo(NOWHERE);

        assertThat(test.webhooks.get(1).body().replace('"', '\''))
                .isEqualTo(
                        "{'schema_version':2,'id':'evt_45a0379038d9413c8a82eab28e78d651','sequence':1700000062500,"
                                + "'event_type':'exit','action':'geofence_exit','reason':'moved','asset_id':'van','device_id':'van','fence_id':'yard','fence_name':'North yard','consumers':['ops'],"
                                + "'occurred_at':'2023-11-14T22:14:22.500Z','published_at':'2023-11-14T22:14:22.500Z','duration_seconds':61.5,'visit_id':'vis_5fa032a6c75f2dd45d30128dca4d4fa3','crs':'EPSG:4326','geometry':{'type':'Point','coordinates':[11.005,50.005]}}");
        assertThat(test.webhooks.get(0).body()).contains("first_seen").doesNotContain("duration_seconds");
    }

    @Test
    void aLatePingIsCountedOnceEvenIfItsBatchIsReplayed() {
        addFence("yard", 0, "");
        moveTo(0);
        moveTo(0);
        report("van", NOWHERE, clock.nowMillis() - 500);
        test.drain();
        long version = test.memory.assets.version(VAN);

        test.service.evaluator().evaluate(test.memory.stream.from(0));

        assertThat(test.memory.assets.version(VAN)).isEqualTo(version);
        assertThat(api.get("/assets/van").get("late_pings").asInt()).isEqualTo(1);
        assertThat(test.memory.telemetry.total(Metric.PINGS_LATE)).isEqualTo(1);
        assertThat(test.memory.telemetry.total(Metric.PINGS_ACCEPTED)).isEqualTo(3);
        assertThat(attempts()).containsExactly("enter yard first_seen");
    }

    @Test
    void aPingThatChangesNoMembershipHasNoOutboxAndKeepsItsWakeTime() {
        addFence("yard", 0, "");
        moveTo(0);
        long wakeAtMillis = item().wakeAtMillis();
        moveTo(0);

        assertThat(test.memory.assets.outboxesFrom(0)).hasSize(1);
        assertThat(item().wakeAtMillis()).isEqualTo(wakeAtMillis);
    }

    @Test
    void editsShowAtTheNextPingWithTheirReason() {
        moveTo(0);
        addFence("yard", 0, "");
        moveTo(0);
        addFence("yard", 1, "");
        moveTo(0);
        api.ok("PATCH", "/fences/yard", "{'name':'Renamed'}");
        moveTo(1);

        assertThat(attempts())
                .containsExactly("enter yard fence_changed", "exit yard fence_changed", "enter yard moved");
    }

    @ParameterizedTest
    @CsvSource(
            value = {"DELETE;", "PATCH;{'active':false,'consumers':[],'trigger_on':'enter'}"},
            delimiter = ';',
            quoteCharacter = '"')
    void theExitFromARemovedFenceGoesToThoseWhoWouldHaveHadIt(String method, String body) {
        api.ok("PATCH", subscriptionPath, "{'consumer':'ops'}");
        addFence("yard", 0, "'consumers':['ops']");
        moveTo(0);
        api.ok(method, "/fences/yard", body == null ? "" : body);
        moveTo(0);

        assertThat(attempts()).containsExactly("enter yard first_seen", "exit yard fence_removed");
    }

    @Test
    void timersRunOnTheAssetsOwnClock() {
        addFence("yard", 0, "'debounce_seconds':30,'dwell_seconds':600");
        report("van", 0, Instant.parse("2015-01-01T00:00:00Z").toEpochMilli());

        test.pass(Duration.ofSeconds(299), Duration.ofSeconds(1));
        assertThat(attempts()).isEmpty();
        test.pass(Duration.ofSeconds(1), Duration.ofSeconds(1));
        assertThat(attempts()).containsExactly("enter yard first_seen");
        test.pass(Duration.ofDays(2), Duration.ofMinutes(5));

        assertThat(api.items("/events").stream()
                        .map(event -> event.get("event_type").asText() + " "
                                + event.get("occurred_at").asText()))
                .containsExactly(
                        "enter 2015-01-01T00:00:00Z", "dwell 2015-01-01T00:10:00Z", "exit 2015-01-02T00:00:00Z");
        assertThat(api.items("/assets")).isEmpty();
        assertThat(item().wakeAtMillis()).isEqualTo(AssetStore.NEVER);
        assertThat(item().evictAtMillis())
                .isBetween(
                        clock.nowMillis() + Duration.ofDays(80).toMillis(),
                        clock.nowMillis() + Duration.ofDays(90).toMillis());
    }

    @Test
    void aLaggingStreamExpiresNoAssetWhosePingsAreQueued() {
        addFence("yard", 0, "");
        moveTo(0);
        for (int hour = 0; hour < 30; hour++) {
            clock.advance(Duration.ofHours(1));
            report("van", 0, clock.nowMillis());
            test.service.sweeper().sweep(Duration.ofMinutes(1));
        }
        test.drain();

        assertThat(attempts()).containsExactly("enter yard first_seen");
        assertThat(test.service.sweeper().sweep(Duration.ofMinutes(1)))
                .as("ticks once the wake time has moved")
                .isZero();
    }

    @Test
    void removalExitsOnceAndAResentPingDoesNotEnterAgain() {
        addFence("yard", 0, "");
        moveTo(0);
        assertThat(api.call("DELETE", "/assets/van", "").status()).isEqualTo(202);
        report("van", 0, clock.nowMillis());
        test.drain();
        assertThat(api.call("GET", "/assets/van", "").status()).isEqualTo(404);
        assertThat(api.items("/fences/yard/assets")).isEmpty();

        moveTo(0);
        test.service.evaluator().evaluate(test.memory.stream.from(0));
        test.drain();

        assertThat(attempts()).containsExactly("enter yard first_seen", "exit yard expired", "enter yard first_seen");
    }

    @Test
    void aRemovalThatIsPutBackLongAfterEndsNoLaterStay() {
        addFence("yard", 0, "");
        byte[] parked = AssetRecord.removal(VAN, clock.nowMillis()).toBytes();
        clock.advance(Duration.ofMinutes(5));
        moveTo(0);

        test.service.redrive().putBack(ParkedKind.STREAM_RECORD, parked);
        moveTo(0);

        assertThat(attempts()).containsExactly("enter yard first_seen");
    }

    @Test
    void manyEventsBecomeSeveralSmallWritesAndTheLimitIsCounted() {
        api.ok(
                "POST",
                "/fences",
                Samples.collection(IntStream.range(0, 1003)
                        .mapToObj(i -> Samples.fence("f" + i, 0, "'name':'" + "n".repeat(1000) + "'"))));
        moveTo(0);

        assertThat(attempts()).hasSize(1000).doesNotHaveDuplicates();
        assertThat(test.memory.assets.outboxesFrom(0))
                .allSatisfy(outbox -> assertThat(outbox.length).isLessThan(100_000));
        assertThat(api.get("/assets/van").get("skipped_enters").asInt()).isEqualTo(3);
        assertThat(test.memory.telemetry.total(Metric.ENTERS_SKIPPED)).isEqualTo(3);
    }

    @Test
    void aDamagedAssetIsParkedWithoutHoldingUpOthersAndRedrivenOnceMended() {
        addFence("yard", 0, "");
        moveTo(NOWHERE);
        byte[] sound = item().state();
        overwriteState(new byte[] {99});
        report("bus", 0, clock.nowMillis());
        moveTo(0);
        moveTo(NOWHERE);
        assertThat(api.column("/events", "asset_id")).containsExactly("bus");
        assertThat(test.memory.telemetry.total(Metric.RECORDS_PARKED)).isEqualTo(2);

        overwriteState(sound);
        assertThat(test.service.redrive().run()).isEqualTo(new Redrive.Result(2, List.of()));
        test.drain();

        assertThat(api.column("/events?asset_id=van", "event_type")).containsExactly("enter", "exit");
        assertThat(test.memory.blobs.list("parked/")).isEmpty();
    }

    @Test
    void aRecordOfAnUnknownFormatStaysParked() {
        test.memory.stream.append(List.of(new RecordStream.Entry(VAN, new byte[] {9, 0, 0})));
        test.drain();

        Redrive.Result result = test.service.redrive().run();

        assertThat(result.redriven()).isZero();
        assertThat(result.stillParked()).singleElement().asString().contains("unknown format version 9");
        assertThat(test.memory.blobs.list("parked/")).hasSize(1);
    }

    @Test
    void aTurnWhoseTimeIsUpEndsAfterOneWriteWithEvents() {
        addFence("yard", 0, "");
        report("outside", NOWHERE, clock.nowMillis());
        List.of("van", "bus").forEach(asset -> report(asset, 0, clock.nowMillis()));

        Evaluator.Progress progress = test.service.evaluator().evaluate(test.memory.stream.from(0), 100, () -> true);

        assertThat(progress).isEqualTo(new Evaluator.Progress(2, true));
        assertThat(test.memory.assets.outboxesFrom(0)).hasSize(1);
        test.drain();
        assertThat(api.column("/events", "asset_id")).containsExactlyInAnyOrder("van", "bus");
    }

    private AssetStore.Item item() {
        return test.memory.assets.read(List.of(VAN)).found().get(0);
    }

    private void overwriteState(byte[] state) {
        test.memory.assets.write(List.of(new AssetStore.Write(
                new AssetStore.Item(VAN, item().version() + 1, state, item().wakeAtMillis(), AssetStore.NEVER), null)));
    }
}
