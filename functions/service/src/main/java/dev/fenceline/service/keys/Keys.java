package dev.fenceline.service.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.stores.RowScan;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Issues, lists and revokes keys. A key is stored twice: under its id, which makes it valid, and under its owner, for listing. */
public final class Keys {
    private static final Pattern FORM = Pattern.compile("fl_([0-9a-f]{24})_[0-9a-f]{64}");

    /** A new key. This is the only time that {@code key} is known. */
    public record Issued(ApiKey stored, String key) {
        @Override
        public String toString() {
            return stored.id();
        }
    }

    private final RowStore rows;
    private final ServiceClock clock;

    public Keys(RowStore rows, ServiceClock clock) {
        this.rows = rows;
        this.clock = clock;
    }

    public Issued create(String owner, Scope scope, @Nullable String assetId) {
        if (assetId != null && scope != Scope.INGEST) {
            throw new Problem(
                    KeyProblem.ASSET_NEEDS_INGEST_SCOPE, "asset_id", "Only an ingest key can be bound to an asset.");
        }
        String id = Ids.random("");
        String key = "fl_" + id + "_" + HexFormat.of().formatHex(Ids.randomBytes(32));
        var stored = new ApiKey(id, Ids.check("owner", owner), scope, assetId, hash(key), clock.nowMillis());
        // Listed first and unlisted last, so that no crash leaves a valid key that its owner cannot see.
        for (RowKey row : List.of(listed(owner, id), valid(id))) {
            rows.write(RowWrite.put(new Row(row, 1, Json.bytes(stored), Row.KEEP)));
        }
        return new Issued(stored, key);
    }

    public Page<ApiKey> list(String owner, Paging paging) {
        return RowScan.partition(rows, Table.KEYS, ownerPartition(owner), paging)
                .map(Keys::decode);
    }

    public void revoke(String owner, String id) {
        if (rows.get(listed(owner, id)).isEmpty()) {
            // The id is not repeated: people paste the key itself here.
            throw new Problem(KeyProblem.NO_SUCH_KEY, null, "There is no key with that id.");
        }
        rows.write(RowWrite.delete(valid(id)));
        rows.write(RowWrite.delete(listed(owner, id)));
    }

    /** The id within a key, if it has the form of one. */
    static Optional<String> idOf(String key) {
        Matcher form = FORM.matcher(key);
        return form.matches() ? Optional.of(form.group(1)) : Optional.empty();
    }

    Optional<ApiKey> find(String id) {
        return rows.get(valid(id)).map(Keys::decode);
    }

    /** Keys hold 256 random bits, so a slow hash would add nothing. */
    static String hash(String key) {
        return HexFormat.of().formatHex(Ids.sha256(key.getBytes(UTF_8)));
    }

    private static ApiKey decode(Row row) {
        return StoredJson.read(row.value(), ApiKey.class);
    }

    private static RowKey valid(String id) {
        return new RowKey(Table.KEYS, RowKey.partitionOf("key", id), "key");
    }

    private static RowKey listed(String owner, String id) {
        return new RowKey(Table.KEYS, ownerPartition(owner), id);
    }

    private static String ownerPartition(String owner) {
        return RowKey.partitionOf("owner", owner);
    }
}
