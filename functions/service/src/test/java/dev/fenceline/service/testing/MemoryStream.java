package dev.fenceline.service.testing;

import dev.fenceline.service.pipeline.evaluate.Evaluator;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.port.StreamPosition;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** A stream of one shard that keeps every record. */
public final class MemoryStream implements RecordStream {
    private final List<Evaluator.Received> records = new ArrayList<>();

    @Override
    public synchronized List<Entry> append(List<Entry> entries) {
        entries.forEach(entry -> records.add(
                new Evaluator.Received(new StreamPosition("0", BigInteger.valueOf(records.size())), entry.data())));
        return List.of();
    }

    /** The records from an offset on. */
    public synchronized List<Evaluator.Received> from(int offset) {
        return List.copyOf(records.subList(offset, records.size()));
    }
}
