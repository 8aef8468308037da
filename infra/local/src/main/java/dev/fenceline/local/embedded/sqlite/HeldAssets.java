package dev.fenceline.local.embedded.sqlite;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.fenceline.formats.value.Faults;
import dev.fenceline.local.embedded.sqlite.SqliteAssets.Way;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.AssetStore.Item;
import dev.fenceline.service.port.AssetStore.Write;
import dev.fenceline.service.port.AssetStore.WriteResult;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Holds recently written assets in memory, and puts off saving a write that moves neither of the item's times. One with
 * an outbox goes into a journal meanwhile. For the others, the stream keeps a record until {@link #save} has run after
 * it: a crash takes an asset back over uneventful writes only, and the evaluator makes them again. Only one process may write. Thread-safe.
 */
public final class HeldAssets implements AssetStore {
    /** Keeps a transaction short, since every other write waits for it. */
    private static final int SAVES_AT_ONCE = 50;

    /** An item's key, and the objects around it. */
    private static final int OVERHEAD_BYTES = 256;

    private final SqliteAssets stored;
    private final long maxUnsavedBytes;
    private final Cache<AssetKey, Item> saved;

    /**
     * An item here hides that in {@link #saved}, which must be brought up to date before it is taken out. It is its own
     * lock, which is taken once for many items: a concurrent map's barriers would make each look-up wait for the last.
     */
    private final Map<AssetKey, Item> unsaved = new HashMap<>();

    private final Lock saving = new ReentrantLock();
    private long unsavedBytes;
    private volatile Predicate<String> mayWake = owner -> true;

    HeldAssets(SqliteAssets stored, long maxBytes) {
        this.stored = stored;
        maxUnsavedBytes = maxBytes / 2;
        saved = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(maxBytes / 2)
                .<AssetKey, Item>weigher((key, item) -> bytesOf(item))
                .build();
    }

    @Override
    public Read read(Collection<AssetKey> keys) {
        List<Item> found = new ArrayList<>(keys.size());
        List<AssetKey> notHeld = new ArrayList<>();
        synchronized (unsaved) {
            for (AssetKey key : keys) {
                Item item = held(key);
                if (item == null) {
                    notHeld.add(key);
                } else {
                    found.add(item);
                }
            }
        }
        if (!notHeld.isEmpty()) {
            found.addAll(stored.read(notHeld));
        }
        return new Read(found, List.of());
    }

    @Override
    public synchronized List<WriteResult> write(List<Write> writes) {
        List<WriteResult> results = new ArrayList<>(writes.size());
        List<SqliteAssets.Change> changes = new ArrayList<>();
        List<Integer> places = new ArrayList<>();
        List<Item> toHold = new ArrayList<>();
        synchronized (unsaved) {
            for (Write write : writes) {
                Item item = write.item();
                Item before = held(item.key());
                boolean isStale = before != null && before.version() != item.version() - 1;
                boolean mayWait = before != null && mayWait(before, item);
                if (!isStale && mayWait && write.outbox() == null) {
                    holdUnsaved(whileUnsaved(item));
                } else if (!isStale) {
                    places.add(results.size());
                    // Before the commit, since a lack of memory does no harm until then.
                    toHold.add(mayWait ? whileUnsaved(item) : item.toHold());
                    changes.add(new SqliteAssets.Change(
                            write, mayWait ? Way.JOURNALED : before != null ? Way.OVER_EARLIER : Way.OVER_PREVIOUS));
                }
                results.add(isStale ? WriteResult.CONFLICT : WriteResult.WRITTEN);
            }
        }
        List<Boolean> written = stored.write(changes);
        try {
            synchronized (unsaved) {
                for (int i = 0; i < written.size(); i++) {
                    if (changes.get(i).way() == Way.JOURNALED) {
                        holdUnsaved(toHold.get(i));
                    } else if (written.get(i)) {
                        noteSaved(toHold.get(i));
                    } else {
                        results.set(places.get(i), WriteResult.CONFLICT);
                    }
                }
            }
        } catch (RuntimeException | Error failure) {
            // What is held is now behind what is committed, so going on would publish the same events again.
            Faults.reportAsUncaught(failure);
            throw failure;
        }
        return results;
    }

    /** Once it returns, every write that had returned before the call is in the database. */
    public void save() {
        stored.pace().inTurn(saving, () -> {
            long lastJournaledId = lastJournaledId();
            saveUnsaved();
            stored.journal().dropThrough(lastJournaledId);
        });
    }

    /** With no write under way, every item in the journal is among the unsaved, or has been replaced. */
    private synchronized long lastJournaledId() {
        return stored.journal().lastId();
    }

    private void saveUnsaved() {
        List<AssetKey> keys = stored.inFileOrder(unsavedKeys());
        for (int from = 0; from < keys.size(); from += SAVES_AT_ONCE) {
            List<Item> items = unsavedAmong(keys.subList(from, Math.min(from + SAVES_AT_ONCE, keys.size())));
            stored.saveStates(items);
            noteSavedUnlessReplaced(items);
        }
    }

    private List<AssetKey> unsavedKeys() {
        synchronized (unsaved) {
            return new ArrayList<>(unsaved.keySet());
        }
    }

    private List<Item> unsavedAmong(List<AssetKey> keys) {
        synchronized (unsaved) {
            return keys.stream().map(unsaved::get).filter(Objects::nonNull).toList();
        }
    }

    @Override
    public List<String> listIds(String owner, String afterAsset, int limit) {
        return stored.listIds(owner, afterAsset, limit);
    }

    /** So few stay in the processor's cache from reading to writing. */
    @Override
    public int assetsPerRound() {
        return 200;
    }

    @Override
    public boolean sharesCommits() {
        return true;
    }

    /** Has {@link #forEachDue} leave out the assets of owners for whom the test fails. */
    public void wakeOnlyIf(Predicate<String> mayWake) {
        this.mayWake = mayWake;
    }

    @Override
    public void forEachDue(long nowMillis, Predicate<List<AssetKey>> page) {
        stored.forEachDue(nowMillis, due -> {
            List<AssetKey> allowed =
                    due.stream().filter(key -> mayWake.test(key.owner())).toList();
            return allowed.isEmpty() || page.test(allowed);
        });
    }

    private @Nullable Item held(AssetKey key) {
        Item item = unsaved.get(key);
        return item != null ? item : saved.getIfPresent(key);
    }

    /** Encoded, several times as many fit. */
    private Item whileUnsaved(Item item) {
        return unsavedBytes < maxUnsavedBytes / 4 ? item.toHold() : item.encoded();
    }

    private void holdUnsaved(Item item) {
        unsavedBytes += bytesOf(item) - bytesOf(unsaved.put(item.key(), item));
    }

    private boolean mayWait(Item before, Item item) {
        return item.wakeAtMillis() == before.wakeAtMillis()
                && item.evictAtMillis() == NEVER
                && (unsavedBytes < maxUnsavedBytes
                        || (unsaved.containsKey(item.key()) && unsavedBytes < maxUnsavedBytes * 5 / 4));
    }

    private synchronized void noteSavedUnlessReplaced(List<Item> items) {
        synchronized (unsaved) {
            for (Item item : items) {
                if (item.equals(unsaved.get(item.key()))) {
                    noteSaved(item);
                }
            }
        }
    }

    /** An item that the database may evict is not held. */
    private void noteSaved(Item item) {
        if (item.evictAtMillis() == NEVER) {
            saved.put(item.key(), item.toHold());
        } else {
            saved.invalidate(item.key());
        }
        unsavedBytes -= bytesOf(unsaved.remove(item.key()));
    }

    private static int bytesOf(@Nullable Item item) {
        return item == null ? 0 : OVERHEAD_BYTES + item.content().sizeBytes();
    }
}
