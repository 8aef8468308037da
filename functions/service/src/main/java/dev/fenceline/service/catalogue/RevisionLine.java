package dev.fenceline.service.catalogue;

import dev.fenceline.formats.fence.Routing;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The revisions of one fence that matter at one time of a track. Some may be left out: those that had been replaced by
 * then or were saved later, and those for other assets.
 *
 * @param all newest first
 * @param seenStamp the last edit whose instant has come by that time, leaving backdating aside
 */
record RevisionLine(List<Former> all, long seenStamp, long timeMillis) {
    /** The last saved of those that are not void and whose instant has come. Null if that is not among these. */
    @Nullable
    Former inForce() {
        return lastSaved(each -> each.revision().hasCome(seenStamp, timeMillis));
    }

    /**
     * A name, consumers and data are not backdated, so that mending a shape hands no visit to another customer. Where
     * the fence did not exist but for backdating, they are those of the first save that reached back so far.
     */
    @Nullable
    Routing routing() {
        Former saved = lastSaved(each -> each.revision().stamp() <= seenStamp);
        if (saved != null && !saved.entry().isDeleted()) {
            return saved.entry().routing();
        }
        Former firstBackdated = null;
        for (Former each : notVoid()) {
            if (each.revision().stamp() > seenStamp
                    && each.revision().effectiveFromMillis() <= timeMillis
                    && each.fence() != null) {
                firstBackdated = each;
            }
        }
        Former nearest = firstBackdated != null ? firstBackdated : nearest();
        return nearest == null ? null : nearest.entry().routing();
    }

    /** Whether {@link #routing} may rest on a revision for other assets, from before the backdated one in force. */
    boolean mayLackRouting() {
        Former inForce = inForce();
        if (inForce == null
                || inForce.revision().stamp() <= seenStamp
                || inForce.revision().keepsItsAssets()) {
            return false;
        }
        Former saved = lastSaved(each -> each.revision().stamp() <= seenStamp);
        int number = inForce.revision().number();
        return (saved == null || saved.entry().isDeleted())
                && all.stream()
                                .filter(each -> each.revision().number() <= number)
                                .count()
                        < number;
    }

    /** For what is left of a fence that is not in force: the last that had come, void or not, or else the first. */
    @Nullable
    Former nearest() {
        return all.stream()
                .filter(each -> each.revision().stamp() <= seenStamp)
                .findFirst()
                .orElse(all.isEmpty() ? null : all.get(all.size() - 1));
    }

    /** Whether anything is known of the fence at this time, if only that it was deleted or that a revision was void. */
    boolean isKnown() {
        return all.stream()
                .anyMatch(each ->
                        each.revision().stamp() <= seenStamp || each.revision().effectiveFromMillis() <= timeMillis);
    }

    private @Nullable Former lastSaved(Predicate<Former> hasCome) {
        var voiding = new Voiding();
        Former later = null;
        for (Former each : all) {
            if (!voiding.isVoid(each.entry()) && hasCome.test(each)) {
                boolean isSuccessorLeftOut = later == null
                        || later.revision().number() != each.revision().number() + 1;
                return isSuccessorLeftOut && each.untilStamp() <= seenStamp ? null : each;
            }
            later = each;
        }
        return null;
    }

    private List<Former> notVoid() {
        var voiding = new Voiding();
        List<Former> kept = new ArrayList<>();
        for (Former each : all) {
            if (!voiding.isVoid(each.entry())) {
                kept.add(each);
            }
        }
        return kept;
    }
}
