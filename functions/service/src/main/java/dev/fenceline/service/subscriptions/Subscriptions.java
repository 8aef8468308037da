package dev.fenceline.service.subscriptions;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.stores.RowScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Stored subscriptions. Health has rows of its own, so that senders never contend with an edit. Where there is an event
 * bus, every owner also has a subscription for it, which can be released but is not listed.
 */
public final class Subscriptions {
    public static final String EVENT_BUS_ID = "eventbridge";

    private static final Subscription EVENT_BUS = Subscription.of(EVENT_BUS_ID, "", "", 0);
    private static final int MAX_UPDATE_ATTEMPTS = 10;
    private static final long MAX_REUSE_MILLIS = 1_000;
    private static final int MAX_READINGS_KEPT = 1_000;

    private record Reading(Subscriber subscriber, long atMillis) {}

    private final RowStore rows;
    private final boolean hasEventBus;
    private final Cache<RowKey, Reading> readings = Caffeine.newBuilder()
            .maximumSize(MAX_READINGS_KEPT)
            .executor(Runnable::run)
            .build();

    public Subscriptions(RowStore rows, boolean hasEventBus) {
        this.rows = rows;
        this.hasEventBus = hasEventBus;
    }

    public static boolean isEventBus(String id) {
        return id.equals(EVENT_BUS_ID);
    }

    public static Problem notFound(String id) {
        return new Problem(SubscriptionCode.SUBSCRIPTION_NOT_FOUND, null, "There is no subscription '" + id + "'.");
    }

    public Optional<Subscription> find(String owner, String id) {
        return subscriptionIn(id, rows.get(key(owner, id)));
    }

    /** In one read. */
    public Optional<Subscriber> findWithHealth(String owner, String id) {
        RowKey key = key(owner, id);
        List<Row> found = rows.getAll(List.of(key, healthKey(owner, id)));
        Optional<Row> own = found.stream().filter(row -> row.key().equals(key)).findAny();
        Optional<Row> health =
                found.stream().filter(row -> !row.key().equals(key)).findAny();
        return subscriptionIn(id, own).map(subscription -> new Subscriber(subscription, healthIn(health)));
    }

    /**
     * As it was at some time after {@code sinceMillis} and in the last second, with {@code revision} or a later one. One
     * item can be read only 3,000 times a second on DynamoDB, so a sender shares one reading among its deliveries.
     */
    public Optional<Subscriber> findRecent(String owner, String id, long revision, long sinceMillis, long nowMillis) {
        RowKey key = key(owner, id);
        Reading last = readings.getIfPresent(key);
        if (last != null
                && last.subscriber.subscription().revision() >= revision
                && last.atMillis > Math.max(sinceMillis, nowMillis - MAX_REUSE_MILLIS)
                && last.atMillis <= nowMillis) {
            return Optional.of(last.subscriber);
        }
        Optional<Subscriber> found = findWithHealth(owner, id);
        found.ifPresentOrElse(
                subscriber -> readings.put(key, new Reading(subscriber, nowMillis)), () -> readings.invalidate(key));
        return found;
    }

    /** Everything that the owner's events may go to, paused or not. */
    public List<Subscription> receiversOf(String owner) {
        List<Subscription> all = listed(owner);
        if (hasEventBus) {
            all.add(EVENT_BUS);
        }
        return all;
    }

    public Page<Subscriber> page(String owner, Paging paging) {
        Page<Subscription> page = storedPage(owner, paging);
        List<RowKey> healthKeys =
                page.items().stream().map(each -> healthKey(owner, each.id())).toList();
        Map<String, Health> healths = rows.getAll(healthKeys).stream()
                .collect(Collectors.toMap(RowScan::position, row -> Health.fromBytes(row.value())));
        return page.map(each -> new Subscriber(each, healths.getOrDefault(each.id(), Health.UNKNOWN)));
    }

