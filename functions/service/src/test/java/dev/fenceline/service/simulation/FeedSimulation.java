package dev.fenceline.service.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.service.Backend;
import dev.fenceline.service.Service;
import dev.fenceline.service.history.Outbox;
import dev.fenceline.service.pipeline.dispatch.Dispatcher;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.FeedFollower;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Dispatchers on shards of their own append to the same lanes while readers follow the feeds. Any of them can take a
 * turn in the middle of another's, before each of its writes and after each of its reads.
 */
final class FeedSimulation {
    /** A safeguard of the feed that is taken away. */
    enum Flaw {
        NONE,
        /** A lane's head is written whatever its version. */
        NO_HEAD_CONDITION,
        /** A sealed page is replaced by the shorter form that a slow writer had read. */
        NO_PAGE_CONDITION
    }

    private static final int SHARDS = 6;
    private static final int PLOTS = 3;

    /** Their hashes are such that six share each of two lanes, one from each shard. */
    private static final List<String> ASSETS = IntStream.range(0, 200)
            .mapToObj(number -> "van-" + number)
            .filter(id -> Math.floorMod(id.hashCode(), 16) < 2)
            .limit(2 * SHARDS)
            .toList();

    private final class Shard {
        final List<byte[]> outboxes = new ArrayList<>();
        Dispatcher dispatcher = new Service(faulty, null).dispatcher();
        int done;

        void dispatch() {
            int from = chaos.strikes(Fault.REPLAYED_BATCH, 4) ? Math.max(0, done - 1 - random.nextInt(4)) : done;
            int until = Math.min(outboxes.size(), from + 1 + random.nextInt(6));
            try {
                dispatcher.dispatch(List.copyOf(outboxes.subList(from, until)));
                done = Math.max(done, until);
                dispatcher.releaseHeld(Duration.ofMinutes(1));
            } catch (StoreUnavailableException e) {
                // The batch is given again.
            } catch (Chaos.Crash e) {
                dispatcher = new Service(faulty, null).dispatcher();
            }
        }
    }

    private final class Reader {
        final String query;
        final FeedFollower follower;

        Reader(String query, int limit) {
            this.query = query;
            follower = new FeedFollower(query + "&limit=" + limit);
        }

        void poll() {
            ApiClient.Reply reply = faultyApi.call("GET", follower.nextTarget(), "");
            assertThat(reply.status()).as(reply.detail()).isIn(200, 503);
            if (reply.status() == 200) {
                follower.take(reply.json());
            }
        }
    }

    /** Gives rivals their turns, and takes the safeguard away. */
    private final class RacedRows implements RowStore {
        final RowStore rows;

        RacedRows(RowStore rows) {
            this.rows = rows;
        }

        @Override
        public Optional<Row> get(RowKey key) {
            return rows.get(key);
        }

        @Override
        public List<Row> getAll(List<RowKey> keys) {
            return rows.getAll(keys);
        }

        @Override
        public List<Row> range(RowRange range, int limit) {
            return rows.range(range, limit);
        }

        @Override
        public List<Boolean> writeAll(List<RowWrite> writes) {
            boolean isToFeed =
                    writes.stream().anyMatch(write -> write.key().partition().startsWith("feed"));
            for (int turns = random.nextInt(isToFeed ? 4 : 2); turns > 0; turns--) {
                takeTurn();
            }
            return rows.writeAll(isToFeed ? writes.stream().map(this::flawed).toList() : writes);
        }

        private RowWrite flawed(RowWrite write) {
            Flaw ofWrite = write.key().sort().equals("head") ? Flaw.NO_HEAD_CONDITION : Flaw.NO_PAGE_CONDITION;
            return flaw == ofWrite ? RowWrite.put(write.row()) : write;
        }
    }

    private final TestService test = new TestService(Scenario.SETTINGS);
    private final Chaos chaos;
    private final Flaw flaw;
    private final Random random;
    private final Backend faulty;
    private final ApiClient faultyApi;
    private final List<Shard> shards;
    private final List<Reader> readers;
    private final Set<Object> busy = new HashSet<>();
    private int mostAtOnce;

