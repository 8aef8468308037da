package dev.fenceline.service.audit;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.stores.RowScan;
import dev.fenceline.service.stores.Shards;
import dev.fenceline.service.stores.SortKeys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Keeps who wrote what. No transaction spans the stores, so an entry is stored as uncertain before its write, and is
 * confirmed or withdrawn after it. A crash can therefore leave an uncertain entry, but never a write without one.
 * Thread-safe.
 */
public final class AuditLog {
    private static final String PARTITION_KIND = "audit";
    private static final int MAX_ID_BYTES_PER_ENTRY = 16 * 1024;

    /** So that a page of the largest entries is about as large as any other page. */
    private static final int MAX_PAGE_ENTRIES = Limits.PAGE_BYTES / MAX_ID_BYTES_PER_ENTRY;

    /** An entry, and where it stands in the log. */
    public record Listed(String position, AuditEntry entry) {}

    private record Placed(RowKey key, AuditEntry entry) {}

    private final RowStore rows;
    private final ServiceClock clock;
    private final Telemetry telemetry;
    private final Duration retention;

    /** Orders this process's entries within a millisecond. */
    private final AtomicLong count = new AtomicLong();

    public AuditLog(RowStore rows, ServiceClock clock, Telemetry telemetry, Duration retention) {
        this.rows = rows;
        this.clock = clock;
        this.telemetry = telemetry;
        this.retention = retention;
    }

    /**
     * Does a write, unless its entry cannot be stored.
     *
     * @param write throws a {@link Problem} that blames the request only if it has changed nothing
     */
    public <T> T record(Actor actor, Action action, List<String> ids, Supplier<T> write) {
        long nowMillis = clock.nowMillis();
        List<Placed> entries = inParts(ids).stream()
                .map(part -> new Placed(
                        newKey(actor.owner(), nowMillis),
                        new AuditEntry(nowMillis, actor.keyId(), actor.keyName(), action, part, true)))
                .toList();
        try {
            rows.writeAll(
                    entries.stream().map(each -> put(each.key, each.entry)).toList());
        } catch (StoreUnavailableException e) {
            withdraw(entries);
            throw e;
        }
        T result;
        try {
            result = write.get();
        } catch (Problem problem) {
            if (changedNothing(problem)) {
                withdraw(entries);
            }
            throw problem;
        }
        settle(entries.stream()
                .map(each -> put(each.key, each.entry.confirmed()))
                .toList());
        return result;
    }

    /** Newest first. A page may be short. */
    public Page<Listed> page(String owner, Paging paging) {
        List<RowRange> ranges = Shards.all(PARTITION_KIND, owner).stream()
                .map(partition -> new RowRange(
                        Table.AUDIT, partition, SortKeys.of(clock.nowMillis() - retention.toMillis()), null, true))
                .toList();
        return RowScan.page(
                        rows,
                        ranges,
                        new Paging(Math.min(paging.limit(), MAX_PAGE_ENTRIES), paging.after()),
                        UnaryOperator.identity())
                .map(row -> new Listed(RowScan.position(row), StoredJson.read(row.value(), AuditEntry.class)));
    }

    private static boolean changedNothing(Problem problem) {
        return switch (problem.kind()) {
            case INVALID,
                    UNAUTHENTICATED,
                    FORBIDDEN,
                    NOT_FOUND,
                    WRONG_METHOD,
                    CONFLICT,
                    GONE,
                    PRECONDITION_FAILED,
                    TOO_LARGE -> true;
            case RATE_LIMITED, INTERNAL, UNAVAILABLE -> false;
        };
    }

    private void withdraw(List<Placed> entries) {
        settle(entries.stream().map(each -> RowWrite.delete(each.key)).toList());
    }

    /** The caller must still learn how its write went, since a new key or secret is shown only once. */
    private void settle(List<RowWrite> writes) {
        try {
            rows.writeAll(writes);
        } catch (StoreUnavailableException e) {
            telemetry.warn("An entry of the audit log may stay uncertain, because storage is unavailable.", e);
        }
    }

    private RowKey newKey(String owner, long nowMillis) {
        String id = Ids.random("");
        return new RowKey(
                Table.AUDIT,
                Shards.of(PARTITION_KIND, owner, id),
                SortKeys.of(nowMillis) + SortKeys.of(count.incrementAndGet()) + id);
    }

    private RowWrite put(RowKey key, AuditEntry entry) {
        return RowWrite.put(new Row(key, 1, Json.bytes(entry), entry.atMillis() + retention.toMillis()));
    }

    private static List<List<String>> inParts(List<String> ids) {
        List<List<String>> parts = new ArrayList<>();
        int bytes = 0;
        for (String id : ids) {
            int idBytes = Json.bytes(id).length + 1;
            if (parts.isEmpty() || bytes + idBytes > MAX_ID_BYTES_PER_ENTRY) {
                parts.add(new ArrayList<>());
                bytes = 0;
            }
            parts.get(parts.size() - 1).add(id);
            bytes += idBytes;
        }
        return parts;
    }
}
