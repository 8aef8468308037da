package dev.fenceline.service.pipeline.evaluate;

import static java.util.Objects.requireNonNull;

import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.port.UnreadableDataException;
import dev.fenceline.service.stores.ParkedKind;
import dev.fenceline.service.stores.Parking;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A batch's records by asset, and what becomes of those that cannot be judged now. */
final class BatchRecords {
    private final List<Evaluator.Received> received;
    private final Parking parking;
    private final Telemetry telemetry;
    private final Map<AssetKey, List<Inputs.Input>> byAsset;
    private int firstUndone;
    private @Nullable RuntimeException passingFault;

    /** Parks the records that cannot be read. */
    BatchRecords(List<Evaluator.Received> received, Parking parking, Telemetry telemetry) {
        this.received = received;
        this.parking = parking;
        this.telemetry = telemetry;
        firstUndone = received.size();
        byAsset = new LinkedHashMap<>(2 * received.size());
        for (int index = 0; index < received.size(); index++) {
            try {
                AssetRecord record = AssetRecord.of(received.get(index).payload());
                byAsset.computeIfAbsent(record.key(), key -> new ArrayList<>(2))
                        .add(new Inputs.Input(index, received.get(index).position(), record));
            } catch (UnreadableDataException e) {
                park(index, 0, e);
            }
        }
    }

    /** In order of their first record. */
    Set<AssetKey> assets() {
        return byAsset.keySet();
    }

    List<Inputs.Input> inputsOf(AssetKey key) {
        return requireNonNull(byAsset.get(key));
    }

    boolean hasOnlyOnePing(AssetKey key) {
        List<Inputs.Input> inputs = inputsOf(key);
        return inputs.size() == 1 && inputs.get(0).record().pings().size() == 1;
    }

    int firstIndexOf(AssetKey key) {
        return inputsOf(key).get(0).batchIndex();
    }

    /** How many records, from the first, are done with. */
    int done() {
        return firstUndone;
    }

    /** A passing fault leaves the asset's records for the next try. Any other would recur, so they are parked. */
    void giveUp(AssetKey key, RuntimeException cause) {
        if (cause instanceof StoreUnavailableException) {
            passingFault = cause;
            retryLater(key);
            return;
        }
        for (Inputs.Input input : inputsOf(key)) {
            // The sweeper sends another tick for as long as one is due.
            if (input.record().content() instanceof AssetRecord.Tick) {
                telemetry.warn("A timer could not be run.", cause);
            } else {
                park(input.batchIndex(), input.record().arrivalMillis(), cause);
            }
        }
    }

    void retryLater(AssetKey key) {
        leaveFrom(firstIndexOf(key));
    }

    void leaveFrom(int index) {
        firstUndone = Math.min(firstUndone, index);
    }

    /** Returns whether a fault has left any record undone so far. */
    boolean warnOfFaults() {
        if (firstUndone < received.size()) {
            telemetry.warn((received.size() - firstUndone) + " stream records will be tried again.", passingFault);
        }
        return firstUndone < received.size();
    }

    private void park(int index, long arrivalMillis, RuntimeException cause) {
        try {
            parking.park(
                    ParkedKind.STREAM_RECORD, arrivalMillis, received.get(index).data(), cause);
        } catch (StoreUnavailableException e) {
            passingFault = e;
            leaveFrom(index);
        }
    }
}
