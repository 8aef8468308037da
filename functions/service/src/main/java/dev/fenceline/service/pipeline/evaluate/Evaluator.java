package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.engine.Downtime;
import dev.fenceline.engine.Judge;
import dev.fenceline.service.assets.AssetReader;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.Payload;
import dev.fenceline.service.port.StreamPosition;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.stores.Parking;
import dev.fenceline.service.visits.Ledger;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Judges batches of stream records. Thread-safe, and safe to run twice, or twice at once, on the same records. */
public final class Evaluator {
    public record Received(StreamPosition position, Payload payload) {
        public Received(StreamPosition position, byte[] data) {
            this(position, new Payload.Encoded(data));
        }

        public byte[] data() {
            return payload.toBytes();
        }
    }

    /**
     * @param done how many records, from the first, are done with; the rest must be given again
     * @param stoppedEarly whether the rest was left only to bound the work, and not for a fault
     */
    public record Progress(int done, boolean stoppedEarly) {}

    public record Ports(
            AssetStore assets,
            AssetReader reader,
            Catalogues catalogues,
            Parking parking,
            Telemetry telemetry,
            Supplier<Downtime> downtime) {}

    private final Ports ports;
    private final Ledger ledger;
    private final Eraser eraser;
    private final Settings settings;

    public Evaluator(Ports ports, Ledger ledger, Eraser eraser, Settings settings) {
        this.ports = ports;
        this.ledger = ledger;
        this.eraser = eraser;
        this.settings = settings;
    }

    /** Returns how many records, from the first, are done with. The rest met a passing fault, and must be given again. */
    public int evaluate(List<Received> records) {
        return evaluate(records, Integer.MAX_VALUE, () -> false).done;
    }

    /**
     * Stops after about so many writes with events, so that the caller can turn to another owner.
     *
     * @param isTimeUp stops it sooner, since one such write can take a thousand times as long as another
     */
    public Progress evaluate(List<Received> records, int maxWrites, BooleanSupplier isTimeUp) {
        Judge judge = settings.judge().withDowntime(ports.downtime.get());
        return new Batch(ports, new Evaluation(judge, ledger, eraser, settings), records, maxWrites, isTimeUp).run();
    }
}
