package dev.fenceline.service.pipeline.evaluate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.service.assets.AwaitedReceipt;
import dev.fenceline.service.assets.Correction;
import dev.fenceline.service.assets.Stretch;
import dev.fenceline.service.history.StoredEvent;
import dev.fenceline.service.pipeline.correct.Corrector;
import dev.fenceline.service.pipeline.correct.Piece;
import dev.fenceline.service.pipeline.correct.Subject;
import dev.fenceline.service.port.AssetStore;
import java.util.List;
import java.util.stream.Stream;

/**
 * An asset's work that goes in pieces: correcting its past, and erasing. A piece is one write, which asks dispatch for a
 * receipt. Dispatch answers with a tick, and the next piece then finds all that came before it in the ledger.
 */
final class Piecework {
    /** A backlog that comes in many requests is judged once, when it pauses for this long. */
    private static final long QUIET_MILLIS = 10_000;

    /** If late pings keep coming, they are judged this long after the first. */
    static final long MAX_WAIT_MILLIS = 120_000;

    /** The sweeper stands in for a tick that is lost. */
    private static final long POLL_MILLIS = 10_000;

    /** An outbox that takes this long may have been parked. */
    private static final long ASK_AGAIN_MILLIS = 300_000;

    /** Past this many events since the last receipt, a new receipt is cheaper than carrying them. */
    private static final int MAX_UNRECORDED = 32;

    private Piecework() {}

    /** Does one piece, if one is due and dispatch has caught up. */
    static void doPiece(WorkingAsset asset, long nowMillis, Evaluation evaluation) {
        AwaitedReceipt receipt = asset.receipt;
        if (receipt == null || receipt.isOwed() || nowMillis < startMillis(asset)) {
            return;
        }
        // A correction must see all that was published. An erasure need not, since dispatch looks for one after
        // writing.
        if (!mayErase(asset)
                && (RepeatedAlerts.couldRepeat(asset.events)
                        || !evaluation.ledger().receipts().of(asset.key).hasAllUntil(receipt.stampMillis()))) {
            asset.receipt = nowMillis - receipt.stampMillis() > ASK_AGAIN_MILLIS ? AwaitedReceipt.OWED : receipt;
            return;
        }
        if (mayErase(asset)) {
            asset.track.forgetErased();
            asset.erasing = evaluation
                    .eraser()
                    .eraseSome(
                            asset.key,
                            requireNonNull(asset.erasing),
                            asset.track.flush().erased(),
                            nowMillis);
        } else {
            Piece piece = Corrector.nextPiece(new Subject(
                    asset.key,
                    asset.state,
                    asset.timeline(),
                    asset.past(),
                    asset.track,
                    asset.published(),
                    asset.catalogue(),
                    evaluation.judge(),
                    nowMillis));
            asset.state = piece.state();
            asset.setInForce(piece.inForce());
            asset.setPast(piece.past());
            asset.add(piece.events());
        }
        asset.receipt = AwaitedReceipt.OWED;
    }

    /** Timers wait a while for a mend to be judged, since the asset's state still rests on what that replaced. */
    static boolean holdsTimers(WorkingAsset asset, long nowMillis) {
        return asset.past()
                .correction()
                .unjudged()
                .filter(stretch -> stretch.isMend() && nowMillis - stretch.firstArrivalMillis() < MAX_WAIT_MILLIS)
                .isPresent();
    }

    /**
     * Notes the events of a write, and returns whether that write asks for a receipt.
     *
     * @param stampMillis that of the write's outbox
     */
    static boolean noteWrite(WorkingAsset asset, List<StoredEvent> written, long stampMillis) {
        AwaitedReceipt before = requireNonNullElse(asset.receipt, AwaitedReceipt.OWED);
        boolean isWhole = asset.events.isEmpty();
        if (!asset.hasPiecework()) {
            asset.receipt = null;
        } else if (!before.isOwed()
                && isWhole
                && before.since().size() + written.size() <= MAX_UNRECORDED
                && !RepeatedAlerts.couldRepeat(written)) {
            asset.receipt = new AwaitedReceipt(
                    before.stampMillis(),
                    Stream.concat(before.since().stream(), written.stream()).toList());
        } else {
            asset.receipt = isWhole ? new AwaitedReceipt(stampMillis, List.of()) : AwaitedReceipt.OWED;
            return isWhole;
        }
        return false;
    }

    static long wakeMillis(WorkingAsset asset, long nowMillis) {
        if (!asset.hasPiecework()) {
            return AssetStore.NEVER;
        }
        long startMillis = startMillis(asset);
        return startMillis > nowMillis ? startMillis : nowMillis + POLL_MILLIS;
    }

    private static long startMillis(WorkingAsset asset) {
        if (asset.past().correction() instanceof Correction.Waiting waiting
                && !waiting.stretch().isMend()
                && !mayErase(asset)) {
            Stretch stretch = waiting.stretch();
            return Math.min(stretch.lastArrivalMillis() + QUIET_MILLIS, stretch.firstArrivalMillis() + MAX_WAIT_MILLIS);
        }
        return 0;
    }

    /** Late pings that came before a removal still need the track. */
    private static boolean mayErase(WorkingAsset asset) {
        return asset.erasing != null && asset.past().removals().isEmpty();
    }
}
