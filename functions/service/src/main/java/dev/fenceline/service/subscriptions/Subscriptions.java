package dev.fenceline.service.subscriptions;

import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowScan;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Stored subscriptions. */
public final class Subscriptions {
    private static final int MAX_UPDATE_ATTEMPTS = 10;

    private final RowStore rows;

    public Subscriptions(RowStore rows) {
        this.rows = rows;
    }

    public Optional<Subscription> find(String owner, String id) {
        return rows.get(key(owner, id)).map(Subscriptions::decode);
    }

    public Subscription get(String owner, String id) {
        return decode(existing(owner, id));
    }

    public List<Subscription> all(String owner) {
        Page<Subscription> page = page(owner, new Paging(Limits.PAGE_ITEMS, null));
        List<Subscription> all = new ArrayList<>(page.items());
        while (page.next() != null) {
            page = page(owner, new Paging(Limits.PAGE_ITEMS, page.next()));
            all.addAll(page.items());
        }
        return all;
    }

    public Page<Subscription> page(String owner, Paging paging) {
        return RowScan.partition(rows, Table.SUBSCRIPTIONS, owner, paging).map(Subscriptions::decode);
    }

    public void create(String owner, Subscription subscription) {
        if (all(owner).size() >= Limits.OWNER_SUBSCRIPTIONS) {
            throw Problem.tooLarge(
                    null,
                    String.format(
                            Locale.ROOT,
                            "An owner has a limit of %,d subscriptions. One with a consumer selector can serve many fences.",
                            Limits.OWNER_SUBSCRIPTIONS));
        }
        rows.write(RowWrite.put(row(owner, subscription, 1)));
    }

    /** Applies {@code change} again if another update comes first. */
    public Subscription update(String owner, String id, UnaryOperator<Subscription> change) {
        for (int attempt = 0; attempt < MAX_UPDATE_ATTEMPTS; attempt++) {
            Row before = existing(owner, id);
            Subscription after = change.apply(decode(before));
            if (rows.write(RowWrite.advance(row(owner, after, before.version() + 1)))) {
                return after;
            }
        }
        throw new StoreUnavailableException("Too many changes to one subscription at once.");
    }

    public void delete(String owner, String id) {
        rows.write(RowWrite.delete(existing(owner, id).key()));
    }

    private Row existing(String owner, String id) {
        return rows.get(key(owner, id)).orElseThrow(() -> Problem.notFound("subscription", id));
    }

    private static Row row(String owner, Subscription subscription, long version) {
        return new Row(key(owner, subscription.id()), version, Json.bytes(subscription), Row.KEEP);
    }

    private static RowKey key(String owner, String id) {
        return new RowKey(Table.SUBSCRIPTIONS, owner, id);
    }

    private static Subscription decode(Row row) {
        return StoredJson.read(row.value(), Subscription.class);
    }
}
