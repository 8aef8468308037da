package dev.fenceline.local.replay;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.rules.Hindsight;
import dev.fenceline.formats.pingfile.PingTable;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Tells the pings of a file that later ones show to be strays. Thread-safe. */
final class HindsightStrays {
    private static final int END = -1;

    private final PingTable pings;
    private final Judge judge;

    /** For each row, the next of the same asset. */
    private final int[] nextRows;

    HindsightStrays(PingTable pings, Judge judge) {
        this.pings = pings;
        this.judge = judge.forThePast();
        nextRows = new int[pings.size()];
        int[] laterRows = new int[pings.assetCount()];
        Arrays.fill(laterRows, END);
        for (int row = pings.size() - 1; row >= 0; row--) {
            nextRows[row] = laterRows[pings.assetIndex(row)];
            laterRows[pings.assetIndex(row)] = row;
        }
    }

    /** @param before the asset's state before the row's ping */
    boolean isStray(AssetState before, int row) {
        return Hindsight.isStray(
                judge,
                before,
                pings.ping(row),
                () -> IntStream.iterate(nextRows[row], next -> next != END, next -> nextRows[next])
                        .mapToObj(pings::ping)
                        .iterator());
    }
}
