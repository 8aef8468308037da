package dev.fenceline.service.pipeline.evaluate;

import static dev.fenceline.service.testing.Samples.collection;
import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static dev.fenceline.service.testing.Samples.updates;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.Backend;
import dev.fenceline.service.Service;
import dev.fenceline.service.delivery.Delivery;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.history.History;
import dev.fenceline.service.history.Outbox;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.Interposed;
import dev.fenceline.service.testing.TestService;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Counts the calls of the stores that the evaluator makes for one tick, with nothing cached. A call counts once however
 * many rows it names, since a remote store takes those side by side.
 */
class BoundedPiecesTest {
    private static final String OWNER = Authenticator.DEFAULT_OWNER;
    private static final int MAX_CALLS = 50;
    private static final int FENCES = 400;
    private static final long MINUTE_MILLIS = 60_000;
    private static final String ALERTS = "'dwell_seconds':30,'detect_cross':true,'speed_limit_kph':1";

    private final TestService test = new TestService();
    private final ApiClient api = test.admin;
    private final long startMillis =
            test.memory.clock.nowMillis() - Duration.ofDays(20).toMillis();

    @Test
    void aBacklogThatPassesHundredsOfFences() {
        saveRowOfFences("");
        send(1, n -> ping("van", -1, startMillis));
        send(1, n -> ping("van", FENCES, startMillis + (3 * FENCES + 1) * MINUTE_MILLIS));
        send(3 * FENCES, this::pingAlongRow);

        assertThat(callsOfEachPiece()).hasSizeGreaterThan(3).allMatch(calls -> calls <= MAX_CALLS);
        assertThat(api.items("/visits?limit=1000")).hasSize(FENCES);
        assertThat(api.items("/events?limit=1000&event_type=dwell")).hasSize(FENCES);
    }

    @Test
    void aBackdatedEditOfHundredsOfFences() {
        send(3 * FENCES, this::pingAlongRow);
        saveRowOfFences("?effective_from=" + Instant.ofEpochMilli(startMillis));

        assertThat(callsOfEachPiece()).hasSizeGreaterThan(3).allMatch(calls -> calls <= MAX_CALLS);
        assertThat(api.items("/visits?limit=1000")).hasSize(FENCES);
    }

    @Test
    void aLatePingEarlyInAStayWithOtherLatePingsAllThroughIt() {
        api.ok("POST", "/fences", fence("yard", 0, ALERTS));
        send(12_000, n -> ping("van", 0, startMillis + 2L * n * MINUTE_MILLIS));
        send(
                12_000,
                n -> ping("van", n == 3 ? -1 : 0, startMillis + (2L * n - 1) * MINUTE_MILLIS + (n == 0 ? 90_000 : 0)));

        assertThat(callsOfEachPiece()).hasSizeGreaterThan(2).allMatch(calls -> calls <= MAX_CALLS);
        assertThat(api.items("/visits")).hasSize(2);
    }

    @Test
    void aBacklogUnderManyEditsOfLargeShapes() {
        api.ok("POST", "/fences", largeFence(0));
        long liveMillis = test.memory.clock.nowMillis();
        send(1, n -> ping("van", -1, liveMillis));
        for (int edit = 1; edit <= 100; edit++) {
            test.memory.clock.advance(Duration.ofMinutes(1));
            api.ok("POST", "/fences", largeFence(edit));
        }
        send(1, n -> ping("van", -1, test.memory.clock.nowMillis()));
        send(99, n -> ping("van", 0, liveMillis + (n + 1) * MINUTE_MILLIS));

        assertThat(callsOfEachPiece()).isNotEmpty().allMatch(calls -> calls <= MAX_CALLS);
        assertThat(api.items("/visits")).hasSize(1);
    }

    /** On AWS a piece takes a second or two, so its pace decides how long a history can be erased in 15 minutes. */
    @ParameterizedTest
    @CsvSource({"3000, 4, 200", "200, 60, 50"})
    void anErasureOfManyEventsAndDeliveries(int pings, int subscriptions, int leastEventsPerPiece) {
        api.ok("POST", "/fences", fence("yard", 0, "'dwell_seconds':30"));
        IntStream.range(0, subscriptions)
                .forEach(n -> api.ok("POST", "/subscriptions", "{'callback_url':'https://hooks.invalid/" + n + "'}"));
        // Half of the deliveries wait in lines.
        test.subscriber = url -> WebhookClient.Answer.status(url.matches(".*[02468]") ? 200 : 503);
        send(pings, n -> ping("van", -(n % 2), startMillis + n * MINUTE_MILLIS));
        test.pass(Duration.ofMinutes(1), Duration.ofSeconds(5));
        int events = api.items("/events?limit=1000").size();
        assertThat(events).isEqualTo(3 * pings / 2);

        api.ok("DELETE", "/assets/van?erase=true", "");

        assertThat(callsOfEachPiece())
                .hasSizeBetween(3, 4 + events / leastEventsPerPiece)
                .allMatch(calls -> calls <= MAX_CALLS);
        assertThat(test.memory.rows.valuesOfAssets(Table.EVENTS)).isEmpty();
        assertThat(test.memory.rows.values(Table.TRACKS)).isEmpty();
        assertThat(api.items("/visits")).isEmpty();
        assertThat(api.items("/deliveries")).isEmpty();
    }

