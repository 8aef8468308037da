package dev.fenceline.service.pipeline.dispatch;

import static java.util.Objects.requireNonNull;

import dev.fenceline.service.history.Outbox;
import dev.fenceline.service.history.Receipt;
import dev.fenceline.service.history.Receipts;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Metric;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.port.ThrottledException;
import dev.fenceline.service.port.UnreadableDataException;
import dev.fenceline.service.stores.ParkedKind;
import dev.fenceline.service.stores.Parking;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Dispatches each asset's outboxes in order. Those of an owner whose writes are throttled are held outside the stream,
 * so that the other owners' go on. Safe to repeat.
 */
public final class Dispatcher {
    /** Finding that an owner is throttled takes seconds, so the stream's batches do not try again at once. */
    private static final long REST_MILLIS = 30_000;

    private final Handover handover;
    private final HeldOutboxes held;
    private final Parking parking;
    private final Telemetry telemetry;
    private final ServiceClock clock;
    private final Map<String, Long> restsUntilMillis = new ConcurrentHashMap<>();

    public Dispatcher(Handover handover, HeldOutboxes held, Parking parking, Telemetry telemetry, ServiceClock clock) {
        this.telemetry = telemetry;
        this.handover = handover;
        this.held = held;
        this.parking = parking;
        this.clock = clock;
    }

    /**
     * Parks an outbox that cannot be read, or whose owner's subscriptions cannot.
     *
     * @throws StoreUnavailableException if all must be given again
     */
    public void dispatch(List<byte[]> outboxes) {
        dispatch(decode(outboxes), this::park);
        telemetry.record(Metric.OUTBOXES_TAKEN, outboxes.size());
    }

    /** @throws UnreadableDataException where {@link #dispatch} would park */
    public void dispatchOrThrow(byte[] outbox) {
        dispatch(List.of(Outbox.fromBytes(outbox)), (data, cause) -> {
            throw cause;
        });
    }

    /** Dispatches held outboxes, taking the owners in turn, until none is left or the time is up. */
    public void releaseHeld(Duration budget) {
        long endMillis = clock.nowMillis() + budget.toMillis();
        var isAnyHeld = new AtomicBoolean(true);
        while (isAnyHeld.getAndSet(false) && clock.nowMillis() < endMillis) {
            // An owner that is throttled is passed over for the rest of a round, or it could use up all the time.
            Set<String> throttled = new HashSet<>();
            held.forEachOwnersFirst(page -> {
                isAnyHeld.set(true);
                throttled.addAll(release(HeldOutboxes.unlessOf(page, throttled)));
                return clock.nowMillis() < endMillis;
            });
        }
    }

    private void dispatch(List<Outbox> outboxes, BiConsumer<byte[], UnreadableDataException> unreadable) {
        long nowMillis = clock.nowMillis();
        restsUntilMillis.values().removeIf(untilMillis -> untilMillis <= nowMillis);
        Map<Boolean, List<Outbox>> byResting = outboxes.stream()
                .collect(Collectors.partitioningBy(
                        outbox -> restsUntilMillis.containsKey(outbox.key().owner())));
        hold(requireNonNull(byResting.get(true)));

        List<Outbox> others = requireNonNull(byResting.get(false));
        Map<AssetKey, Receipts.Stored> receipts = handover.receiptsFor(others);
        Set<AssetKey> behind = assetsBehindHeld(others, receipts);
        List<Outbox> ready =
                others.stream().filter(outbox -> !behind.contains(outbox.key())).toList();
        Set<String> throttled = handOver(ready, receipts, unreadable);
        hold(others.stream()
                .filter(outbox -> behind.contains(outbox.key())
                        || throttled.contains(outbox.key().owner()))
                .toList());

        // The stream's batches help to catch up, since one timer could not keep pace with a large owner.
        release(held
                .firstOf(behind.stream()
                        .filter(asset -> !throttled.contains(asset.owner()))
                        .toList())
                .stream()
                .flatMap(List::stream)
                .toList());
    }

    /**
     * An outbox that has no event and asks for a receipt goes past the held ones, so that an erasure need not wait for
     * them. They show as a gap in the receipt, which still holds back a correction.
     */
    private void hold(List<Outbox> outboxes) {
        Map<Boolean, List<Outbox>> byPassing = outboxes.stream()
                .collect(Collectors.partitioningBy(
                        outbox -> outbox.wantsReceipt() && outbox.events().isEmpty()));
        held.add(requireNonNull(byPassing.get(false)));
        List<Outbox> passing = requireNonNull(byPassing.get(true));
        Set<String> throttled = handOver(passing, handover.receiptsFor(passing), this::park);
        held.add(passing.stream()
                .filter(outbox -> throttled.contains(outbox.key().owner()))
                .toList());
    }

    /** Held outboxes are looked for only where an asset's receipt lacks one that came before. */
    private Set<AssetKey> assetsBehindHeld(List<Outbox> outboxes, Map<AssetKey, Receipts.Stored> receipts) {
        Set<AssetKey> seen = new HashSet<>();
        List<AssetKey> afterGap = new ArrayList<>();
        for (Outbox outbox : outboxes) {
            Receipt receipt = requireNonNull(receipts.get(outbox.key())).receipt();
            if (seen.add(outbox.key()) && !receipt.hasAllUntil(outbox.stamp().previousMillis())) {
                afterGap.add(outbox.key());
            }
        }
        List<List<Row>> found = held.firstOf(afterGap);
        return IntStream.range(0, afterGap.size())
                .filter(i -> !found.get(i).isEmpty())
                .mapToObj(afterGap::get)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** Takes of each asset its first rows, and returns the owners that met a throttle. */
    private Set<String> release(List<Row> rows) {
        List<Outbox> outboxes = decode(rows.stream().map(Row::value).toList());
        Set<String> throttled = handOver(outboxes, handover.receiptsFor(outboxes), this::park);
        held.remove(HeldOutboxes.unlessOf(rows, throttled));
        return throttled;
    }

    /** Returns the owners whose outboxes met a throttle, and may be only partly done. */
    private Set<String> handOver(
            List<Outbox> outboxes,
            Map<AssetKey, Receipts.Stored> receipts,
            BiConsumer<byte[], UnreadableDataException> unreadable) {
        try {
            if (!outboxes.isEmpty()) {
                handover.carryOut(outboxes, receipts, unreadable);
            }
            return Set.of();
        } catch (ThrottledException e) {
            Map<String, List<Outbox>> byOwner = outboxes.stream()
                    .collect(Collectors.groupingBy(
                            outbox -> outbox.key().owner(), LinkedHashMap::new, Collectors.toList()));
            if (byOwner.size() == 1) {
                byOwner.keySet().forEach(owner -> restsUntilMillis.put(owner, clock.nowMillis() + REST_MILLIS));
                return byOwner.keySet();
            }
            return byOwner.values().stream()
                    .flatMap(owned -> handOver(owned, receipts, unreadable).stream())
                    .collect(Collectors.toSet());
        }
    }

    private List<Outbox> decode(List<byte[]> stored) {
        List<Outbox> outboxes = new ArrayList<>();
        for (byte[] data : stored) {
            try {
                outboxes.add(Outbox.fromBytes(data));
            } catch (UnreadableDataException e) {
                park(data, e);
            }
        }
        return outboxes;
    }

    private void park(byte[] outbox, UnreadableDataException cause) {
        parking.park(ParkedKind.OUTBOX, clock.nowMillis(), outbox, cause);
    }
}
