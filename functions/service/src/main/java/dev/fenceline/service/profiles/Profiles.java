package dev.fenceline.service.profiles;

import static java.util.Objects.requireNonNull;

import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.stores.RowScan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The stored profiles, with an index from each tag to its assets. An entry is indexed before its profile is written and
 * unindexed after, so a crash can only leave a spare one, and readers confirm each with the profile. Thread-safe.
 */
public final class Profiles {
    private static final int ATTEMPTS = 20;

    /** @param version higher than any that the asset's profile has had */
    public record Versioned(AssetProfile profile, long version) {}

    private static final Versioned ABSENT = new Versioned(AssetProfile.NONE, 0);

    private record Edit(AssetKey key, Versioned before, Versioned after) {
        boolean creates() {
            return before.version == 0;
        }
    }

    private final RowStore rows;
    private final ServiceClock clock;
    private final ProfileCount count;

    public Profiles(RowStore rows, ServiceClock clock) {
        this(rows, clock, Limits.OWNER_PROFILES);
    }

    Profiles(RowStore rows, ServiceClock clock, int ownerLimit) {
        this.rows = rows;
        this.clock = clock;
        this.count = new ProfileCount(rows, clock, ownerLimit);
    }

    public Optional<AssetProfile> find(AssetKey key) {
        return rows.get(rowKey(key)).map(row -> decode(row).profile);
    }

    /** The profiles that exist. */
    public Map<AssetKey, AssetProfile> findAll(List<AssetKey> keys) {
        Map<AssetKey, AssetProfile> found = new HashMap<>();
        read(keys).forEach((key, stored) -> found.put(key, stored.profile));
        return found;
    }

    /** The ids of the assets with a tag, in UTF-8 order. A page may be short. */
    public Page<String> assetIdsTagged(String owner, String tag, Paging paging) {
        Page<AssetKey> indexed = RowScan.partition(rows, Table.PROFILES, tagPartition(owner, tag), paging)
                .map(row -> new AssetKey(owner, RowScan.position(row)));
        Map<AssetKey, AssetProfile> profiles = findAll(indexed.items());
        return new Page<>(
                indexed.items().stream()
                        .filter(key -> profiles.getOrDefault(key, AssetProfile.NONE)
                                .tags()
                                .contains(tag))
                        .map(AssetKey::asset)
                        .toList(),
                indexed.next());
    }

    /**
     * Applies each asset's change to its latest profile, so that changes made at once all take effect. Safe to repeat.
     *
     * @param changes by asset id
     * @return the resulting profiles by asset id, in the order of {@code changes}
     */
    public Map<String, Versioned> change(String owner, Map<String, UnaryOperator<AssetProfile>> changes) {
        Map<String, Versioned> results = new LinkedHashMap<>();
        List<AssetKey> left =
                changes.keySet().stream().map(id -> new AssetKey(owner, id)).toList();
        for (int attempt = 0; !left.isEmpty(); attempt++) {
            requireAttemptLeft(attempt);
            Map<AssetKey, Versioned> stored = read(left);
            List<Edit> edits = new ArrayList<>();
            for (AssetKey key : left) {
                Versioned before = stored.getOrDefault(key, ABSENT);
                Versioned after =
                        next(before, requireNonNull(changes.get(key.asset())).apply(before.profile));
                results.put(key.asset(), after);
                if (after.version != before.version) {
                    edits.add(new Edit(key, before, after));
                }
            }
            left = write(owner, edits);
        }
        return results;
    }

    /** Does nothing if there is no profile. */
    public void delete(AssetKey key) {
        for (int attempt = 0; ; attempt++) {
            requireAttemptLeft(attempt);
            Versioned stored = rows.get(rowKey(key)).map(Profiles::decode).orElse(null);
            if (stored == null) {
                return;
            }
            if (rows.write(new RowWrite(rowKey(key), null, RowWrite.Condition.VERSION_IS, stored.version))) {
                rows.writeAll(unindex(key, stored, AssetProfile.NONE).toList());
                count.add(key.owner(), -1);
                return;
            }
        }
    }

    /** Versions follow the clock, so that a profile made after a deletion outranks a change from before it. */
    private Versioned next(Versioned before, AssetProfile profile) {
        return before.version > 0 && profile.equals(before.profile)
                ? before
                : new Versioned(profile, Math.max(before.version + 1, clock.nowMillis()));
    }

    /** Returns the assets whose profile another writer changed first. */
    private List<AssetKey> write(String owner, List<Edit> edits) {
        count.requireRoom(owner, (int) edits.stream().filter(Edit::creates).count());
        rows.writeAll(edits.stream().flatMap(Profiles::index).toList());
        List<Boolean> written = rows.writeAll(edits.stream().map(Profiles::put).toList());
        List<Edit> won = new ArrayList<>();
        List<AssetKey> lost = new ArrayList<>();
        for (int i = 0; i < edits.size(); i++) {
            if (written.get(i)) {
                won.add(edits.get(i));
            } else {
                lost.add(edits.get(i).key);
            }
        }
        count.add(owner, won.stream().filter(Edit::creates).count());
        rows.writeAll(won.stream()
                .flatMap(edit -> unindex(edit.key, edit.before, edit.after.profile))
                .toList());
        return lost;
    }

    private static RowWrite put(Edit edit) {
        byte[] value = Binary.encode(out -> ProfileFormat.write(out, edit.after.profile));
        var row = new Row(rowKey(edit.key), edit.after.version, value, Row.KEEP);
        return edit.creates()
                ? RowWrite.create(row)
                : new RowWrite(row.key(), row, RowWrite.Condition.VERSION_IS, edit.before.version);
    }

    private static Stream<RowWrite> index(Edit edit) {
        return tagRows(edit.key, edit.after.profile, edit.before.profile)
                .map(key -> RowWrite.putUnlessNewer(new Row(key, edit.after.version, new byte[0], Row.KEEP)));
    }

    private static Stream<RowWrite> unindex(AssetKey key, Versioned before, AssetProfile after) {
        return tagRows(key, before.profile, after).map(row -> RowWrite.deleteUnlessNewer(row, before.version));
    }

    /** The index entries of the tags that one profile has and the other lacks. */
    private static Stream<RowKey> tagRows(AssetKey key, AssetProfile having, AssetProfile lacking) {
        return having.tags().stream()
                .filter(tag -> !lacking.tags().contains(tag))
                .map(tag -> new RowKey(Table.PROFILES, tagPartition(key.owner(), tag), key.asset()));
    }

    private Map<AssetKey, Versioned> read(List<AssetKey> keys) {
        Map<RowKey, AssetKey> assets = new LinkedHashMap<>();
        keys.forEach(key -> assets.put(rowKey(key), key));
        Map<AssetKey, Versioned> found = new HashMap<>();
        for (Row row : rows.getAll(List.copyOf(assets.keySet()))) {
            found.put(requireNonNull(assets.get(row.key())), decode(row));
        }
        return found;
    }

    private static Versioned decode(Row row) {
        return new Versioned(Binary.decode("a profile", row.value(), ProfileFormat::read), row.version());
    }

    private static void requireAttemptLeft(int attempt) {
        if (attempt == ATTEMPTS) {
            throw new StoreUnavailableException("Too many requests are changing one profile at once.");
        }
    }

    private static RowKey rowKey(AssetKey key) {
        return new RowKey(Table.PROFILES, RowKey.partitionOf("asset", key.owner(), key.asset()), "profile");
    }

    private static String tagPartition(String owner, String tag) {
        return RowKey.partitionOf("tag", owner, tag);
    }
}
