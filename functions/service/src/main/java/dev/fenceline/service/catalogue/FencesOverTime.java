package dev.fenceline.service.catalogue;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.index.EarlierFences;
import dev.fenceline.engine.index.FenceLookup;
import dev.fenceline.engine.index.NearFences;
import dev.fenceline.engine.state.Memberships;
import dev.fenceline.formats.fence.Routing;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;

/**
 * An owner's fences at any point of one asset's track. A point is a time, and the stamp of the last edit whose instant
 * has come by then. Like its catalogue, it may be used only under that one's lock.
 */
public final class FencesOverTime {
    /** When a revision may come into force or be replaced. */
    @FunctionalInterface
    public interface InstantVisitor {
        /** @param effectiveFromMillis {@link Revision#NOT_BACKDATED} if the stamp's own instant counts */
        void visit(long stamp, long effectiveFromMillis);
    }

    private final Catalogue catalogue;
    private final Head head;
    private final String assetId;
    private final long mendsUntilStamp;
    private final long unjudgedMendsAfterStamp;
    private final FormerLookup formers;

    /**
     * @param mendsUntilStamp later mends count as not yet saved
     * @param unjudgedMendsAfterStamp the asset's visits may still rest on what later mends replaced
     */
    public FencesOverTime(Catalogue catalogue, String assetId, long mendsUntilStamp, long unjudgedMendsAfterStamp) {
        this.catalogue = catalogue;
        this.head = catalogue.head();
        this.assetId = assetId;
        this.mendsUntilStamp = mendsUntilStamp;
        this.unjudgedMendsAfterStamp = unjudgedMendsAfterStamp;
        this.formers = new FormerLookup(catalogue, assetId, mendsUntilStamp, unjudgedMendsAfterStamp);
    }

    /** Whether the fences may differ between this time and a later one, though no further stamp is reached. */
    public boolean hasBackdatingAfter(long timeMillis) {
        return formers.hasBackdatingAfter(timeMillis);
    }

    /** How often it has had to go to the store for a day that lies too far back to be held. */
    public int olderDaysRead() {
        return formers.olderDaysRead();
    }

    public FenceLookup at(long stamp, long timeMillis) {
        FenceLookup present = catalogue.fences().index();
        if (stamp >= head.stamp() && !formers.needsMended(stamp, timeMillis)) {
            return present;
        }
        return new EarlierFences(
                present,
                () -> formers.at(stamp, timeMillis).stream()
                        .map(FormerRevisions::shapes)
                        .toList(),
                fenceId -> {
                    Former inForce = inForce(fenceId, stamp, timeMillis);
                    return inForce == null ? null : inForce.fence();
                },
                fenceId -> {
                    Former last = line(fenceId, stamp, timeMillis).nearest();
                    return last == null
                            ? present.rulesOf(fenceId)
                            : last.entry().rules();
                });
    }

    /** The revision that is in force, which may be a deletion, or null. */
    public @Nullable FenceEntry entry(String fenceId, long stamp, long timeMillis) {
        Former inForce = inForce(fenceId, stamp, timeMillis);
        return inForce == null ? null : inForce.entry();
    }

    public Routing routing(String fenceId, long stamp, long timeMillis) {
        FenceEntry latest = catalogue.entry(fenceId);
        if (latest != null && latest.revision().stamp() <= stamp && !isHidden(latest)) {
            return latest.routing();
        }
        RevisionLine line = line(fenceId, stamp, timeMillis);
        // An older day is read without the revisions that name other assets.
        if ((formers.holdsOlderDay(stamp) || formers.holdsOlderMended(stamp, timeMillis)) && line.mayLackRouting()) {
            line = line(fenceId, stamp, timeMillis, List.of(formers.allOf(fenceId)));
        }
        Routing routing = line.routing();
        return routing != null ? routing : catalogue.routing(fenceId);
    }

    /** False before the oldest kept revision, when a visit can neither be borne out nor disproved. */
    public boolean isKnown(String fenceId, long stamp, long timeMillis) {
        return inForce(fenceId, stamp, timeMillis) != null
                || line(fenceId, stamp, timeMillis).isKnown();
    }

    /** @param area holds all of the asset's track */
    public boolean hasMendAfter(long stamp, Envelope area) {
        return catalogue.mends(stamp, head.stamp()).stream().anyMatch(mend -> mend.concerns(assetId, area));
    }

    /** Whether one of the mends that the asset has yet to follow is of this fence. */
    public boolean isMended(String fenceId) {
        return unjudgedMendsAfterStamp < head.lastMendStamp()
                && line(fenceId, head.stamp(), Long.MAX_VALUE).all().stream()
                        .anyMatch(each -> each.revision().mendsThePast()
                                && each.revision().stamp() > unjudgedMendsAfterStamp);
    }

    /** Visits every edit after a point that may matter to an asset at a place, and perhaps others. */
    public void visitInstants(
            long stamp,
            long timeMillis,
            Ping place,
            Memberships memberships,
            Set<String> tags,
            InstantVisitor visitor) {
        visitInstantsOf(
                idsNear(stamp, timeMillis, place, memberships),
                stamp,
                timeMillis,
                each -> memberships.find(each.entry().id()) != null || mayBeEntered(each.fence(), place, tags),
                visitor);
    }

