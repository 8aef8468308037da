package dev.fenceline.aws.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.service.port.UnreadableDataException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** What the items of all tables have in common. */
final class Items {
    static final String VERSION = "ver";

    /** How DynamoDB sorts strings. */
    static final Comparator<String> UTF8_ORDER =
            Comparator.comparing(text -> text.getBytes(UTF_8), Arrays::compareUnsigned);

    private static final String FORMAT = "fmt";
    private static final long CURRENT_FORMAT = 1;
    static final String VALUE = "val";
    private static final String EVICT_AT_MILLIS = "evictAt";
    private static final String TIME_TO_LIVE_SECONDS = "expires";

    private Items() {}

    /** An item that lacks only its keys. */
    static Map<String, AttributeValue> of(long version, byte[] value, long evictAtMillis) {
        Map<String, AttributeValue> item = new HashMap<>();
        item.put(FORMAT, number(CURRENT_FORMAT));
        item.put(VERSION, number(version));
        item.put(VALUE, packed(value));
        if (evictAtMillis != Long.MAX_VALUE) {
            item.put(EVICT_AT_MILLIS, number(evictAtMillis));
            item.put(TIME_TO_LIVE_SECONDS, number(evictAtMillis / 1000 + 1));
        }
        return item;
    }

    static long version(Map<String, AttributeValue> item) {
        return numberOr(item, VERSION, 0);
    }

    static long evictAtMillis(Map<String, AttributeValue> item) {
        return numberOr(item, EVICT_AT_MILLIS, Long.MAX_VALUE);
    }

    /** @throws UnreadableDataException if the item is damaged or of another format */
    static byte[] value(Map<String, AttributeValue> item) {
        long format = numberOr(item, FORMAT, 0);
        AttributeValue value = item.get(VALUE);
        if (format != CURRENT_FORMAT || value == null || value.b() == null) {
            throw new UnreadableDataException("An item of format version " + format + " cannot be read.");
        }
        return Packing.unpack(value.b().asByteArrayUnsafe());
    }

    static String text(Map<String, AttributeValue> item, String name) {
        AttributeValue value = item.get(name);
        if (value == null || value.s() == null) {
            throw new UnreadableDataException("An item lacks the text attribute '" + name + "'.");
        }
        return value.s();
    }

    static long numberOr(Map<String, AttributeValue> item, String name, long ifAbsent) {
        AttributeValue value = item.get(name);
        return value == null || value.n() == null ? ifAbsent : Long.parseLong(value.n());
    }

    static AttributeValue number(long value) {
        return AttributeValue.fromN(Long.toString(value));
    }

    static AttributeValue packed(byte[] value) {
        return AttributeValue.fromB(SdkBytes.fromByteArrayUnsafe(Packing.pack(value)));
    }
}
