package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.service.assets.AssetReader;
import dev.fenceline.service.catalogue.Catalogue;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.StoreUnavailableException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One batch's rounds of read, judge and write, a bounded group of assets at a time. A fault of one asset or owner stops no other. */
final class Batch {
    private static final int MAX_CONFLICTS_PER_ASSET = 5;

    /** A round plans no more once its writes are this large, since an asset can be in a thousand fences. */
    private static final int MAX_ROUND_BYTES = 2 << 20;

    /** Writing so much state is as much work as a write with events. */
    private static final int BYTES_PER_WORK = 16 << 10;

    /**
     * An asset that has been read. Its item is decoded only when its turn comes.
     *
     * @param mayBeStale whether it was only glanced at. Nothing may then come of it but a conditional write of the item.
     */
    private record Loaded(
            AssetKey key,
            AssetStore.@Nullable Item item,
            @Nullable AssetRun begun,
            boolean mayBeStale) {}

    /** @param unfinished null if this write is the asset's last */
    private record Write(
            AssetKey key,
            AssetRun.Planned planned,
            Tally tally,
            @Nullable AssetRun unfinished) {}

    private final Evaluator.Ports ports;
    private final Evaluation evaluation;
    private final BatchRecords records;
    private final BooleanSupplier isTimeUp;
    private final Map<AssetKey, Integer> conflicts = new HashMap<>();
    private final Set<AssetKey> glancedAt = new HashSet<>();
    private final Tally tally = new Tally();
    private final Deque<AssetKey> unread;
    private final Deque<Loaded> loaded = new ArrayDeque<>();
    private final List<Write> gathered = new ArrayList<>();
    private long gatheredBytes;
    private long workLeft;
    private long roundBytes;

    Batch(
            Evaluator.Ports ports,
            Evaluation evaluation,
            List<Evaluator.Received> received,
            int maxWrites,
            BooleanSupplier isTimeUp) {
        this.isTimeUp = isTimeUp;
        this.ports = ports;
        this.evaluation = evaluation;
        records = new BatchRecords(received, ports.parking(), ports.telemetry());
        unread = new ArrayDeque<>(records.assets());
        workLeft = maxWrites;
    }

    Evaluator.Progress run() {
        while (hasWork()) {
            if (loaded.isEmpty()) {
                readSome();
            }
            // The catalogue is read after the states, so it is never older than the one that wrote them.
            writeOrGather(planRound());
        }
        tally.report(ports.telemetry());
        boolean hasFault = records.warnOfFaults();
        loaded.forEach(asset -> records.leaveFrom(
                asset.begun == null ? records.firstIndexOf(asset.key) : asset.begun.firstUndoneIndex()));
        unread.forEach(key -> records.leaveFrom(records.firstIndexOf(key)));
        return new Evaluator.Progress(records.done(), !hasFault && (!loaded.isEmpty() || !unread.isEmpty()));
    }

    private void readSome() {
        List<AssetKey> keys = Stream.generate(unread::remove)
                .limit(Math.min(unread.size(), ports.assets().assetsPerRound()))
                .toList();
        try {
            Map<AssetKey, Loaded> glanced = glance(keys);
            AssetReader.Items items = ports.reader()
                    .read(
                            glanced.isEmpty()
                                    ? keys
                                    : keys.stream()
                                            .filter(key -> !glanced.containsKey(key))
                                            .toList());
            for (AssetKey key : keys) {
                if (glanced.containsKey(key)) {
                    loaded.add(glanced.get(key));
                } else if (items.unread().contains(key)) {
                    records.retryLater(key);
                } else {
                    loaded.add(new Loaded(key, items.found().get(key), null, false));
                }
            }
        } catch (StoreUnavailableException e) {
            keys.forEach(key -> records.giveUp(key, e));
        }
    }

    /** Once for each asset with one ping, since judging that writes nothing on the way. */
    private Map<AssetKey, Loaded> glance(List<AssetKey> keys) {
        if (!ports.assets().isGlanceCheaper()) {
            return Map.of();
        }
        List<AssetKey> wanted = keys.stream()
                .filter(key -> records.hasOnlyOnePing(key) && !glancedAt.contains(key))
                .toList();
        glancedAt.addAll(wanted);
        Map<AssetKey, Loaded> found = new HashMap<>();
        ports.assets()
                .glance(wanted)
                .found()
                .forEach(item -> found.put(item.key(), new Loaded(item.key(), item, null, true)));
        return found;
    }

