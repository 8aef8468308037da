package dev.fenceline.service.catalogue;

import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.FenceReader;
import dev.fenceline.formats.value.Problem;
import java.util.Iterator;
import java.util.function.Function;

/** A patch says only part of a fence. Backdating it would silently backdate the rest too, if that was otherwise then. */
final class BackdatedPatch {
    private BackdatedPatch() {}

    /**
     * Refuses unless the patch would make the same shape and rules of every revision that it overrides. The time before
     * a fence was first made is overridden by any patch.
     *
     * @param earlier the revisions before the latest, newest first
     */
    static void requireSamePast(
            StoredFence latest,
            Iterator<StoredFence> earlier,
            Function<FenceReader.Stored, FenceDraft> patch,
            FenceDraft draft,
            long fromMillis) {
        var voiding = new Voiding();
        voiding.isVoid(latest.entry());
        FenceEntry later = latest.entry();
        while (tookEffectAfter(later, fromMillis) && earlier.hasNext()) {
            StoredFence revision = earlier.next();
            if (voiding.isVoid(revision.entry())) {
                continue;
            }
            if (revision.entry().isDeleted() || !givesSame(patch, revision, draft)) {
                throw new Problem(
                        CatalogueRefusal.PAST_DIFFERS,
                        "effective_from",
                        "After that time, revision "
                                + revision.entry().revision().number() + " of the fence was "
                                + (revision.entry().isDeleted()
                                        ? "a deletion"
                                        : "different in a way that the patch does not name")
                                + ". Use PUT to say what the whole fence was. Nothing was changed.");
            }
            later = revision.entry();
        }
    }

    private static boolean tookEffectAfter(FenceEntry entry, long timeMillis) {
        Revision revision = entry.revision();
        return (revision.isBackdated() ? revision.effectiveFromMillis() : entry.updatedAtMillis() / 1000 * 1000)
                > timeMillis;
    }

    private static boolean givesSame(
            Function<FenceReader.Stored, FenceDraft> patch, StoredFence revision, FenceDraft draft) {
        try {
            FenceDraft patched = patch.apply(revision.forReader());
            return patched.active() == draft.active()
                    && patched.shape().equals(draft.shape())
                    && patched.rules().equals(draft.rules());
        } catch (Problem doesNotFitThatRevision) {
            return false;
        }
    }
}
