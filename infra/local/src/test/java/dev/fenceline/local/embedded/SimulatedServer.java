package dev.fenceline.local.embedded;

import static dev.fenceline.service.testing.TestService.ADMIN_KEY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.local.embedded.sqlite.SimulatedDisk;
import dev.fenceline.local.embedded.sqlite.SqliteExport;
import dev.fenceline.local.embedded.sqlite.SqliteStore;
import dev.fenceline.local.embedded.workers.SteppedWorkers;
import dev.fenceline.service.Backend;
import dev.fenceline.service.Service;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.simulation.Chaos;
import dev.fenceline.service.simulation.Deployment;
import dev.fenceline.service.simulation.Subscribers;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.FakeClock;
import dev.fenceline.service.testing.Interposed;
import dev.fenceline.service.testing.RecordingTelemetry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The server's real store and workers on one thread, with a power supply that fails as a seed says. */
final class SimulatedServer implements Deployment, AutoCloseable {
    /** A safeguard taken away on purpose, to show that the simulation notices. */
    enum Sabotage {
        NONE,
        ANSWER_WRITES_BEFORE_SYNC,
        ANSWER_READS_BEFORE_SYNC,
        SEND_BEFORE_SYNC,
        TRIM_BEFORE_SAVING
    }

    /** What is counted, to show that each has happened. */
    enum Mishap {
        INTERRUPTED_TURN,
        STOP_IN_TURN,
        STOP_AFTER_TURN,
        STOP_BEFORE_SYNC,
        STOP_AFTER_SYNC,
        STOP_AFTER_WEBHOOK,
        STOP_AFTER_READ,
        KILL,
        POWER_CUT,
        LOST_COMMIT
    }

    private static final List<String> STAGES = List.of("evaluate", "dispatch", "send");
    private static final List<String> CLIENTS = List.of("client", "reader");
    private static final int MAX_ROUNDS = 100_000;

    final Map<Mishap, Long> mishaps = new EnumMap<>(Mishap.class);

    private final FakeClock time = new FakeClock();
    private final RecordingTelemetry telemetry = new RecordingTelemetry();
    private final Witness witness = new Witness();
    private final Chaos chaos;
    private final Sabotage sabotage;
    private final Settings settings;
    private final boolean notesOutages;
    private final Subscribers subscribers;
    private final SimulatedDisk disk;
    private long passedMillis;
    private SqliteStore store;
    private SteppedWorkers workers;
    private ApiClient api;

    /** Its answers wait for no disk, so looking through it makes nothing safe. */
    private ApiClient insider;

    /** The thread whose turn it is, and below it the one that it has interrupted. */
    private final Deque<String> running = new ArrayDeque<>();

    /** @param notesOutages whether a leap of the clock by over a minute is an outage, after which timers wait */
    SimulatedServer(Path folder, Settings settings, Chaos chaos, Sabotage sabotage, boolean notesOutages) {
        this.notesOutages = notesOutages;
        this.settings = settings;
        this.chaos = chaos;
        this.sabotage = sabotage;
        subscribers = new Subscribers(chaos, time);
        disk = new SimulatedDisk(folder, new SimulatedDisk.Waits() {
            @Override
            public boolean begins() {
                mayStop(Mishap.STOP_BEFORE_SYNC, 1);
                return sabotage != Sabotage.SEND_BEFORE_SYNC || running.isEmpty() || CLIENTS.contains(running.peek());
            }

            @Override
            public void ended() {
                mayStop(Mishap.STOP_AFTER_SYNC, 0.5);
            }
        });
        start();
    }

    @Override
    public ApiClient.Reply request(String method, String target, String body) {
        while (true) {
            Optional<ApiClient.Reply> reply = attempt(
                    "client",
                    () -> (sabotage == Sabotage.ANSWER_WRITES_BEFORE_SYNC ? insider : api).call(method, target, body));
            if (reply.isPresent()) {
                assertThat(reply.get().status())
                        .as("%s %s: %s", method, target, telemetry.warnings())
                        .isLessThan(500);
                return reply.get();
            }
        }
    }