    private List<Write> planRound() {
        roundBytes = 0;
        Map<String, Deque<Loaded>> byOwner = loaded.stream()
                .collect(Collectors.groupingBy(
                        asset -> asset.key.owner(), LinkedHashMap::new, Collectors.toCollection(ArrayDeque::new)));
        loaded.clear();
        List<Write> writes = new ArrayList<>();
        byOwner.forEach((owner, ownersAssets) -> {
            try {
                if (hasRoom()) {
                    writes.addAll(ports.catalogues().read(owner, catalogue -> plan(ownersAssets, catalogue)));
                }
                loaded.addAll(ownersAssets);
            } catch (RuntimeException e) {
                ownersAssets.forEach(asset -> records.giveUp(asset.key, e));
            }
        });
        return writes;
    }

    /** Takes assets from the front, while the round has room. */
    private List<Write> plan(Deque<Loaded> ownersAssets, Catalogue catalogue) {
        List<Write> writes = new ArrayList<>();
        while (hasRoom() && !ownersAssets.isEmpty()) {
            Loaded asset = ownersAssets.remove();
            try {
                AssetRun run = asset.begun != null
                        ? asset.begun
                        : new AssetRun(asset.key, records.inputsOf(asset.key), asset.item, evaluation);
                AssetRun.Planned planned = run.nextWrite(catalogue);
                if (asset.mayBeStale
                        && (planned == null || !planned.trackWrites().isEmpty())) {
                    unread.addFirst(asset.key);
                } else if (planned != null) {
                    count(planned);
                    writes.add(new Write(asset.key, planned, run.tally(), run.isFinished() ? null : run));
                } else {
                    tally.add(run.tally());
                    if (!run.isFinished()) {
                        ownersAssets.addFirst(new Loaded(asset.key, null, run, false));
                    }
                }
            } catch (RuntimeException e) {
                if (asset.mayBeStale) {
                    unread.addFirst(asset.key);
                } else {
                    records.giveUp(asset.key, e);
                }
            }
        }
        return writes;
    }

    private boolean hasRoom() {
        return workLeft > 0 && roundBytes < MAX_ROUND_BYTES;
    }

    private void count(AssetRun.Planned planned) {
        byte[] outbox = planned.write().outbox();
        int stateBytes = planned.write().item().content().sizeBytes();
        roundBytes += planned.sizeBytes();
        workLeft -= (outbox == null ? 0 : 1) + stateBytes / BYTES_PER_WORK;
        if (outbox != null && isTimeUp.getAsBoolean()) {
            workLeft = 0;
        }
    }

    /** An asset's last write can wait, since nothing more comes of it unless it meets a conflict. */
    private void writeOrGather(List<Write> round) {
        List<Write> now = new ArrayList<>(round.size());
        boolean sharesCommits = ports.assets().sharesCommits();
        for (Write write : round) {
            if (sharesCommits && write.unfinished == null && write.planned.needsCommit()) {
                gathered.add(write);
                gatheredBytes += write.planned.sizeBytes();
            } else {
                now.add(write);
            }
        }
        write(now);
        if (gatheredBytes >= MAX_ROUND_BYTES || !hasWork()) {
            writeGathered();
        }
    }

    private void writeGathered() {
        write(List.copyOf(gathered));
        gathered.clear();
        gatheredBytes = 0;
    }

    private boolean hasWork() {
        return workLeft > 0 && (!loaded.isEmpty() || !unread.isEmpty());
    }

    private void write(List<Write> writes) {
        if (writes.isEmpty()) {
            return;
        }
        List<AssetStore.WriteResult> results;
        List<RowWrite> trackWrites = new ArrayList<>();
        List<AssetStore.Write> itemWrites = new ArrayList<>(writes.size());
        for (Write each : writes) {
            each.planned.trackWrites().forEach(trackWrites::add);
            itemWrites.add(each.planned.write());
        }
        try {
            evaluation.ledger().tracks().write(trackWrites);
            results = ports.assets().write(itemWrites);
        } catch (StoreUnavailableException e) {
            writes.forEach(each -> records.giveUp(each.key, e));
            return;
        }
        // Backwards, since assets that have more to write go first, in their order, and so are not held for long.
        for (int i = writes.size() - 1; i >= 0; i--) {
            settle(writes.get(i), results.get(i));
        }
    }

    private void settle(Write write, AssetStore.WriteResult result) {
        switch (result) {
            case WRITTEN -> {
                tally.add(write.tally);
                if (write.unfinished != null) {
                    loaded.addFirst(new Loaded(write.key, null, write.unfinished, false));
                }
            }
            case CONFLICT -> {
                if (conflicts.merge(write.key, 1, Integer::sum) <= MAX_CONFLICTS_PER_ASSET) {
                    unread.addFirst(write.key);
                } else {
                    records.retryLater(write.key);
                }
            }
            case UNAVAILABLE -> records.retryLater(write.key);
            case TOO_LARGE ->
                records.giveUp(write.key, new IllegalStateException("The asset's state is too large to store."));
        }
    }
}
