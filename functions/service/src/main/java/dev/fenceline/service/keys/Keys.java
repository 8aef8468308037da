package dev.fenceline.service.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.audit.Action;
import dev.fenceline.service.audit.Actor;
import dev.fenceline.service.audit.AuditLog;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.stores.RowScan;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Issues, lists and revokes keys. A key is stored twice: under its id, which makes it valid, and under its owner, for
 * listing. The store evicts both some time after the key has expired.
 */
public final class Keys {
    /** The id of the key that {@code serve} is started with. */
    static final String OPERATOR_ID = "operator";

    private static final Pattern FORM = Pattern.compile("fl_([0-9a-f]{24})_[0-9a-f]{64}");

    private static final int MAX_NAME_CHARACTERS = 256;
    private static final Duration MAX_SHARE_TIME = Duration.ofDays(7);
    private static final long LAST_EXPIRY_MILLIS =
            Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();

    /** A new key. This is the only time that {@code key} is known. */
    public record Issued(ApiKey stored, String key) {
        @Override
        public String toString() {
            return stored.id();
        }
    }

    private final RowStore rows;
    private final ServiceClock clock;
    private final AuditLog audit;

    public Keys(RowStore rows, ServiceClock clock, AuditLog audit) {
        this.rows = rows;
        this.audit = audit;
        this.clock = clock;
    }

    public Issued create(String owner, Scope scope, @Nullable String assetId) {
        return create(owner, new KeyRequest(scope, assetId, null, null, null, null));
    }

    /** For an operator, who needs no key to make one. */
    public Issued create(String owner, KeyRequest request) {
        if (request.scope() == Scope.SHARE) {
            throw new Problem(KeyProblem.INVALID_SHARE, "scope", "Only a running service can make a share key.");
        }
        Issued issued = draft(owner, request);
        return audit.record(
                new Actor(owner, null, null), Action.KEY_CREATED, List.of(issued.stored.id()), () -> activate(issued));
    }

    /** Makes the key that {@code serve} was started with valid in a service that is started with none. Safe to repeat. */
    public void storeOperatorKey(String owner, String key) {
        String id = idOf(key);
        if (find(id).filter(known -> known.sha256Hex().equals(hash(key))).isEmpty()) {
            var stored = new ApiKey(
                    id,
                    owner,
                    Scope.ADMIN,
                    null,
                    null,
                    null,
                    "FENCELINE_ADMIN_KEY",
                    hash(key),
                    clock.nowMillis(),
                    null);
            audit.record(
                    new Actor(owner, null, null),
                    Action.KEY_CREATED,
                    List.of(id),
                    () -> activate(new Issued(stored, key)));
        }
    }

    /** A key that is not valid until it is activated. */
    public Issued draft(String owner, KeyRequest request) {
        check(request);
        String id = Ids.random("");
        String key = "fl_" + id + "_" + HexFormat.of().formatHex(Ids.randomBytes(32));
        var stored = new ApiKey(
                id,
                Ids.check("owner", owner),
                request.scope(),
                request.assetId(),
                request.fenceId(),
                request.consumer(),
                request.name(),
                hash(key),
                clock.nowMillis(),
                request.expiresAtMillis());
        return new Issued(stored, key);
    }

    public Issued activate(Issued draft) {
        ApiKey key = draft.stored;
        // Listed first and unlisted last, so that no crash leaves a valid key that its owner cannot see.
        for (RowKey row : List.of(listed(key.owner(), key.id()), valid(key.id()))) {
            rows.write(RowWrite.put(
                    new Row(row, 1, Json.bytes(key), requireNonNullElse(key.expiresAtMillis(), Row.KEEP))));
        }
        return draft;
    }

    /** Those that have not expired. A page may be short. */
    public Page<ApiKey> list(String owner, Paging paging) {
        return RowScan.page(
                        rows,
                        List.of(RowRange.after(Table.KEYS, ownerPartition(owner), null)),
                        paging,
                        read -> read.stream().filter(this::isInForce).toList())
                .map(Keys::decode);
    }

    /** @throws Problem unless the list has it */
    public ApiKey existing(String owner, String id) {
        // The id is not repeated: people paste the key itself here.
        return rows.get(listed(owner, id))
                .filter(this::isInForce)
                .map(Keys::decode)
                .orElseThrow(() -> new Problem(KeyProblem.NO_SUCH_KEY, null, "There is no key with that id."));
    }

    public void revoke(String owner, String id) {
        ApiKey key = existing(owner, id);
        rows.write(RowWrite.delete(valid(key.id())));
        rows.write(RowWrite.delete(listed(owner, key.id())));
    }

    /** The id within a key. Only the operator's may lack one. */
    static String idOf(String key) {
        Matcher form = FORM.matcher(key);
        return form.matches() ? form.group(1) : OPERATOR_ID;
    }

    Optional<ApiKey> find(String id) {
        return rows.get(valid(id)).map(Keys::decode);
    }

    /** Keys hold 256 random bits, so a slow hash would add nothing. */
    static String hash(String key) {
        return HexFormat.of().formatHex(Ids.sha256(key.getBytes(UTF_8)));
    }

    private void check(KeyRequest request) {
        Access.of(request.scope(), request.assetId(), request.fenceId(), request.consumer());
        String name = request.name();
        if (name != null
                && (name.isBlank()
                        || name.codePointCount(0, name.length()) > MAX_NAME_CHARACTERS
                        || name.chars().anyMatch(Character::isISOControl))) {
            throw new Problem(
                    KeyProblem.INVALID_KEY_NAME,
                    "name",
                    "name must be one line of 1 to " + MAX_NAME_CHARACTERS + " characters.");
        }
        Long expiresAtMillis = request.expiresAtMillis();
        if (expiresAtMillis != null && (expiresAtMillis <= clock.nowMillis() || expiresAtMillis > LAST_EXPIRY_MILLIS)) {
            throw new Problem(
                    KeyProblem.INVALID_EXPIRY,
                    "expires_at",
                    "expires_at must lie in the future, and before the year 10000.");
        }
        if (request.scope() == Scope.SHARE
                && (expiresAtMillis == null || expiresAtMillis > clock.nowMillis() + MAX_SHARE_TIME.toMillis())) {
            throw new Problem(
                    KeyProblem.INVALID_EXPIRY,
                    "expires_at",
                    "A share key needs an expires_at, at most " + MAX_SHARE_TIME.toDays() + " days from now.");
        }
    }

    private boolean isInForce(Row row) {
        return !decode(row).hasExpiredBy(clock.nowMillis());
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
