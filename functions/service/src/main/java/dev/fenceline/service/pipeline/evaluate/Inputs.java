package dev.fenceline.service.pipeline.evaluate;

import dev.fenceline.engine.Ping;
import dev.fenceline.service.assets.TrackedAsset;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.port.StreamPosition;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/** One asset's records of a batch: how far they have been taken, and which of them a write has taken before. */
final class Inputs {
    record Input(int batchIndex, StreamPosition position, AssetRecord record) {}

    private final List<Input> inputs;
    private final TrackedAsset.@Nullable Progress stored;
    private TrackedAsset.@Nullable Progress progress;
    private int index;
    private int pingIndex;

    Inputs(List<Input> inputs, TrackedAsset.@Nullable Progress stored) {
        this.inputs = inputs;
        this.stored = stored;
        progress = stored;
    }

    boolean isFinished() {
        return index == inputs.size();
    }

    /** The record being taken or, at the end, the last one. */
    Input current() {
        return inputs.get(Math.min(index, inputs.size() - 1));
    }

    Ping currentPing() {
        return current().record.pings().get(pingIndex);
    }

    /** Whether the stored item already reflects the current ping, or the current record if it has none. */
    boolean isReplay() {
        StreamPosition position = current().position;
        return stored != null
                && (position.isBefore(stored.position())
                        || (position.equals(stored.position()) && pingIndex < stored.pingsDone()));
    }

    void moveOn() {
        boolean isReplay = isReplay();
        Input input = current();
        boolean isLast = ++pingIndex >= input.record.pings().size();
        if (!isReplay && isLast) {
            progress = new TrackedAsset.Progress(input.position, TrackedAsset.Progress.ALL);
        }
        if (isLast) {
            index++;
            pingIndex = 0;
        }
    }

    /** Null only if nothing has been taken, ever. */
    TrackedAsset.@Nullable Progress progress() {
        boolean isAhead = pingIndex > 0 && !isReplay();
        return isAhead ? new TrackedAsset.Progress(current().position, pingIndex) : progress;
    }

    /** The times of all the pings. */
    LongSummaryStatistics pingTimes() {
        return inputs.stream()
                .flatMap(input -> input.record.pings().stream())
                .mapToLong(Ping::timeMillis)
                .summaryStatistics();
    }
}
