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
import java.time.Duration;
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

    private static final Stored ABSENT = new Stored(new Versioned(AssetProfile.NONE, 0), false);

    /** Longer than a record can wait in the stream. */
    private static final long KEEP_DELETION_MILLIS = Duration.ofDays(15).toMillis();

    /** @param exists false if the row only holds the version of a deletion */
    private record Stored(Versioned versioned, boolean exists) {}

    private record Edit(AssetKey key, Versioned before, Versioned after, boolean creates) {}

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
        return rows.get(rowKey(key))
                .map(Profiles::decode)
                .filter(Stored::exists)
                .map(stored -> stored.versioned.profile);
    }

    /** The profiles that exist. */
    public Map<AssetKey, AssetProfile> findAll(List<AssetKey> keys) {
        Map<AssetKey, AssetProfile> found = new HashMap<>();
        read(keys).forEach((key, stored) -> {
            if (stored.exists) {
                found.put(key, stored.versioned.profile);
            }
        });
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
            Map<AssetKey, Stored> found = read(left);
            List<Edit> edits = new ArrayList<>();
            for (AssetKey key : left) {
                Stored stored = found.getOrDefault(key, ABSENT);
                Versioned before = stored.versioned;
                AssetProfile changed = requireNonNull(changes.get(key.asset())).apply(before.profile);
                Versioned after = stored.exists && changed.equals(before.profile)
                        ? before
                        : new Versioned(changed, nextVersion(before));
                results.put(key.asset(), after);
                if (after.version != before.version) {
                    edits.add(new Edit(key, before, after, !stored.exists));
                }
            }
            left = write(owner, edits);
        }
        return results;
    }

    /** Returns the deletion's version, by which the evaluator knows the changes that came before it from those after. */
    public long delete(AssetKey key) {
        for (int attempt = 0; ; attempt++) {
            requireAttemptLeft(attempt);
            Stored stored = rows.get(rowKey(key)).map(Profiles::decode).orElse(ABSENT);
            var deletion = new Row(
                    rowKey(key), nextVersion(stored.versioned), new byte[0], clock.nowMillis() + KEEP_DELETION_MILLIS);
            if (rows.write(replace(stored.versioned, deletion))) {
                rows.writeAll(unindex(key, stored.versioned, AssetProfile.NONE).toList());
                count.add(key.owner(), stored.exists ? -1 : 0);
                return deletion.version();
            }
        }
    }

    /** Versions follow the clock, so that they go on rising once a deletion's row has been evicted. */
    private long nextVersion(Versioned before) {
        return Math.max(before.version + 1, clock.nowMillis());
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
        return replace(edit.before, new Row(rowKey(edit.key), edit.after.version, value, Row.KEEP));
    }

    private static RowWrite replace(Versioned before, Row row) {
        return before.version == 0
                ? RowWrite.create(row)
                : new RowWrite(row.key(), row, RowWrite.Condition.VERSION_IS, before.version);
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

    private Map<AssetKey, Stored> read(List<AssetKey> keys) {
        Map<RowKey, AssetKey> assets = new LinkedHashMap<>();
        keys.forEach(key -> assets.put(rowKey(key), key));
        Map<AssetKey, Stored> found = new HashMap<>();
        for (Row row : rows.getAll(List.copyOf(assets.keySet()))) {
            found.put(requireNonNull(assets.get(row.key())), decode(row));
        }
        return found;
    }

    private static Stored decode(Row row) {
        boolean exists = row.value().length > 0;
        return new Stored(
                new Versioned(
                        exists ? Binary.decode("a profile", row.value(), ProfileFormat::read) : AssetProfile.NONE,
                        row.version()),
                exists);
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
