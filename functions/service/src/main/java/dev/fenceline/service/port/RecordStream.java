package dev.fenceline.service.port;

import java.util.List;

/** The durable stream that feeds the evaluator. Entries of one asset, appended by successive calls, keep their order. */
public interface RecordStream {
    @SuppressWarnings("ArrayRecordComponent")
    record Entry(AssetKey key, byte[] data) {}

    /** Returns the entries that were not stored, for the caller to try again. All others are durable. */
    List<Entry> append(List<Entry> entries);
}
