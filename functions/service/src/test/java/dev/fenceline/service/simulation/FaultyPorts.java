package dev.fenceline.service.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.Backend;
import dev.fenceline.service.history.Receipt;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.port.ThrottledException;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.MemoryBackend;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The in-memory ports, seen through faults. A batch is applied one write at a time, so a fault can cut it anywhere. */
final class FaultyPorts implements RecordStream, AssetStore, RowStore, BlobStore, DeliveryQueue, ServiceClock {
    private final MemoryBackend memory;
    private final Chaos chaos;
    private final Sabotage sabotage;

    FaultyPorts(MemoryBackend memory, Chaos chaos, Sabotage sabotage) {
        this.memory = memory;
        this.chaos = chaos;
        this.sabotage = sabotage;
    }

    Backend backend(Settings settings) {
        return new Backend(this, this, this, this, this, memory.telemetry, this, settings);
    }

    @Override
    public List<Entry> append(List<Entry> entries) {
        List<Entry> refused = new ArrayList<>();
        for (Entry entry : entries) {
            if (chaos.strikes(Fault.PARTIAL_APPEND, 5)) {
                refused.add(entry);
            } else {
                chaos.write(entries.size(), () -> memory.stream.append(List.of(entry)));
            }
        }
        return refused;
    }

    @Override
    public Read read(Collection<AssetKey> keys) {
        Map<Boolean, List<AssetKey>> byUnread =
                keys.stream().collect(Collectors.partitioningBy(key -> chaos.strikes(Fault.PARTIAL_READ, 5)));
        return new Read(
                chaos.read(() -> memory.assets.read(byUnread.get(false))).found(), byUnread.get(true));
    }

    @Override
    public Read glance(Collection<AssetKey> keys) {
        return chaos.strikes(Fault.STALE_READ, 15) ? memory.assets.readStale(keys) : read(keys);
    }

    @Override
    public boolean isGlanceCheaper() {
        return true;
    }

    @Override
    public List<WriteResult> write(List<Write> writes) {
        return writes.stream()
                .map(write -> {
                    try {
                        return chaos.write(
                                writes.size(),
                                () -> memory.assets
                                        .write(List.of(
                                                sabotage == Sabotage.NO_WRITE_CONDITION ? unconditional(write) : write))
                                        .get(0));
                    } catch (StoreUnavailableException e) {
                        // A client that retries a write which had succeeded is told of a conflict.
                        return chaos.random.nextBoolean() ? WriteResult.UNAVAILABLE : WriteResult.CONFLICT;
                    }
                })
                .toList();
    }

    private Write unconditional(Write write) {
        Item item = write.item();
        return new Write(
                new Item(
                        item.key(),
                        memory.assets.version(item.key()) + 1,
                        item.state(),
                        item.wakeAtMillis(),
                        item.evictAtMillis()),
                write.outbox());
    }

    @Override
    public List<String> listIds(String owner, String afterAsset, int limit) {
        return chaos.read(() -> memory.assets.listIds(owner, afterAsset, limit));
    }

    @Override
    public void forEachDue(long nowMillis, Predicate<List<AssetKey>> page) {
        memory.assets.forEachDue(nowMillis, page);
    }

    @Override
    public Optional<Row> get(RowKey key) {
        if (sabotage == Sabotage.NO_RECEIPTS && key.partition().startsWith("receipt")) {
            return Optional.of(new Row(key, 1, new Receipt(Long.MAX_VALUE, List.of()).toBytes(), Row.KEEP));
        }
        return chaos.read(() -> memory.rows.get(key));
    }

    @Override
    public Optional<byte[]> get(String name) {
        return chaos.read(() -> memory.blobs.get(name));
    }

    @Override
    public List<Row> getAll(List<RowKey> keys) {
        boolean isBlind = sabotage == Sabotage.NO_ERASURE_CHECK
                && keys.stream().anyMatch(key -> key.partition().startsWith("erasure"));
        return isBlind ? List.of() : chaos.read(() -> memory.rows.getAll(keys));
    }

    @Override
    public List<Row> range(RowRange range, int limit) {
        return chaos.read(() -> memory.rows.range(range, limit));
    }

    @Override
    public List<Boolean> writeAll(List<RowWrite> writes) {
        assertThat(writes.stream().map(RowWrite::key).distinct().count())
                .as("distinct keys in a batch")
                .isEqualTo(writes.size());
        return writes.stream().map(write -> writeRow(write, writes.size())).toList();
    }

    private boolean writeRow(RowWrite write, int writesInCall) {
        boolean canBeHot = write.key().table() == Table.EVENTS || write.key().table() == Table.DELIVERIES;
        if (canBeHot && chaos.strikes(Fault.HOT_PARTITION, 1.0 / writesInCall)) {
            throw new ThrottledException(Fault.HOT_PARTITION.name(), new IllegalStateException());
        }
        return chaos.write(writesInCall, () -> memory.rows.write(write));
    }

    @Override
    public void put(String name, byte[] value) {
        write(1, () -> memory.blobs.put(name, value));
    }

    @Override
    public Optional<byte[]> getPart(String name, int offsetBytes, int lengthBytes) {
        return chaos.read(() -> memory.blobs.getPart(name, offsetBytes, lengthBytes));
    }

    @Override
    public List<String> list(String prefix) {
        return chaos.read(() -> memory.blobs.list(prefix));
    }

    @Override
    public void delete(String name) {
        write(1, () -> memory.blobs.delete(name));
    }

    @Override
    public void enqueue(List<Message> messages) {
        messages.forEach(message -> write(messages.size(), () -> memory.queue.enqueue(List.of(message))));
    }

    @Override
    public long nowMillis() {
        return memory.clock.nowMillis();
    }

    /** Takes no time, so that runs with and without faults see the same clock. */
    @Override
    public void sleep(long millis) {}

    @Override
    public double jitter() {
        return chaos.random.nextDouble();
    }

    private void write(int writesInCall, Runnable write) {
        chaos.write(writesInCall, () -> {
            write.run();
            return true;
        });
    }
}
