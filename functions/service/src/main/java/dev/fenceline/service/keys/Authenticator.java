package dev.fenceline.service.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.service.port.ServiceClock;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Tells who holds a key. Thread-safe. */
public final class Authenticator {
    /** The owner of the operator's own admin key. */
    public static final String DEFAULT_OWNER = "default";

    /** Within the minute in which a revoked key must stop working. */
    private static final long CACHE_MILLIS = 50_000;

    private static final int MAX_CACHED_KEYS = 50_000;

    private record Cached(ApiKey key, long readAtMillis) {}

    private final Keys keys;
    private final ServiceClock clock;
    private final @Nullable String operatorKeyHash;
    private final Map<String, Cached> cache = new ConcurrentHashMap<>();

    /** @param operatorKey an admin key of the default owner that is valid without being stored */
    public Authenticator(Keys keys, ServiceClock clock, @Nullable String operatorKey) {
        this.keys = keys;
        this.clock = clock;
        this.operatorKeyHash = operatorKey == null ? null : Keys.hash(operatorKey);
    }

    public Optional<Caller> identify(String key) {
        String hash = Keys.hash(key);
        if (operatorKeyHash != null && sameHash(hash, operatorKeyHash)) {
            return Optional.of(new Caller(DEFAULT_OWNER, Scope.ADMIN, null));
        }
        return Keys.idOf(key)
                .flatMap(this::find)
                .filter(stored -> sameHash(hash, stored.sha256Hex()))
                .map(stored -> new Caller(stored.owner(), stored.scope(), stored.assetId()));
    }

    /** Makes a revocation take effect at once in this process. */
    public void forget(String id) {
        cache.remove(id);
    }

    private Optional<ApiKey> find(String id) {
        long nowMillis = clock.nowMillis();
        Cached cached = cache.get(id);
        if (cached != null && Math.abs(nowMillis - cached.readAtMillis) < CACHE_MILLIS) {
            return Optional.of(cached.key);
        }
        if (cache.size() >= MAX_CACHED_KEYS) {
            cache.clear();
        }
        Optional<ApiKey> found = keys.find(id);
        found.ifPresent(key -> cache.put(id, new Cached(key, nowMillis)));
        return found;
    }

    private static boolean sameHash(String a, String b) {
        return MessageDigest.isEqual(a.getBytes(UTF_8), b.getBytes(UTF_8));
    }
}
