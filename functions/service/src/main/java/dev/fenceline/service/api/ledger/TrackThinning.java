package dev.fenceline.service.api.ledger;

import dev.fenceline.engine.Bounds;
import dev.fenceline.engine.Ping;
import dev.fenceline.service.tracks.TrackJudging;
import org.jspecify.annotations.Nullable;

/** Keeps a map from having to fetch every ping: those in view, and of them the first in each step of time, and strays. */
final class TrackThinning {
    private final @Nullable Bounds view;
    private final long stepMillis;
    private long lastStep;

    /**
     * @param stepMillis 0 keeps every ping
     * @param shownUntilMillis the time at which the page before ended, if there was one
     */
    TrackThinning(@Nullable Bounds view, long stepMillis, @Nullable Long shownUntilMillis) {
        this.view = view;
        this.stepMillis = stepMillis;
        lastStep = shownUntilMillis == null || stepMillis == 0 ? -1 : shownUntilMillis / stepMillis;
    }

    boolean keeps(TrackJudging.Judged judged) {
        Ping ping = judged.ping();
        if (view != null && !view.contains(ping.lon(), ping.lat())) {
            return false;
        }
        if (stepMillis == 0 || judged.isStray()) {
            return true;
        }
        long step = ping.timeMillis() / stepMillis;
        boolean isFirst = step != lastStep;
        lastStep = step;
        return isFirst;
    }
}