    /** Visits every edit after a point of the fences that come within a distance of a place, and perhaps others. */
    public void visitInstantsWithin(long stamp, long timeMillis, LonLat place, double meters, InstantVisitor visitor) {
        Set<String> ids = new HashSet<>();
        catalogue.fences().within(place, meters).forEach(fence -> ids.add(fence.id()));
        for (FormerRevisions former : formers.at(stamp, timeMillis)) {
            former.shapes().within(place, meters).forEach(fence -> ids.add(fence.id()));
        }
        visitInstantsOf(ids, stamp, timeMillis, each -> true, visitor);
    }

    /** @param matters a fence is left out unless this holds for one of its revisions */
    private void visitInstantsOf(
            Set<String> ids, long stamp, long timeMillis, Predicate<Former> matters, InstantVisitor visitor) {
        if (formers.holdsOlderDay(stamp)) {
            // Only one older day is looked at, so its end stands for all that follows.
            visitor.visit((stamp / RevisionCache.DAY + 1) * RevisionCache.DAY, Revision.NOT_BACKDATED);
        }
        if (formers.holdsOlderMended(stamp, timeMillis)) {
            // The same goes for the backdated revisions of later days.
            long endMillis = Stamps.millisOf(formers.daysOf(stamp, timeMillis).endStamp());
            if (hasBackdatingAfter(endMillis - 1)) {
                visitor.visit(stamp, endMillis);
            }
        }
        for (String fenceId : ids) {
            FenceEntry latest = catalogue.entry(fenceId);
            if (latest != null && latest.revision().stamp() <= stamp && isPlainlyInForce(latest, stamp, timeMillis)) {
                continue;
            }
            List<Former> line = line(fenceId, stamp, timeMillis).all();
            if (line.stream().noneMatch(matters)) {
                continue;
            }
            for (Former each : line) {
                // An earlier release had its edits wait for the next ping.
                if (each.revision().kind() != Revision.Kind.CONVERTED) {
                    visitor.visit(each.revision().stamp(), each.revision().effectiveFromMillis());
                }
                if (each.untilStamp() != Long.MAX_VALUE) {
                    visitor.visit(each.untilStamp(), Revision.NOT_BACKDATED);
                }
            }
        }
    }

    private boolean mayBeEntered(@Nullable Fence fence, Ping place, Set<String> tags) {
        return fence != null
                && fence.rules().appliesTo(assetId, tags)
                && fence.shape().contains(place.lon(), place.lat());
    }

    private Set<String> idsNear(long stamp, long timeMillis, Ping place, Memberships memberships) {
        Set<String> ids = new HashSet<>();
        memberships.all().forEach(membership -> ids.add(membership.fenceId()));
        NearFences near = catalogue.fences().index().near(place.lon(), place.lat());
        for (int index = 0; index < near.size(); index++) {
            ids.add(near.fenceId(index));
        }
        var point = new Envelope(place.lon(), place.lon(), place.lat(), place.lat());
        for (FormerRevisions former : formers.at(stamp, timeMillis)) {
            former.shapes().visit(point, fence -> {
                ids.add(fence.id());
                return true;
            });
        }
        return ids;
    }

    private @Nullable Former inForce(String fenceId, long stamp, long timeMillis) {
        FenceEntry latest = catalogue.entry(fenceId);
        return latest != null && isPlainlyInForce(latest, stamp, timeMillis)
                ? asFormer(latest)
                : line(fenceId, stamp, timeMillis).inForce();
    }

    private boolean isPlainlyInForce(FenceEntry latest, long stamp, long timeMillis) {
        return latest.revision().hasCome(stamp, timeMillis) && !isHidden(latest);
    }

    private boolean isHidden(FenceEntry entry) {
        return !entry.isRevision()
                || (entry.revision().mendsThePast() && entry.revision().stamp() > mendsUntilStamp);
    }

    private Former asFormer(FenceEntry latest) {
        return new Former(latest, catalogue.fences().index().get(latest.id()), Long.MAX_VALUE);
    }

    private RevisionLine line(String fenceId, long stamp, long timeMillis) {
        return line(fenceId, stamp, timeMillis, formers.at(stamp, timeMillis));
    }

    private RevisionLine line(String fenceId, long stamp, long timeMillis, List<FormerRevisions> sources) {
        NavigableMap<Long, Former> byStamp = new TreeMap<>();
        for (FormerRevisions former : sources) {
            for (Former each : former.of(fenceId)) {
                byStamp.merge(
                        each.revision().stamp(),
                        each,
                        (one, other) -> one.untilStamp() >= other.untilStamp() ? one : other);
            }
        }
        FenceEntry latest = catalogue.entry(fenceId);
        if (latest != null) {
            byStamp.put(latest.revision().stamp(), asFormer(latest));
        }
        List<Former> line = new ArrayList<>();
        int hiddenNumber = 0;
        for (Former each : byStamp.descendingMap().values()) {
            if (!isHidden(each.entry())) {
                boolean isSuccessorHidden = hiddenNumber == each.revision().number() + 1;
                line.add(isSuccessorHidden ? new Former(each.entry(), each.fence(), Long.MAX_VALUE) : each);
            } else {
                hiddenNumber = each.revision().number();
            }
        }
        return new RevisionLine(line, stamp, timeMillis);
    }
}