    @Override
    public ApiClient observer() {
        return api;
    }

    @Override
    public Backend stores() {
        return store.backend();
    }

    @Override
    public Subscribers subscribers() {
        return subscribers;
    }

    @Override
    public long nowMillis() {
        return time.nowMillis();
    }

    @Override
    public void advance(Duration duration) {
        long leftMillis = duration.toMillis();
        do {
            long stepMillis = notesOutages && leftMillis <= 60_000 ? Math.min(leftMillis, 10_000) : leftMillis;
            time.sleep(stepMillis);
            passedMillis += Math.abs(stepMillis);
            leftMillis -= stepMillis;
            if (notesOutages) {
                turn("uptime");
            }
        } while (leftMillis > 0);
    }

    @Override
    public boolean hasIdleProcess() {
        return running.size() == 1;
    }

    @Override
    public void evaluate() {
        turns("evaluate");
    }

    @Override
    public void dispatch() {
        turns("dispatch");
    }

    @Override
    public void send(int maxMessages) {
        for (int sent = 0; sent < maxMessages; sent++) {
            boolean hasScheduled = turn("send");
            if (!sendOne() && !hasScheduled) {
                return;
            }
            mayRead();
        }
    }

    /** Each of the other workers may be slow, so that assets stay unsaved and the logs untrimmed. */
    @Override
    public void sweep() {
        for (String name : shuffledWorkers()) {
            if (!STAGES.contains(name) && !chaos.strikes(name.equals("sweep") ? 0 : 20)) {
                turns(name);
            }
        }
    }

    /** Nothing is set aside here. */
    @Override
    public void redrive() {}

    @Override
    public void drain() {
        boolean hasWorked = true;
        for (int round = 0; hasWorked; round++) {
            assertThat(round).as("rounds until every worker sleeps").isLessThan(MAX_ROUNDS);
            hasWorked = sendOne();
            for (String name : shuffledWorkers()) {
                hasWorked |= turn(name);
            }
        }
    }

    @Override
    public boolean hasQueuedMessages() {
        return store.queuedMessages() > 0;
    }

    @Override
    public List<byte[]> storedValues(Table table) {
        SqliteExport.Listing<Row> rows = new SqliteExport(store).rows(table);
        List<byte[]> values = new ArrayList<>();
        for (var page = rows.pageAfter().apply(List.of());
                !page.isEmpty();
                page = rows.pageAfter().apply(page.get(page.size() - 1).key())) {
            page.forEach(row -> values.add(row.item().value()));
        }
        return values;
    }

    /** Call when the faults have stopped. One last cut must take nothing back either. */
    void checkAllThatWasSeen() {
        witness.readsHistory(api);
        cutPower();
        restart();
        drain();
        witness.checkAllThatWasSeen(api);
        assertThat(telemetry.warnings()).as("warnings").isEmpty();
    }

    @Override
    public void close() {
        disk.close();
    }

    /** In the order of {@link EmbeddedServer}. */
    private void start() {
        store = disk.open(telemetry, new Clock(), settings);
        ServedSettings.note(store.backend());
        var service = new Service(interruptible(store.backend()), ADMIN_KEY);
        workers = new SteppedWorkers(store, service, this::post);
        // By the leaping clock, every backlog would be too old.
        store.pushBackBy(owner -> Duration.ZERO);
        insider = new ApiClient(service.wholeApi(), ADMIN_KEY);
        api = new ApiClient(
                insider.api(),
                ADMIN_KEY,
                store.runAheadOfDisk(insider.api()::handle).andThen(CompletableFuture::join));
    }

    private Backend interruptible(Backend real) {
        return new Backend(
                Interposed.port(RecordStream.class, real.stream(), this::mayInterrupt),
                Interposed.port(AssetStore.class, real.assets(), this::mayInterrupt),
                Interposed.port(RowStore.class, real.rows(), this::mayInterrupt),
                real.blobs(),
                Interposed.port(DeliveryQueue.class, real.queue(), this::mayInterrupt),
                real.telemetry(),
                real.clock(),
                real.settings(),
                real.downtime());
    }