    /** That format filed a delivery under its sequence alone, which is a time that a whole fleet can share. */
    @Test
    void anErasureOfVersionOneEventsInAVeryLargeFleet() throws IOException {
        api.ok("POST", "/fences", fence("yard", 0, ""));
        send(1, n -> ping("van", 0, test.memory.clock.nowMillis() + 200_000));
        List<StoredEvent> events = new ArrayList<>();
        int crowd = 15_000;
        try (InputStream in = Delivery.class.getResourceAsStream("deliveries-version-1.json")) {
            for (JsonNode row : Json.MAPPER.readTree(in).get("rows")) {
                if (row.get("table").asText().equals("DELIVERIES")) {
                    String partition = row.get("partition").asText();
                    String id = row.get("sort").asText();
                    String value = row.get("value").asText();
                    storeDelivery(partition, id, value);
                    for (int bus = 0; bus < (events.size() == 1 ? crowd : 0); bus++) {
                        String earlierId = id.substring(0, 16)
                                + HexFormat.of().toHexDigits(0)
                                + HexFormat.of().toHexDigits((long) bus);
                        storeDelivery(
                                partition,
                                earlierId,
                                value.replace(id, earlierId).replace("\"van\"", "\"bus\""));
                    }
                    events.add(StoredEvent.fromBytes(
                            OWNER, Json.bytes(Json.MAPPER.readTree(value).get("event"))));
                }
            }
        }
        long nowMillis = test.memory.clock.nowMillis();
        test.memory.rows.writeAll(new History(test.memory.rows, test.memory.clock, Duration.ofDays(90))
                .writesFor(new Outbox(events.get(0).key(), 1, Outbox.Stamp.NONE, nowMillis, events, List.of(), false)));

        api.ok("DELETE", "/assets/van?erase=true", "");

        assertThat(callsOfEachPiece()).allMatch(calls -> calls <= MAX_CALLS);
        assertThat(test.memory.rows.valuesOfAssets(Table.EVENTS)).isEmpty();
        assertThat(test.memory.rows.values(Table.DELIVERIES))
                .hasSize(crowd)
                .noneMatch(value -> new String(value, UTF_8).contains("\"van\""));
    }

    private void storeDelivery(String partition, String id, String json) {
        test.memory.rows.write(
                RowWrite.put(new Row(new RowKey(Table.DELIVERIES, partition, id), 1, json.getBytes(UTF_8), Row.KEEP)));
    }

    /** Runs the work that has been asked for, one record at a time. */
    private List<Integer> callsOfEachPiece() {
        var calls = new AtomicInteger();
        Backend counted = interposed(name -> calls.incrementAndGet());
        List<Integer> callsByRecord = new ArrayList<>();
        test.memory.clock.advance(Duration.ofSeconds(11));
        test.service.sweeper().sweep(Duration.ofMinutes(1));
        for (int next = test.evaluatedRecords(); !test.memory.stream.from(next).isEmpty(); next++) {
            Evaluator cold = new Service(counted, null).evaluator();
            calls.set(0);
            assertThat(cold.evaluate(test.memory.stream.from(next).subList(0, 1)))
                    .isOne();
            callsByRecord.add(calls.get());
            test.dispatcher.dispatch(test.takeOutboxes());
        }

        assertThat(api.column("/assets", "settled")).doesNotContain("false");
        assertThat(test.memory.telemetry.warnings()).isEmpty();
        return callsByRecord;
    }

    private Backend interposed(Consumer<String> beforeCall) {
        Backend real = test.backend;
        return new Backend(
                real.stream(),
                Interposed.port(AssetStore.class, real.assets(), beforeCall),
                Interposed.port(RowStore.class, real.rows(), beforeCall),
                Interposed.port(BlobStore.class, real.blobs(), beforeCall),
                Interposed.port(DeliveryQueue.class, real.queue(), beforeCall),
                real.telemetry(),
                real.clock(),
                real.settings());
    }

    private void saveRowOfFences(String query) {
        api.ok(
                "POST",
                "/fences" + query,
                collection(IntStream.range(0, FENCES).mapToObj(plot -> fence("site-" + plot, plot, ALERTS))));
    }

    /** Three minutes in each fence. */
    private String pingAlongRow(int number) {
        return ping("van", number / 3, startMillis + (number + 1) * MINUTE_MILLIS)
                .replace("}", ",'speed_kph':30}");
    }

    /** Round the first plot, with too many vertices for a row. */
    private static String largeFence(int edit) {
        return IntStream.rangeClosed(0, 600)
                .mapToDouble(vertex -> vertex % 600 * Math.PI / 300)
                .mapToObj(angle -> String.format(
                        Locale.ROOT,
                        "[%.7f,%.7f]",
                        10.005 + (0.004 + 1e-5 * edit) * Math.cos(angle),
                        50.005 + 0.004 * Math.sin(angle)))
                .collect(Collectors.joining(",", "{'type':'Polygon','id':'zone','coordinates':[[", "]]}"));
    }

    private void send(int pings, IntFunction<String> ping) {
        for (int from = 0; from < pings; from += 500) {
            api.ok(
                    "POST",
                    "/locations",
                    updates(IntStream.range(from, Math.min(pings, from + 500))
                            .mapToObj(ping)
                            .toArray(String[]::new)));
        }
        test.drain();
    }
}
