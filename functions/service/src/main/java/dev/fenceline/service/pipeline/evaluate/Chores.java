package dev.fenceline.service.pipeline.evaluate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.Step;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.corrections.PastRun;
import dev.fenceline.service.assets.AwaitedReceipt;
import dev.fenceline.service.history.Receipt;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.tracks.Unsettled;
import java.util.List;
import java.util.stream.Stream;

/**
 * An asset's work that goes in pieces: judging late pings, and erasing. A piece is one write, which asks dispatch for a
 * receipt. Dispatch answers with a tick, and the next piece then finds all that came before it in the ledger.
 */
final class Chores {
    /** A backlog that comes in many requests is judged once, when it pauses for this long. */
    private static final long QUIET_MILLIS = 10_000;

    /** If late pings keep coming, they are judged this long after the first. */
    static final long MAX_WAIT_MILLIS = 120_000;

    /** The sweeper stands in for a tick that is lost. */
    private static final long POLL_MILLIS = 10_000;

    /** An outbox that takes this long may have been parked. */
    private static final long ASK_AGAIN_MILLIS = 300_000;

    /** Past this many transitions since the last receipt, a new receipt is cheaper than carrying them. */
    private static final int MAX_UNRECORDED = 32;

    private Chores() {}

    /** Does one piece, if one is due and dispatch has caught up. */
    static void doPiece(WorkingAsset asset, long nowMillis, Evaluation evaluation, PastRun run) {
        AwaitedReceipt receipt = asset.receipt;
        if (receipt == null || receipt.isOwed() || nowMillis < startMillis(asset)) {
            return;
        }
        if (!hasCaughtUp(asset, receipt, evaluation.ledger().receipts().of(asset.key))) {
            asset.receipt = nowMillis - receipt.stampMillis() > ASK_AGAIN_MILLIS ? AwaitedReceipt.OWED : receipt;
            return;
        }
        Unsettled unsettled = asset.unsettled;
        if (mayErase(asset)) {
            asset.erasing = evaluation
                    .eraser()
                    .eraseSome(
                            asset.key,
                            requireNonNull(asset.erasing),
                            asset.track.flush().erased(),
                            nowMillis);
        } else if (unsettled != null && (unsettled.job() != null || unsettled.waiting() != null)) {
            new CorrectionJob(asset, unsettled, evaluation.ledger(), run, nowMillis).doPiece();
        } else {
            asset.unsettled = null;
        }
        asset.receipt = AwaitedReceipt.OWED;
    }

    /**
     * Notes the transitions of a write, and returns whether that write asks for a receipt.
     *
     * @param stampMillis that of the write's outbox
     */
    static boolean noteWrite(WorkingAsset asset, Step written, long stampMillis) {
        AwaitedReceipt before = requireNonNullElse(asset.receipt, AwaitedReceipt.OWED);
        boolean isWhole = written.outcome() != Step.Outcome.UNFINISHED;
        if (!asset.hasChores()) {
            asset.receipt = null;
        } else if (!before.isOwed()
                && isWhole
                && before.since().size() + written.transitions().size() <= MAX_UNRECORDED) {
            List<Transition> since = Stream.concat(before.since().stream(), written.transitions().stream())
                    .toList();
            asset.receipt = new AwaitedReceipt(before.stampMillis(), since);
        } else {
            asset.receipt = isWhole ? new AwaitedReceipt(stampMillis, List.of()) : AwaitedReceipt.OWED;
            return isWhole;
        }
        return false;
    }

    static long wakeMillis(WorkingAsset asset, long nowMillis) {
        if (!asset.hasChores()) {
            return AssetStore.NEVER;
        }
        long startMillis = startMillis(asset);
        return startMillis > nowMillis ? startMillis : nowMillis + POLL_MILLIS;
    }

    /** A correction must see all that was published. An erasure need not wait for an outbox that was set aside. */
    private static boolean hasCaughtUp(WorkingAsset asset, AwaitedReceipt awaited, Receipt given) {
        return mayErase(asset) ? given.has(awaited.stampMillis()) : given.hasAllUntil(awaited.stampMillis());
    }

    private static long startMillis(WorkingAsset asset) {
        Unsettled unsettled = asset.unsettled;
        Unsettled.Stretch waiting =
                unsettled == null || unsettled.job() != null || mayErase(asset) ? null : unsettled.waiting();
        return waiting == null
                ? 0
                : Math.min(waiting.lastArrivalMillis() + QUIET_MILLIS, waiting.firstArrivalMillis() + MAX_WAIT_MILLIS);
    }

    /** Late pings that came before a removal still need the track. */
    private static boolean mayErase(WorkingAsset asset) {
        return asset.erasing != null && (asset.unsettled == null || !asset.unsettled.spansRemoval());
    }
}
