package dev.fenceline.aws.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.UnreadableDataException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * An asset's item. Each asset has a partition key of its own, so that a fleet spreads over the table. Neither index
 * key changes with an ordinary ping, which therefore costs one write unit.
 */
public final class AssetItemFormat {
    /** Both indexes spread over this many partitions. Part of the stored format. */
    static final int SHARDS = 16;

    static final String OWNER_SHARD = "ownerShard";
    static final String ASSET = "asset";
    static final String DUE_SHARD = "dueShard";
    static final String WAKE_AT_MILLIS = "wakeAt";

    private static final String ID = "pk";

    /** In place of the value: the name of the blob that holds it. */
    private static final String STATE_BLOB = "blob";

    public static final String OUTBOX = "outbox";

    /** For the template's stream filter, because Lambda's filters are documented for text and not for binary. */
    private static final String HAS_OUTBOX = "hasOutbox";

    private static final String SEPARATOR = RowKey.partitionOf("", "");

    private AssetItemFormat() {}

    /** Damage is passed on as it is, for the dispatcher to park. */
    public static byte[] unpackOutbox(byte[] attribute) {
        try {
            return Packing.unpack(attribute);
        } catch (UnreadableDataException e) {
            return attribute;
        }
    }

    static Map<String, AttributeValue> encode(AssetStore.Write write) {
        AssetStore.Item asset = write.item();
        int shard = Math.floorMod(asset.key().asset().hashCode(), SHARDS);
        Map<String, AttributeValue> item = Items.of(asset.version(), asset.state(), asset.evictAtMillis());
        item.putAll(encodeKey(asset.key()));
        item.put(OWNER_SHARD, ownerShard(asset.key().owner(), shard));
        item.put(ASSET, fromS(asset.key().asset()));
        if (asset.wakeAtMillis() != AssetStore.NEVER) {
            item.put(DUE_SHARD, Items.number(shard));
            item.put(WAKE_AT_MILLIS, Items.number(asset.wakeAtMillis()));
        }
        if (write.outbox() != null) {
            item.put(OUTBOX, Items.packed(write.outbox()));
            item.put(HAS_OUTBOX, fromS("y"));
        }
        return item;
    }

    static Map<String, AttributeValue> withStateIn(String blob, Map<String, AttributeValue> item) {
        Map<String, AttributeValue> pointer = new HashMap<>(item);
        pointer.remove(Items.VALUE);
        pointer.put(STATE_BLOB, fromS(blob));
        return pointer;
    }

    static Optional<String> stateBlob(Map<String, AttributeValue> item) {
        return Optional.ofNullable(item.get(STATE_BLOB)).map(AttributeValue::s);
    }

    /** Without the attributes' names and the numbers. */
    static int contentBytes(Map<String, AttributeValue> item) {
        int bytes = 0;
        for (AttributeValue value : item.values()) {
            bytes += value.b() == null ? 0 : value.b().asByteArrayUnsafe().length;
            bytes += value.s() == null ? 0 : value.s().getBytes(UTF_8).length;
        }
        return bytes;
    }

    static AssetStore.Item decode(Map<String, AttributeValue> item, byte[] state) {
        return new AssetStore.Item(
                decodeKey(item),
                Items.version(item),
                state,
                Items.numberOr(item, WAKE_AT_MILLIS, AssetStore.NEVER),
                Items.evictAtMillis(item));
    }

    static Map<String, AttributeValue> encodeKey(AssetKey key) {
        return Map.of(ID, fromS(id(key)));
    }

    static String id(AssetKey key) {
        return key.owner() + SEPARATOR + key.asset();
    }

    static AssetKey decodeKey(Map<String, AttributeValue> item) {
        return keyOf(Items.text(item, ID));
    }

    static AssetKey keyOf(String id) {
        int separator = id.indexOf(SEPARATOR);
        return new AssetKey(id.substring(0, separator), id.substring(separator + SEPARATOR.length()));
    }

    static AttributeValue ownerShard(String owner, int shard) {
        return fromS(owner + SEPARATOR + shard);
    }
}
