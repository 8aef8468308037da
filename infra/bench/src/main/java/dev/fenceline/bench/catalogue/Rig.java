package dev.fenceline.bench.catalogue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.bench.load.Scratch;
import dev.fenceline.local.embedded.sqlite.SqliteLog;
import dev.fenceline.local.embedded.sqlite.SqliteStore;
import dev.fenceline.service.Service;
import dev.fenceline.service.api.http.Api;
import dev.fenceline.service.api.http.ApiRequest;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.pipeline.dispatch.Dispatcher;
import dev.fenceline.service.pipeline.evaluate.Evaluator;
import dev.fenceline.service.port.Metric;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StreamPosition;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.settings.Settings;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** The service on a SQLite file, in this process, with a clock that moves when told to. */
final class Rig implements AutoCloseable, ServiceClock, Telemetry {
    private final Scratch scratch = new Scratch();
    private final SqliteStore store;
    private final Service service;
    private final Api api;
    private final Evaluator evaluator;
    private final Dispatcher dispatcher;
    private long records;
    private final Random random = new Random(1);
    private volatile long nowMillis = 1_700_000_000_000L;

    Rig() throws IOException {
        store = new SqliteStore(scratch.file("fenceline.db"), this, this, Settings.DEFAULTS);
        service = new Service(store.backend(), null);
        api = service.wholeApi();
        evaluator = service.evaluator();
        dispatcher = service.dispatcher();
    }

    String keyOf(String owner) {
        return service.keys().create(owner, Scope.ADMIN, null).key();
    }

    /** A circle somewhere new in a region 200 km wide. */
    String circle(String id, String properties) {
        return String.format(
                Locale.ROOT,
                "{'type':'Point','id':'%s','radius_meters':100,'coordinates':[%.6f,%.6f],'properties':{%s}}",
                id,
                10 + 3 * random.nextDouble(),
                50 + 2 * random.nextDouble(),
                properties);
    }

    /** Returns the milliseconds that it took. */
    double save(String key, String query, List<String> fences) {
        String collection = "{'type':'FeatureCollection','features':[" + String.join(",", fences) + "]}";
        return call(key, "POST", "/fences", query, collection.replace('\'', '"'));
    }

    /** Returns the milliseconds that it took. */
    double search(String key) {
        return call(key, "GET", "/fences", "contains=" + (10 + 3 * random.nextDouble()) + ",51", "");
    }

    /** Has a ping judged, somewhere in the region of the circles. */
    void ping(String key, String asset, long timeMillis) {
        call(
                key,
                "POST",
                "/locations",
                "",
                String.format(
                        Locale.ROOT,
                        "{\"asset_id\":\"%s\",\"lng\":%.6f,\"lat\":51,\"ts\":%d}",
                        asset,
                        11 + 0.01 * random.nextDouble(),
                        timeMillis));
        drain();
    }

    void sweep() {
        service.sweeper().sweep(Duration.ofMinutes(1));
        drain();
        // A worker of serve does this each second.
        store.journaledRows().file();
    }

    private void drain() {
        for (List<byte[]> entries = take(store.stream()); !entries.isEmpty(); entries = take(store.stream())) {
            evaluator.evaluate(entries.stream()
                    .map(data -> new Evaluator.Received(new StreamPosition("0", BigInteger.valueOf(records++)), data))
                    .toList());
            dispatcher.dispatch(take(store.outboxes()));
        }
    }

    private static List<byte[]> take(SqliteLog log) {
        List<SqliteLog.Chunk> chunks = log.after(0);
        List<byte[]> entries =
                chunks.stream().flatMap(chunk -> log.entries(chunk).stream()).toList();
        log.drop(chunks);
        return entries;
    }

    int segments() {
        return store.backend().blobs().list("fences/").size();
    }

    static double heapMegabytes() {
        var memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        return memory.getHeapMemoryUsage().getUsed() / 1e6;
    }

    @Override
    public long nowMillis() {
        return nowMillis;
    }

    @Override
    public synchronized void sleep(long millis) {
        nowMillis = nowMillis() + millis;
    }

    @Override
    public void record(Metric metric, long value) {}

    @Override
    public void warn(String message, @Nullable Throwable cause) {
        throw new IllegalStateException(message, cause);
    }

    @Override
    public void close() {
        store.close();
        scratch.close();
    }

    private double call(String key, String method, String path, String query, String body) {
        long startNanos = System.nanoTime();
        ApiResponse response = api.handle(
                new ApiRequest(method, path, query, Map.of("authorization", "Bearer " + key), body.getBytes(UTF_8)));
        if (response.status() / 100 != 2) {
            throw new IllegalStateException(new String(response.body(), UTF_8));
        }
        return (System.nanoTime() - startNanos) / 1e6;
    }
}
