package dev.fenceline.service.pipeline.sweep;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.catalogue.SweepTask;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.Page;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** The tasks that wake assets. One that its owner's share cuts short goes on where it stopped. */
public final class Wakes {
    /** An asset that was being written, or had only just entered, can be missed by the first wake. */
    private static final long REPEAT_AFTER_MILLIS = Duration.ofMinutes(1).toMillis();

    private final FenceAssets fenceAssets;
    private final AssetStore assets;
    private final EditWatch edits;

    public Wakes(FenceAssets fenceAssets, AssetStore assets, EditWatch edits) {
        this.fenceAssets = fenceAssets;
        this.assets = assets;
        this.edits = edits;
    }

    void wakeForFences(SweepTask task, OwnerShare share) {
        List<String> fenceIds = task.ids();
        String afterAsset = task.afterAsset();
        Set<String> occupants = new TreeSet<>();
        int finished = 0;
        do {
            String fenceId = fenceIds.get(finished);
            Page<String> page = task.kind() == SweepTask.Kind.WAKE_LISTED
                    ? new Page<>(fenceAssets.expected(share, fenceId), null)
                    : fenceAssets.occupants(share, fenceId, afterAsset.isEmpty() ? null : afterAsset);
            // The tasks of earlier releases, like those for expected visits, follow no stamp.
            if (task.cause().stamp() == 0) {
                share.wake(page.items());
            } else {
                edits.watch(task, page.items().stream().filter(occupants::add).toList(), share);
            }
            if (!task.isRepeat()) {
                share.noteWoken(fenceId);
            }
            afterAsset = requireNonNullElse(page.next(), "");
            if (page.next() == null) {
                finished++;
            }
        } while (finished < fenceIds.size() && !share.isOver());
        if (finished < fenceIds.size()) {
            share.doLater(
                    task.remainder(share.nextSweepMillis(), fenceIds.subList(finished, fenceIds.size()), afterAsset));
        }
        repeatLater(task, fenceIds.subList(0, finished), share);
    }

    void watchAssets(SweepTask task, OwnerShare share) {
        edits.watch(task, task.ids(), share);
        repeatLater(task, task.ids(), share);
    }

    void wakeAll(SweepTask task, OwnerShare share) {
        forAllAssets(task, share, share::wake);
    }

    void findAssets(SweepTask task, OwnerShare share) {
        forAllAssets(task, share, ids -> edits.watch(task, ids, share));
    }

    private void forAllAssets(SweepTask task, OwnerShare share, Consumer<List<String>> action) {
        String afterAsset = task.afterAsset();
        while (!share.isOver()) {
            share.countRequest();
            List<String> ids = assets.listIds(share.owner(), afterAsset, Limits.PAGE_ITEMS);
            action.accept(ids);
            if (ids.size() < Limits.PAGE_ITEMS) {
                return;
            }
            afterAsset = ids.get(ids.size() - 1);
        }
        share.doLater(task.remainder(share.nextSweepMillis(), List.of(), afterAsset));
    }

    private static void repeatLater(SweepTask task, List<String> ids, OwnerShare share) {
        if (!ids.isEmpty() && !task.isRepeat()) {
            share.doLater(task.repeated(share.nowMillis() + REPEAT_AFTER_MILLIS, ids));
        }
    }
}
