package dev.fenceline.service.pipeline.evaluate;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.Judge;
import dev.fenceline.service.Backend;
import dev.fenceline.service.catalogue.Catalogue;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.codec.AssetRecord;
import dev.fenceline.service.ledger.AssetItems;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.ParkedKind;
import dev.fenceline.service.port.Parking;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.UnreadableDataException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One batch's rounds of read, judge and write. A fault of one asset or owner stops no other. */
final class Batch {
    private static final int MAX_CONFLICTS_PER_ASSET = 5;

    private final Backend backend;
    private final Catalogues catalogues;
    private final Judge judge;
    private final List<Evaluator.Received> records;
    private final Map<AssetKey, List<AssetRun.Input>> inputs = new LinkedHashMap<>();
    private final Map<AssetKey, Integer> conflicts = new HashMap<>();
    private final Tally tally = new Tally();
    private int firstUndone;
    private @Nullable RuntimeException passingFault;

    private record Planned(AssetRun run, AssetStore.Write write) {}

    Batch(Backend backend, Catalogues catalogues, Judge judge, List<Evaluator.Received> records) {
        this.backend = backend;
        this.catalogues = catalogues;
        this.judge = judge;
        this.records = records;
        this.firstUndone = records.size();
    }

    int run() {
        groupByAsset();
        List<AssetKey> toRead = new ArrayList<>(inputs.keySet());
        List<AssetRun> runs = new ArrayList<>();
        while (!toRead.isEmpty() || !runs.isEmpty()) {
            runs.addAll(start(toRead));
            // The catalogue is read after the states, so it is never older than the one that wrote them.
            List<Planned> planned = plan(runs);
            toRead = new ArrayList<>();
            runs = new ArrayList<>();
            write(planned, toRead, runs);
        }
        tally.report(backend.telemetry());
        if (firstUndone < records.size()) {
            backend.telemetry()
                    .warn((records.size() - firstUndone) + " stream records will be tried again.", passingFault);
        }
        return firstUndone;
    }

    private void groupByAsset() {
        for (int index = 0; index < records.size(); index++) {
            Evaluator.Received received = records.get(index);
            try {
                AssetRecord record = AssetRecord.fromBytes(received.data());
                inputs.computeIfAbsent(record.key(), key -> new ArrayList<>())
                        .add(new AssetRun.Input(index, received.position(), record));
            } catch (UnreadableDataException e) {
                park(index, 0, e);
            }
        }
    }

    private List<AssetRun> start(List<AssetKey> keys) {
        AssetItems items;
        try {
            items = AssetItems.read(backend, keys);
        } catch (StoreUnavailableException e) {
            keys.forEach(key -> giveUp(key, e));
            return List.of();
        }
        List<AssetRun> runs = new ArrayList<>();
        for (AssetKey key : keys) {
            if (items.unread().contains(key)) {
                retryLater(key);
                continue;
            }
            try {
                runs.add(new AssetRun(key, inputsOf(key), items.found().get(key), judge, backend.settings()));
            } catch (UnreadableDataException e) {
                giveUp(key, e);
            }
        }
        return runs;
    }

    private List<Planned> plan(List<AssetRun> runs) {
        List<Planned> planned = new ArrayList<>();
        runs.stream()
                .collect(Collectors.groupingBy(run -> run.key().owner(), LinkedHashMap::new, Collectors.toList()))
                .forEach((owner, ownersRuns) -> {
                    try {
                        planned.addAll(catalogues.read(owner, catalogue -> plan(ownersRuns, catalogue)));
                    } catch (RuntimeException e) {
                        ownersRuns.forEach(run -> giveUp(run.key(), e));
                    }
                });
        return planned;
    }

    private List<Planned> plan(List<AssetRun> runs, Catalogue catalogue) {
        List<Planned> planned = new ArrayList<>();
        for (AssetRun run : runs) {
            try {
                AssetStore.Write write = run.nextWrite(catalogue);
                if (write == null) {
                    tally.add(run.tally());
                } else {
                    planned.add(new Planned(run, write));
                }
            } catch (RuntimeException e) {
                giveUp(run.key(), e);
            }
        }
        return planned;
    }

    private void write(List<Planned> planned, List<AssetKey> toReadAgain, List<AssetRun> unfinished) {
        if (planned.isEmpty()) {
            return;
        }
        List<AssetStore.WriteResult> results;
        try {
            results =
                    backend.assets().write(planned.stream().map(Planned::write).toList());
        } catch (StoreUnavailableException e) {
            planned.forEach(each -> giveUp(each.run.key(), e));
            return;
        }
        for (int i = 0; i < planned.size(); i++) {
            AssetRun run = planned.get(i).run;
            switch (results.get(i)) {
                case WRITTEN -> {
                    tally.add(run.tally());
                    if (!run.isFinished()) {
                        unfinished.add(run);
                    }
                }
                case CONFLICT -> {
                    if (conflicts.merge(run.key(), 1, Integer::sum) <= MAX_CONFLICTS_PER_ASSET) {
                        toReadAgain.add(run.key());
                    } else {
                        retryLater(run.key());
                    }
                }
                case UNAVAILABLE -> retryLater(run.key());
                case TOO_LARGE ->
                    giveUp(run.key(), new IllegalStateException("The asset's state is too large to store."));
            }
        }
    }

    /** A passing fault leaves the asset's records for the next try. Any other would recur, so they are parked. */
    private void giveUp(AssetKey key, RuntimeException cause) {
        if (cause instanceof StoreUnavailableException) {
            passingFault = cause;
            retryLater(key);
            return;
        }
        for (AssetRun.Input input : inputsOf(key)) {
            // The sweeper sends another tick for as long as one is due.
            if (input.record().content() instanceof AssetRecord.Tick) {
                backend.telemetry().warn("A timer could not be run.", cause);
            } else {
                park(input.batchIndex(), input.record().arrivalMillis(), cause);
            }
        }
    }

    private void retryLater(AssetKey key) {
        firstUndone = Math.min(firstUndone, inputsOf(key).get(0).batchIndex());
    }

    private void park(int index, long arrivalMillis, RuntimeException cause) {
        try {
            new Parking(backend.blobs(), backend.telemetry())
                    .park(
                            ParkedKind.STREAM_RECORD,
                            arrivalMillis,
                            records.get(index).data(),
                            cause);
        } catch (StoreUnavailableException e) {
            passingFault = e;
            firstUndone = Math.min(firstUndone, index);
        }
    }

    private List<AssetRun.Input> inputsOf(AssetKey key) {
        return requireNonNull(inputs.get(key));
    }
}
