package dev.fenceline.aws.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.aws.sdk.Calls;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.sdk.Stack;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.port.UnreadableDataException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Asset states that are too large for their DynamoDB item. Each is a blob with a name of its own, written before the item that
 * names it, so rival writers never touch each other's. The write that replaces the item deletes it, and
 * {@link #collect} takes those that a crash, a lost race or an eviction left.
 */
public final class LargeStates {
    /** A blob this old that no item names will never be named, because its writer has timed out. */
    public static final Duration GRACE = Duration.ofMinutes(5);

    static final String PREFIX = "states/";
    private static final Pattern NAME = Pattern.compile(PREFIX + "(\\d{1,18})-\\w+");

    /** A blob starts with its asset's key, which can be too long for a name. This holds the longest. */
    private static final int KEY_BYTES = 2048;

    private final BlobStore blobs;
    private final DynamoTable table;
    private final Telemetry telemetry;
    private final ServiceClock clock;

    public LargeStates(Stack stack, Telemetry telemetry, ServiceClock clock) {
        this.blobs = new S3BlobStore(stack, Resource.DATA_BUCKET);
        this.table = new DynamoTable(stack, Resource.ASSETS_TABLE);
        this.telemetry = telemetry;
        this.clock = clock;
    }

    /** Deletes the blobs that no item names, and returns how many. Those not reached within the budget have the same chance next time. */
    public long collect(Duration budget) {
        long startMillis = clock.nowMillis();
        List<String> names = new ArrayList<>(blobs.list(PREFIX));
        names.removeIf(name -> !wasMadeBefore(name, startMillis - GRACE.toMillis()));
        Collections.shuffle(names);
        return Collections.frequency(
                Calls.inParallel(
                        names, name -> clock.nowMillis() - startMillis < budget.toMillis() && deleteIfUnused(name)),
                true);
    }

    String newName() {
        return Ids.random(PREFIX + clock.nowMillis() + "-");
    }

    void put(String name, AssetStore.Item item) {
        byte[] state = Packing.pack(item.state());
        blobs.put(
                name,
                ByteBuffer.allocate(KEY_BYTES + state.length)
                        .put(AssetItemFormat.id(item.key()).getBytes(UTF_8))
                        .put(KEY_BYTES, state)
                        .array());
    }

    /**
     * Empty if a later write has replaced it.
     *
     * @throws UnreadableDataException if it is damaged, or is gone though the item still names it
     */
    Optional<byte[]> get(AssetKey key, String name) {
        Optional<byte[]> blob = blobs.get(name);
        if (blob.isEmpty() && isNamedBy(key, name)) {
            throw new UnreadableDataException("The state " + name + " is missing.");
        }
        return blob.map(
                bytes -> Packing.unpack(Arrays.copyOfRange(bytes, Math.min(KEY_BYTES, bytes.length), bytes.length)));
    }

    /** Never fails, since the write that replaced it has succeeded. */
    void discard(String name) {
        try {
            blobs.delete(name);
        } catch (StoreUnavailableException e) {
            telemetry.warn("A replaced state is left for the sweep.", e);
        }
    }

    private boolean deleteIfUnused(String name) {
        boolean unused = blobs.getPart(name, 0, KEY_BYTES)
                .map(padded -> AssetItemFormat.keyOf(new String(padded, UTF_8).replace("\0", "")))
                .filter(key -> !isNamedBy(key, name))
                .isPresent();
        if (unused) {
            blobs.delete(name);
        }
        return unused;
    }

    private boolean isNamedBy(AssetKey key, String name) {
        DynamoTable.BatchRead read = table.readConsistently(List.of(AssetItemFormat.encodeKey(key)));
        if (!read.unreadKeys().isEmpty()) {
            throw new StoreUnavailableException("DynamoDB left an asset unread.");
        }
        return read.items().stream()
                .anyMatch(item -> AssetItemFormat.stateBlob(item).equals(Optional.of(name)));
    }

    private static boolean wasMadeBefore(String name, long timeMillis) {
        Matcher parts = NAME.matcher(name);
        return parts.matches() && Long.parseLong(parts.group(1)) < timeMillis;
    }
}
