package dev.fenceline.service.port;

import java.time.Duration;
import java.util.List;

/** The durable stream that feeds the evaluator. Entries of one asset, appended by successive calls, keep their order. */
public interface RecordStream {
    record Entry(AssetKey key, Payload payload) {
        public Entry(AssetKey key, byte[] data) {
            this(key, new Payload.Encoded(data));
        }

        public byte[] data() {
            return payload.toBytes();
        }
    }

    /** Returns the entries that were not stored, for the caller to try again. All others are durable. */
    List<Entry> append(List<Entry> entries);

    /**
     * As {@link #append}, for a request of which only the answer rests on these records. A stream that holds back every
     * answer may return before they are stored, and fail the answer instead.
     */
    default List<Entry> appendBeforeAnswer(List<Entry> entries) {
        return append(entries);
    }

    /**
     * How long an owner should wait before sending more, because so much of theirs is waiting; zero if they need not.
     * Ingest asks before it reads a request's pings, so this must be quick. It does not bind {@link #append}: timers,
     * removals and redrives always get through.
     */
    default Duration pushBack(String owner) {
        return Duration.ZERO;
    }
}
