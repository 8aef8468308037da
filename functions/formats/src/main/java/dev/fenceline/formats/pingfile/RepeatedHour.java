package dev.fenceline.formats.pingfile;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Settles local times that come twice, as the clocks go back. Where an asset's rows run through that hour and then
 * start it again, the step back shows which is which.
 */
final class RepeatedHour {
    /** A smaller step back may be rows that are merely out of order. */
    private static final long MIN_STEP_MILLIS = Duration.ofMinutes(5).toMillis();

    private static final int NO_SLOT = -1;

    /** One asset's doubtful rows in a row, and its row before them. */
    private record Run(int slotBefore, List<Integer> slots) {}

    private final PingTable pings;

    /** By slot. Until they are settled, their pings have the earlier time. */
    private final Map<Integer, Long> repeatsMillis = new HashMap<>();

    private final BitSet unsettled = new BitSet();

    RepeatedHour(PingTable pings) {
        this.pings = pings;
    }

    void add(int slot, long repeatMillis) {
        repeatsMillis.put(slot, repeatMillis);
        unsettled.set(slot);
    }

    boolean isEmpty() {
        return repeatsMillis.isEmpty();
    }

    /** Call before the table is sorted. Returns the slots that stay in doubt. */
    BitSet settle() {
        int[] lastSlots = new int[pings.assetCount()];
        Arrays.fill(lastSlots, NO_SLOT);
        Map<Integer, Run> openRuns = new HashMap<>();
        for (int slot = 0; slot < pings.size() && !isEmpty(); slot++) {
            int asset = pings.assetIndexAt(slot);
            if (unsettled.get(slot)) {
                openRuns.computeIfAbsent(asset, unused -> new Run(lastSlots[asset], new ArrayList<>()))
                        .slots
                        .add(slot);
            } else if (openRuns.containsKey(asset)) {
                settle(openRuns.remove(asset), slot);
            }
            lastSlots[asset] = slot;
        }
        openRuns.values().forEach(run -> settle(run, NO_SLOT));
        return unsettled;
    }

    private void settle(Run run, int slotAfter) {
        long millis = pings.timeMillisAt(run.slots.get(0));
        List<Integer> reversed = new ArrayList<>(run.slots);
        Collections.reverse(reversed);
        int oldestFirst = liesBetween(millis, run.slotBefore, slotAfter) ? secondPassStart(run.slots) : 0;
        int newestFirst = liesBetween(millis, slotAfter, run.slotBefore) ? secondPassStart(reversed) : 0;
        if ((oldestFirst == 0) != (newestFirst == 0)) {
            List<Integer> inOrder = oldestFirst > 0 ? run.slots : reversed;
            inOrder.subList(oldestFirst + newestFirst, inOrder.size())
                    .forEach(slot -> pings.postpone(slot, requireNonNull(repeatsMillis.get(slot))));
            inOrder.forEach(unsettled::clear);
        }
    }

    private boolean liesBetween(long millis, int earlierSlot, int laterSlot) {
        return (earlierSlot == NO_SLOT || pings.timeMillisAt(earlierSlot) < millis)
                && (laterSlot == NO_SLOT || pings.timeMillisAt(laterSlot) > millis);
    }

    /** The index after the one step back, or 0 if there is not just one. */
    private int secondPassStart(List<Integer> slots) {
        int[] starts = IntStream.range(1, slots.size())
                .filter(i -> {
                    long backMillis = pings.timeMillisAt(slots.get(i - 1)) - pings.timeMillisAt(slots.get(i));
                    boolean hourly =
                            slots.size() == 2 && backMillis == 0 && !pings.haveOnePlace(slots.get(0), slots.get(1));
                    return backMillis >= MIN_STEP_MILLIS || hourly;
                })
                .toArray();
        long spanMillis = Math.abs(pings.timeMillisAt(slots.get(0)) - pings.timeMillisAt(slots.get(slots.size() - 1)));
        boolean oneNight = spanMillis <= requireNonNull(repeatsMillis.get(slots.get(0)));
        return starts.length == 1 && oneNight ? starts[0] : 0;
    }
}