    FeedSimulation(long seed, Chaos chaos, Flaw flaw) {
        this.chaos = chaos;
        this.flaw = flaw;
        random = new Random(seed);
        var ports = new FaultyPorts(test.memory, chaos, Sabotage.NONE);
        faulty = new Backend(
                test.memory.stream,
                test.memory.assets,
                new RacedRows(ports),
                ports,
                ports,
                test.memory.telemetry,
                ports,
                Scenario.SETTINGS);
        faultyApi = new ApiClient(new Service(faulty, TestService.ADMIN_KEY).wholeApi(), TestService.ADMIN_KEY);
        shards = IntStream.range(0, SHARDS).mapToObj(each -> new Shard()).toList();
        readers = List.of(new Reader("", 3), new Reader("", 1_000), new Reader("consumer=acme", 7));
        chaos.rival = this::takeTurn;
    }

    /** The most dispatchers that were in the middle of a batch together. */
    int mostAtOnce() {
        return mostAtOnce;
    }

    /** Returns how many events a reader got a second time. */
    int run(int rounds) {
        for (int plot = 0; plot < PLOTS; plot++) {
            test.admin.ok("POST", "/fences", Samples.fence("f" + plot, plot, plot > 0 ? "'consumers':['acme']" : ""));
        }
        for (int round = 0; round < rounds; round++) {
            publish();
            IntStream.range(0, random.nextInt(5)).forEach(turn -> takeTurn());
        }
        IntStream.range(0, 40).forEach(turn -> takeTurn());

        chaos.setCalm(true);
        while (shards.stream().anyMatch(shard -> shard.done < shard.outboxes.size())) {
            takeTurn();
        }
        test.dispatcher.releaseHeld(Duration.ofMinutes(1));
        return readers.stream().mapToInt(this::check).sum();
    }

    /** Every other asset's clock is two hours behind. */
    private void publish() {
        test.memory.clock.advance(Duration.ofSeconds(40));
        for (String asset : ASSETS) {
            long timeMillis = test.memory.clock.nowMillis() - ASSETS.indexOf(asset) % 2 * 7_200_000L;
            test.admin.ok(
                    "POST", "/locations", Samples.updates(Samples.ping(asset, random.nextInt(PLOTS), timeMillis)));
        }
        for (byte[] outbox : test.evaluateAndTakeOutboxes()) {
            int asset = ASSETS.indexOf(Outbox.fromBytes(outbox).key().asset());
            shards.get(asset % SHARDS).outboxes.add(outbox);
        }
    }

    private void takeTurn() {
        int who = random.nextInt(SHARDS + readers.size());
        if (who >= SHARDS) {
            Reader reader = readers.get(who - SHARDS);
            unlessBusy(reader, reader::poll);
        } else if (shards.get(who).done < shards.get(who).outboxes.size()) {
            unlessBusy(shards.get(who), shards.get(who)::dispatch);
        }
    }

    private void unlessBusy(Object process, Runnable turn) {
        if (busy.add(process)) {
            mostAtOnce = Math.max(
                    mostAtOnce, (int) shards.stream().filter(busy::contains).count());
            turn.run();
            busy.remove(process);
        }
    }

    private int check(Reader reader) {
        reader.follower.catchUp(test.admin::get);
        Map<String, List<String>> published = new TreeMap<>();
        test.memory.assets.outboxesFrom(0).stream()
                .flatMap(outbox -> Outbox.fromBytes(outbox).published().stream())
                .filter(event ->
                        reader.query.isEmpty() || !event.fence().consumers().isEmpty())
                .forEach(event -> idsOf(published, event.key().asset()).add(event.id()));
        Map<String, List<String>> read = new TreeMap<>();
        List<JsonNode> once = reader.follower.events.stream().distinct().toList();
        once.forEach(event ->
                idsOf(read, event.get("asset_id").asText()).add(event.get("id").asText()));

        assertThat(read)
                .as("each asset's events in the feed '%s'", reader.query)
                .isNotEmpty()
                .isEqualTo(published);
        return reader.follower.events.size() - once.size();
    }

    private static List<String> idsOf(Map<String, List<String>> byAsset, String asset) {
        return byAsset.computeIfAbsent(asset, each -> new ArrayList<>());
    }
}
