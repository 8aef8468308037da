package dev.fenceline.service.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.fenceline.service.port.ServiceClock;
import java.security.MessageDigest;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells who holds a key. Thread-safe. */
public final class Authenticator {
    /** The owner of the operator's own admin key. */
    public static final String DEFAULT_OWNER = "default";

    private static final Caller OPERATOR = new Caller(DEFAULT_OWNER, Keys.OPERATOR_ID, null, new Access.Admin());

    /** Within the minute in which a revoked key must stop working. */
    private static final long CACHE_MILLIS = 50_000;

    private static final int MAX_CACHED_KEYS = 50_000;

    private record Known(ApiKey stored, Caller caller, long readAtMillis) {}

    private final Keys keys;
    private final ServiceClock clock;
    private final @Nullable String operatorKeyHash;

    /** By the key's hash, so that the time a look-up takes tells nothing of any key. */
    private final Cache<String, Known> known = Caffeine.newBuilder()
            .maximumSize(MAX_CACHED_KEYS)
            .executor(Runnable::run)
            .build();

    /** @param operatorKey an admin key of the default owner that is valid without being stored */
    public Authenticator(Keys keys, ServiceClock clock, @Nullable String operatorKey) {
        this.keys = keys;
        this.clock = clock;
        this.operatorKeyHash = operatorKey == null ? null : Keys.hash(operatorKey);
    }

    public Optional<Caller> identify(String key) {
        String hash = Keys.hash(key);
        if (operatorKeyHash != null && sameHash(hash, operatorKeyHash)) {
            return Optional.of(OPERATOR);
        }
        long nowMillis = clock.nowMillis();
        return cached(hash, nowMillis)
                .or(() -> read(key, hash, nowMillis))
                .filter(found -> !found.stored.hasExpiredBy(nowMillis))
                .map(Known::caller);
    }

    /** Makes a revocation take effect at once in this process. */
    public void forget(String id) {
        known.asMap().values().removeIf(each -> each.stored.id().equals(id));
    }

    /** Not Caffeine's own expiry, which would keep a revoked key for longer when the clock is set back. */
    private Optional<Known> cached(String hash, long nowMillis) {
        return Optional.ofNullable(known.getIfPresent(hash))
                .filter(cached -> Math.abs(nowMillis - cached.readAtMillis) < CACHE_MILLIS);
    }

    private Optional<Known> read(String key, String hash, long nowMillis) {
        Optional<Known> found = keys.find(Keys.idOf(key))
                .filter(stored -> sameHash(hash, stored.sha256Hex()))
                .map(stored -> new Known(stored, stored.holder(), nowMillis));
        found.ifPresent(fresh -> known.put(hash, fresh));
        return found;
    }

    private static boolean sameHash(String a, String b) {
        return MessageDigest.isEqual(a.getBytes(UTF_8), b.getBytes(UTF_8));
    }
}
