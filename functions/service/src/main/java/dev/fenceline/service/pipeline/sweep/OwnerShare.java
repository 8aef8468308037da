package dev.fenceline.service.pipeline.sweep;

import dev.fenceline.service.catalogue.SweepTask;
import dev.fenceline.service.port.AssetKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** One owner's share of one sweep: how much work is left in it, and what its tasks have asked for so far. */
final class OwnerShare {
    /** Enough to look at and wake 10,000 assets. More would take the stream from other owners' pings. */
    static final int ALLOWANCE_TICKS = 12_000;

    private static final int TICKS_PER_REQUEST = 10;

    private final String owner;
    private final long nowMillis;
    private final Set<String> toWake = new TreeSet<>();
    private final Set<String> fencesWoken = new HashSet<>();
    private final List<SweepTask> later = new ArrayList<>();
    private int ticksLeft = ALLOWANCE_TICKS;

    OwnerShare(String owner, long nowMillis) {
        this.owner = owner;
        this.nowMillis = nowMillis;
    }

    String owner() {
        return owner;
    }

    long nowMillis() {
        return nowMillis;
    }

    /** The time for work that goes on at the next sweep, behind all that is due now. */
    long nextSweepMillis() {
        return nowMillis + 1;
    }

    boolean isOver() {
        return ticksLeft <= 0;
    }

    void end() {
        ticksLeft = 0;
    }

    void countRequest() {
        ticksLeft -= TICKS_PER_REQUEST;
    }

    void countAssets(int assets) {
        ticksLeft -= assets;
    }

    void wake(Collection<String> assetIds) {
        toWake.addAll(assetIds);
        countAssets(assetIds.size());
    }

    void noteWoken(String fenceId) {
        fencesWoken.add(fenceId);
    }

    boolean hasWoken(String fenceId) {
        return fencesWoken.contains(fenceId);
    }

    void doLater(SweepTask task) {
        later.add(task);
    }

    /** The assets to wake, each given out once. */
    List<AssetKey> takeAssets() {
        List<AssetKey> keys =
                toWake.stream().map(asset -> new AssetKey(owner, asset)).toList();
        toWake.clear();
        return keys;
    }

    /** The tasks for later, each given out once. */
    List<SweepTask> takeTasks() {
        List<SweepTask> tasks = List.copyOf(later);
        later.clear();
        return tasks;
    }
}
