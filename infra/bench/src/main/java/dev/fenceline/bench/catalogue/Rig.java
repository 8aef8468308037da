package dev.fenceline.bench.catalogue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.bench.load.Scratch;
import dev.fenceline.local.embedded.sqlite.SqliteStore;
import dev.fenceline.service.Service;
import dev.fenceline.service.api.http.Api;
import dev.fenceline.service.api.http.ApiRequest;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.Metric;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.settings.Settings;
import java.io.IOException;
import java.lang.management.ManagementFactory;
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
    private final Random random = new Random(1);
    private volatile long nowMillis = 1_700_000_000_000L;

    Rig() throws IOException {
        store = new SqliteStore(scratch.file("fenceline.db"), this, this, Settings.DEFAULTS);
        service = new Service(store.backend(), null);
        api = service.adminApi();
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
    double save(String key, List<String> fences) {
        String collection = "{'type':'FeatureCollection','features':[" + String.join(",", fences) + "]}";
        return call(key, "POST", "", collection.replace('\'', '"'));
    }

    /** Returns the milliseconds that it took. */
    double search(String key) {
        return call(key, "GET", "contains=" + (10 + 3 * random.nextDouble()) + ",51", "");
    }

    void sweep() {
        service.sweeper().sweep(Duration.ofMinutes(1));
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

    private double call(String key, String method, String query, String body) {
        long startNanos = System.nanoTime();
        ApiResponse response = api.handle(new ApiRequest(
                method, "/fences", query, Map.of("authorization", "Bearer " + key), body.getBytes(UTF_8)));
        if (response.status() != 200) {
            throw new IllegalStateException(new String(response.body(), UTF_8));
        }
        return (System.nanoTime() - startNanos) / 1e6;
    }
}
