package dev.fenceline.service.pipeline.stream;

import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.stores.Backoff;
import java.util.List;
import java.util.function.UnaryOperator;

/** Puts records on the stream, trying again for those that it turns away. */
public final class RecordAppender {
    private final RecordStream stream;
    private final ServiceClock clock;

    public RecordAppender(RecordStream stream, ServiceClock clock) {
        this.stream = stream;
        this.clock = clock;
    }

    /**
     * Takes at most one record per asset, because the stream keeps no order within a call.
     *
     * @throws StoreUnavailableException unless all are durable
     */
    public void append(List<AssetRecord> records) {
        append(records, stream::append);
    }

    /** As {@link #append}, by {@link RecordStream#appendBeforeAnswer}. */
    public void appendBeforeAnswer(List<AssetRecord> records) {
        append(records, stream::appendBeforeAnswer);
    }

    private void append(List<AssetRecord> records, UnaryOperator<List<RecordStream.Entry>> attempt) {
        List<RecordStream.Entry> entries = records.stream()
                .map(record -> new RecordStream.Entry(record.key(), record.toPayload()))
                .toList();
        int left = Backoff.drain(clock, entries, attempt).size();
        if (left > 0) {
            throw new StoreUnavailableException(
                    "The stream turned away " + left + " of " + records.size() + " records.");
        }
    }
}
