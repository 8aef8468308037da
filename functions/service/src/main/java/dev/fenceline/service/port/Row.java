package dev.fenceline.service.port;

/**
 * A small document.
 *
 * @param evictAtMillis the time from which the store may delete the row, perhaps days late
 */
@SuppressWarnings("ArrayRecordComponent")
public record Row(RowKey key, long version, byte[] value, long evictAtMillis) {
    public static final long KEEP = Long.MAX_VALUE;
}
