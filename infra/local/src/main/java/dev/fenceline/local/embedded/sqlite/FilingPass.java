package dev.fenceline.local.embedded.sqlite;

import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.Table;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;

/** One walk over the pending rows, in the tables' order. It meets every change that was pending when it was made. */
final class FilingPass {
    /** Keeps a transaction short, since every other write waits for it. */
    private static final int FILED_AT_ONCE = 128;

    private final PendingRows pending;
    private final Deque<RowRange> left = new ArrayDeque<>();

    FilingPass(PendingRows pending, List<Table> tables) {
        this.pending = pending;
        for (Table table : tables) {
            List<String> partitions = pending.partitions(table);
            Collections.sort(partitions);
            partitions.forEach(partition -> left.add(RowRange.after(table, partition, null)));
        }
    }

    boolean isOver() {
        return left.isEmpty();
    }

    List<RowChange> nextBatch() {
        List<RowChange> batch = new ArrayList<>();
        while (batch.size() < FILED_AT_ONCE && !isOver()) {
            int room = FILED_AT_ONCE - batch.size();
            RowRange range = left.remove();
            List<RowChange> changes = pending.first(range, room + 1);
            batch.addAll(changes.subList(0, Math.min(room, changes.size())));
            if (changes.size() > room) {
                left.addFirst(RowRange.after(
                        range.table(),
                        range.partition(),
                        changes.get(room - 1).key().sort()));
            }
        }
        return batch;
    }
}
