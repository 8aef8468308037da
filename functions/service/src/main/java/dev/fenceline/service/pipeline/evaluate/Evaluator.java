package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.engine.Judge;
import dev.fenceline.service.Backend;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.port.StreamPosition;
import java.util.List;

/** Judges batches of stream records. Thread-safe, and safe to run twice, or twice at once, on the same records. */
public final class Evaluator {
    @SuppressWarnings("ArrayRecordComponent")
    public record Received(StreamPosition position, byte[] data) {}

    private final Backend backend;
    private final Catalogues catalogues;
    private final Judge judge;

    public Evaluator(Backend backend, Catalogues catalogues) {
        this.backend = backend;
        this.catalogues = catalogues;
        this.judge = new Judge(backend.settings().assetTtl().toMillis(), AssetRun.TRANSITIONS_PER_WRITE);
    }

    /** Returns how many records, from the first, are done with. The rest met a passing fault, and must be given again. */
    public int evaluate(List<Received> records) {
        return new Batch(backend, catalogues, judge, records).run();
    }
}