    /** Another thread gets its turn between two calls of the store. */
    private void mayInterrupt(String unusedCall) {
        if (hasIdleProcess()) {
            if (chaos.strikes(2)) {
                count(Mishap.INTERRUPTED_TURN, 1);
                turn(shuffledWorkers().get(0));
                mayRead();
            }
            chaos.maybeRace();
            mayStop(Mishap.STOP_IN_TURN, 0.05);
        }
    }

    private void restart() {
        start();
        witness.checkNothingIsTakenBack(insider);
    }

    private WebhookClient.Answer post(String url, Map<String, String> headers, byte[] body) {
        witness.sees(StoredJson.read(body, JsonNode.class));
        WebhookClient.Answer answer = subscribers.post(url, headers, body);
        mayStop(Mishap.STOP_AFTER_WEBHOOK, 1);
        return answer;
    }

    private List<String> shuffledWorkers() {
        List<String> names = new ArrayList<>(workers.names());
        // It has its turns as the clock moves.
        names.remove("uptime");
        Collections.shuffle(names, chaos.random);
        return names;
    }

    private void turns(String worker) {
        for (int left = 1 + chaos.random.nextInt(3); left > 0 && turn(worker); left--) {
            mayRead();
        }
    }

    /** Returns false if the worker is asleep. */
    private boolean turn(String worker) {
        return work(worker, () -> {
            if (worker.equals("trim") && sabotage == Sabotage.TRIM_BEFORE_SAVING) {
                workers.trimWithoutSavingAssets();
                return false;
            }
            return workers.turn(worker);
        });
    }

    private boolean sendOne() {
        return work("sender " + running.size(), () -> workers.send(chaos.random));
    }

    private boolean work(String thread, Supplier<Boolean> work) {
        return !running.contains(thread)
                && attempt(thread, () -> {
                            boolean hasWorked = work.get();
                            if (hasWorked) {
                                disk.awaitCommits();
                                mayStop(Mishap.STOP_AFTER_TURN, 0.4);
                            }
                            return hasWorked;
                        })
                        .orElse(true);
    }

    private void mayRead() {
        if (chaos.strikes(4)) {
            ApiClient reader = sabotage == Sabotage.ANSWER_READS_BEFORE_SYNC ? insider : api;
            work("reader", () -> {
                if (chaos.random.nextBoolean()) {
                    witness.followsFeed(reader);
                } else {
                    witness.readsHistory(reader);
                }
                mayStop(Mishap.STOP_AFTER_READ, 4);
                return true;
            });
        }
    }

    /** Returns nothing if the server stopped meanwhile. It has then been started again. */
    private <T> Optional<T> attempt(String thread, Supplier<T> work) {
        running.push(thread);
        try {
            T result = work.get();
            running.pop();
            return Optional.of(result);
        } catch (Chaos.Crash stopped) {
            restart();
            return Optional.empty();
        }
    }

    /** The files are dealt with at once, so that no {@code finally} on the way out can add to them. A turn that interrupts another is never stopped, since a scenario may be in the middle of an edit. */
    private void mayStop(Mishap when, double weight) {
        if (running.size() == 1 && chaos.strikes(weight)) {
            running.clear();
            count(when, 1);
            if (chaos.random.nextInt(6) == 0) {
                disk.kill();
                count(Mishap.KILL, 1);
            } else {
                cutPower();
            }
            throw new Chaos.Crash();
        }
    }

    private void cutPower() {
        count(Mishap.LOST_COMMIT, disk.cutPower(chaos.random));
        count(Mishap.POWER_CUT, 1);
    }

    private void count(Mishap mishap, long times) {
        if (times > 0) {
            mishaps.merge(mishap, times, Long::sum);
        }
    }

    private final class Clock implements ServiceClock {
        @Override
        public long nowMillis() {
            return time.nowMillis();
        }

        /** Takes no time, so that runs with and without faults see the same clock. */
        @Override
        public void sleep(long millis) {}

        @Override
        public double jitter() {
            return chaos.random.nextDouble();
        }

        @Override
        public long steadyMillis() {
            return passedMillis;
        }
    }
}
