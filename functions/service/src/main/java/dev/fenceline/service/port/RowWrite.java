package dev.fenceline.service.port;

import org.jspecify.annotations.Nullable;

/**
 * Puts a row, or deletes it if {@code row} is null, on a condition.
 *
 * @param version what the condition compares the stored version with
 */
public record RowWrite(RowKey key, @Nullable Row row, Condition condition, long version) {
    public enum Condition {
        ALWAYS,
        ABSENT,
        /** The row exists, with exactly this version. */
        VERSION_IS,
        /** The row is absent, or has at most this version. */
        NOT_NEWER
    }

    public static RowWrite put(Row row) {
        return new RowWrite(row.key(), row, Condition.ALWAYS, 0);
    }

    public static RowWrite create(Row row) {
        return new RowWrite(row.key(), row, Condition.ABSENT, 0);
    }

    /** Puts the row over the version just before its own, or over no row if its version is 1. */
    public static RowWrite advance(Row row) {
        return row.version() == 1 ? create(row) : new RowWrite(row.key(), row, Condition.VERSION_IS, row.version() - 1);
    }

    public static RowWrite putUnlessNewer(Row row) {
        return new RowWrite(row.key(), row, Condition.NOT_NEWER, row.version());
    }

    public static RowWrite delete(RowKey key) {
        return new RowWrite(key, null, Condition.ALWAYS, 0);
    }

    public static RowWrite deleteUnlessNewer(RowKey key, long version) {
        return new RowWrite(key, null, Condition.NOT_NEWER, version);
    }

    /** @param storedVersion null if there is no such row */
    public boolean holdsOver(@Nullable Long storedVersion) {
        return switch (condition) {
            case ALWAYS -> true;
            case ABSENT -> storedVersion == null;
            case VERSION_IS -> storedVersion != null && storedVersion == version;
            case NOT_NEWER -> storedVersion == null || storedVersion <= version;
        };
    }
}
