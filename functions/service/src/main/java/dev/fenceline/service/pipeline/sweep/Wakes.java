package dev.fenceline.service.pipeline.sweep;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.catalogue.Chore;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.Page;
import java.time.Duration;
import java.util.List;

/** The chores that wake assets. One that its turn cuts short goes on where it stopped. */
public final class Wakes {
    /** Occupancy lags behind the evaluator, so the first wake can miss an asset that has just entered. */
    private static final long REPEAT_AFTER_MILLIS = Duration.ofMinutes(1).toMillis();

    private final FenceAssets fenceAssets;
    private final AssetStore assets;

    public Wakes(FenceAssets fenceAssets, AssetStore assets) {
        this.fenceAssets = fenceAssets;
        this.assets = assets;
    }

    void wakeForFences(Chore chore, Turn turn) {
        List<String> fenceIds = chore.fenceIds();
        String afterAsset = chore.afterAsset();
        int finished = 0;
        do {
            String fenceId = fenceIds.get(finished);
            Page<String> page = chore.kind() == Chore.Kind.WAKE_LISTED
                    ? new Page<>(fenceAssets.expected(turn, fenceId), null)
                    : fenceAssets.occupants(turn, fenceId, afterAsset.isEmpty() ? null : afterAsset);
            turn.wake(page.items());
            if (!chore.isRepeat()) {
                turn.noteWoken(fenceId);
            }
            afterAsset = requireNonNullElse(page.next(), "");
            if (page.next() == null) {
                finished++;
            }
        } while (finished < fenceIds.size() && !turn.isOver());
        if (finished < fenceIds.size()) {
            turn.doLater(
                    chore.remainder(turn.nextSweepMillis(), fenceIds.subList(finished, fenceIds.size()), afterAsset));
        }
        if (finished > 0 && !chore.isRepeat()) {
            turn.doLater(chore.repeated(turn.nowMillis() + REPEAT_AFTER_MILLIS, fenceIds.subList(0, finished)));
        }
    }

    void wakeAll(Chore chore, Turn turn) {
        String afterAsset = chore.afterAsset();
        while (!turn.isOver()) {
            turn.countRequest();
            List<String> ids = assets.listIds(turn.owner(), afterAsset, Limits.PAGE_ITEMS);
            turn.wake(ids);
            if (ids.size() < Limits.PAGE_ITEMS) {
                return;
            }
            afterAsset = ids.get(ids.size() - 1);
        }
        turn.doLater(chore.remainder(turn.nextSweepMillis(), List.of(), afterAsset));
    }
}
