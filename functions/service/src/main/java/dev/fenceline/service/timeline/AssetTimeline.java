package dev.fenceline.service.timeline;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Profile;
import dev.fenceline.engine.Timeline;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.index.FenceLookup;
import dev.fenceline.engine.state.Memberships;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.formats.fence.Routing;
import dev.fenceline.service.catalogue.Catalogue;
import dev.fenceline.service.catalogue.FenceEntry;
import dev.fenceline.service.catalogue.FencesOverTime;
import dev.fenceline.service.catalogue.Revision;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;

/**
 * The fences and the profile at each time of one asset's track, from the time of its {@link InForce} on. Like its
 * catalogue, it may be used only under that one's lock.
 */
public final class AssetTimeline implements Timeline {
    private static final Routing NO_FENCE = new Routing(Transition.NO_FENCE, List.of());

    private final FencesOverTime fences;
    private final InForce inForce;

    private @Nullable FenceLookup lastFences;
    private long lastStamp;
    private @Nullable AssetProfile lastProfile;
    private Profile lastProfileForRules = Profile.NONE;

    public AssetTimeline(FencesOverTime fences, InForce inForce) {
        this.fences = fences;
        this.inForce = inForce;
    }

    /** As the asset's own state sees them, which follows every mend that it has met. */
    public static AssetTimeline of(Catalogue catalogue, String assetId, InForce inForce) {
        return new AssetTimeline(new FencesOverTime(catalogue, assetId, inForce.metStamp(), Long.MAX_VALUE), inForce);
    }

    public FencesOverTime fences() {
        return fences;
    }

    public InForce inForce() {
        return inForce;
    }

    public AssetTimeline with(InForce other) {
        return new AssetTimeline(fences, other);
    }

    @Override
    public FenceLookup fencesAt(long timeMillis) {
        long stamp = inForce.stampAt(timeMillis);
        if (fences.hasBackdatingAfter(timeMillis)) {
            return fences.at(stamp, timeMillis);
        }
        if (lastFences == null || stamp != lastStamp) {
            lastFences = fences.at(stamp, timeMillis);
            lastStamp = stamp;
        }
        return lastFences;
    }

    /** When an asset is offline is a matter of the service's clock, so that setting holds at once. */
    @Override
    @SuppressWarnings("ReferenceEquality") // Only to save making it again for each ping.
    public Profile profileAt(long timeMillis, Profile held) {
        AssetProfile profile = inForce.profileAt(timeMillis);
        if (profile != lastProfile) {
            Profile then = profile.forRules();
            AssetProfile latest = inForce.latestProfile();
            lastProfileForRules = latest == profile
                    ? then
                    : new Profile(
                            then.tags(), then.maxSpeedKph(), latest.forRules().offlineAfterMillis());
            lastProfile = profile;
        }
        return lastProfileForRules;
    }

    @Override
    public long nextEditMillis(long afterMillis, long untilMillis, Ping place, Memberships memberships) {
        if (afterMillis >= untilMillis || (inForce.ahead().isEmpty() && !fences.hasBackdatingAfter(afterMillis))) {
            return NEVER;
        }
        long retaggedMillis = NEVER;
        for (Notes.ProfileEdit edit : inForce.ahead().profiles()) {
            if (edit.instantMillis() > afterMillis && edit.instantMillis() <= untilMillis) {
                retaggedMillis = Math.min(retaggedMillis, edit.instantMillis());
            }
        }
        long editedMillis = firstInstantMillis(
                afterMillis,
                untilMillis,
                (stamp, visitor) -> fences.visitInstants(
                        stamp,
                        afterMillis,
                        place,
                        memberships,
                        profileAt(afterMillis, Profile.NONE).tags(),
                        visitor));
        return Math.min(retaggedMillis, editedMillis);
    }

    /** The first instant after one time, and up to another, at which the fences round a point may change, or NEVER. */
    public long nextFenceEditMillis(long afterMillis, long untilMillis, LonLat point, double meters) {
        return firstInstantMillis(
                afterMillis,
                untilMillis,
                (stamp, visitor) -> fences.visitInstantsWithin(stamp, afterMillis, point, meters, visitor));
    }