    public void create(String owner, Subscription subscription) {
        if (listed(owner).size() >= Limits.OWNER_SUBSCRIPTIONS) {
            throw new Problem(
                    SubscriptionCode.TOO_MANY_SUBSCRIPTIONS,
                    null,
                    String.format(
                            Locale.ROOT,
                            "An owner has a limit of %,d subscriptions. One with a consumer selector can serve many fences.",
                            Limits.OWNER_SUBSCRIPTIONS));
        }
        rows.write(RowWrite.put(row(owner, subscription, 1)));
    }

    /** Applies {@code change} again if another update comes first. Returns nothing if there is no such subscription. */
    public Optional<Subscription> update(String owner, String id, UnaryOperator<Subscription> change) {
        for (int attempt = 0; attempt < MAX_UPDATE_ATTEMPTS; attempt++) {
            Optional<Row> stored = rows.get(key(owner, id));
            Optional<Subscription> before = subscriptionIn(id, stored);
            Optional<Subscription> after = before.map(change);
            long version = stored.map(Row::version).orElse(0L) + 1;
            if (after.equals(before) || rows.write(RowWrite.advance(row(owner, after.orElseThrow(), version)))) {
                readings.invalidate(key(owner, id));
                return after;
            }
        }
        throw tooManyChanges();
    }

    /** @param precondition throws to keep the subscription as it is found */
    public void delete(String owner, String id, Consumer<Subscription> precondition) {
        for (int attempt = 0; attempt < MAX_UPDATE_ATTEMPTS; attempt++) {
            Row stored = rows.get(key(owner, id)).orElseThrow(() -> notFound(id));
            precondition.accept(decode(stored));
            if (rows.write(RowWrite.deleteUnlessNewer(stored.key(), stored.version()))) {
                readings.invalidate(stored.key());
                rows.write(RowWrite.delete(healthKey(owner, id)));
                return;
            }
        }
        throw tooManyChanges();
    }

    /** Adds what an attempt showed to what other senders have stored. Writes only a change. */
    public void noteAttempt(String owner, String id, Health shown) {
        RowKey key = healthKey(owner, id);
        for (int attempt = 0; attempt < MAX_UPDATE_ATTEMPTS; attempt++) {
            Optional<Row> stored = rows.get(key);
            Health before = healthIn(stored);
            Health after = before.after(shown);
            long version = stored.map(Row::version).orElse(0L) + 1;
            if (after.equals(before)
                    || rows.write(RowWrite.advance(new Row(key, version, after.toBytes(), Row.KEEP)))) {
                readings.invalidate(key(owner, id));
                return;
            }
        }
        throw tooManyChanges();
    }

    private Optional<Subscription> subscriptionIn(String id, Optional<Row> stored) {
        Optional<Subscription> found = stored.map(Subscriptions::decode);
        if (!isEventBus(id)) {
            return found;
        }
        return hasEventBus ? Optional.of(found.orElse(EVENT_BUS)) : Optional.empty();
    }

    private List<Subscription> listed(String owner) {
        List<Subscription> all = new ArrayList<>();
        RowScan.forEach(rows, RowRange.after(Table.SUBSCRIPTIONS, owner, null), row -> all.add(decode(row)));
        return all;
    }

    private Page<Subscription> storedPage(String owner, Paging paging) {
        return RowScan.partition(rows, Table.SUBSCRIPTIONS, owner, paging).map(Subscriptions::decode);
    }

    private static StoreUnavailableException tooManyChanges() {
        return new StoreUnavailableException("Too many changes to one subscription at once.");
    }

    private static Row row(String owner, Subscription subscription, long version) {
        return new Row(key(owner, subscription.id()), version, SubscriptionFormat.toBytes(subscription), Row.KEEP);
    }

    private static RowKey key(String owner, String id) {
        return new RowKey(Table.SUBSCRIPTIONS, isEventBus(id) ? RowKey.partitionOf("bus", owner) : owner, id);
    }

    private static RowKey healthKey(String owner, String id) {
        return new RowKey(Table.SUBSCRIPTIONS, RowKey.partitionOf("health", owner), id);
    }

    private static Subscription decode(Row row) {
        return SubscriptionFormat.fromBytes(row.value());
    }

    private static Health healthIn(Optional<Row> stored) {
        return stored.map(row -> Health.fromBytes(row.value())).orElse(Health.UNKNOWN);
    }
}