    /** @param edits visits those after a stamp */
    private long firstInstantMillis(
            long afterMillis, long untilMillis, BiConsumer<Long, FencesOverTime.InstantVisitor> edits) {
        long stamp = inForce.stampAt(afterMillis);
        if (stamp == inForce.stampAt(untilMillis) && !fences.hasBackdatingAfter(afterMillis)) {
            return NEVER;
        }
        var instants = new LongSummaryStatistics();
        edits.accept(stamp, (editStamp, effectiveFromMillis) -> {
            long instantMillis = effectiveFromMillis == Revision.NOT_BACKDATED
                    ? inForce.instantMillis(editStamp)
                    : effectiveFromMillis;
            if (instantMillis > afterMillis && instantMillis <= untilMillis) {
                instants.accept(instantMillis);
            }
        });
        return instants.getMin();
    }

    /**
     * Whether a fence edit that the asset has yet to meet may change its visits with no further ping.
     *
     * @param area holds all of the asset's track
     */
    public boolean hasUnmetEditsFor(AssetState state, Envelope area) {
        long metStamp = inForce.metStamp();
        Ping place = state.lastPing();
        if (fences.hasMendAfter(metStamp, area)) {
            return true;
        }
        if (place == null) {
            return false;
        }
        var isConcerned = new AtomicBoolean();
        Set<String> tags = Stream.concat(
                        Stream.of(inForce.profile()),
                        inForce.ahead().profiles().stream().map(Notes.ProfileEdit::profile))
                .flatMap(profile -> profile.tags().stream())
                .collect(Collectors.toSet());
        fences.visitInstants(
                metStamp,
                Long.MAX_VALUE,
                place,
                state.memberships(),
                tags,
                (stamp, unused) -> isConcerned.compareAndSet(false, stamp > metStamp));
        return isConcerned.get();
    }

    /** The revision of a fence that is in force at a time, which may be a deletion, or null. */
    public @Nullable FenceEntry entryAt(String fenceId, long timeMillis) {
        return fences.entry(fenceId, inForce.stampAt(timeMillis), timeMillis);
    }

    public boolean isKnownAt(String fenceId, long timeMillis) {
        return fences.isKnown(fenceId, inForce.stampAt(timeMillis), timeMillis);
    }

    public Label labelAt(String fenceId, long timeMillis) {
        Label earlier = inForce.earlierLabels().isEmpty()
                ? null
                : inForce.earlierLabels().get(new Occasion(fenceId, timeMillis));
        if (earlier != null) {
            return earlier;
        }
        return new Label(
                fenceId.isEmpty() ? NO_FENCE : fences.routing(fenceId, inForce.stampAt(timeMillis), timeMillis),
                inForce.profileAt(timeMillis));
    }

    /** @param aboutMillis the time whose names and data it carries */
    public Label labelOf(Transition transition, long aboutMillis) {
        Label label = labelAt(transition.fenceId(), aboutMillis);
        Visit visit = transition.visit();
        if (visit == null || visit.arrivalMillis() == aboutMillis) {
            return label;
        }
        return label.forVisitBegunAs(
                labelAt(visit.fenceId(), visit.arrivalMillis()).fence(), visit.fenceId());
    }

    /** All that concerns a visit goes to the consumers that its fence had at its arrival. */
    public List<String> consumersOf(Visit visit) {
        return labelAt(visit.fenceId(), visit.arrivalMillis()).fence().consumers();
    }

    /** The timeline from a later time on. It still gives the labels of some occasions before that. */
    public AssetTimeline from(long timeMillis, Supplier<List<Occasion>> occasions) {
        return inForce.ahead().isEmpty() && inForce.earlierLabels().isEmpty()
                ? this
                : with(inForce.from(timeMillis)).labelledAs(this, occasions.get());
    }

    /** This timeline, with another's labels for some occasions, and no other earlier ones. */
    public AssetTimeline labelledAs(AssetTimeline other, List<Occasion> occasions) {
        AssetTimeline plain = with(inForce.withEarlierLabels(Map.of()));
        Map<Occasion, Label> labels = new HashMap<>();
        for (Occasion occasion : occasions) {
            Label label = other.labelAt(occasion.fenceId(), occasion.timeMillis());
            if (!label.equals(plain.labelAt(occasion.fenceId(), occasion.timeMillis()))) {
                labels.put(occasion, label);
            }
        }
        return labels.isEmpty() ? plain : with(inForce.withEarlierLabels(labels));
    }
}
