package dev.fenceline.engine;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.state.Attendance;
import dev.fenceline.engine.state.Extras;
import dev.fenceline.engine.state.Membership;
import dev.fenceline.engine.state.Memberships;
import dev.fenceline.engine.state.Recent;
import dev.fenceline.engine.state.SinceLastPing;
import dev.fenceline.engine.state.StateFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the engine remembers of one asset. Immutable; start from {@link #NEW}. The constructor, {@code memberships}
 * and {@code extras} are for the engine's own packages.
 *
 * @param lastPing the last ping that was judged
 * @param latestTimeMillis its time, which a tombstone keeps; {@link Long#MIN_VALUE} for {@link #NEW}
 * @param arrivalMillis when it arrived, on the service's clock
 * @param isSteady whether a jump from it would wait
 * @param sequence that of the last published transition
 * @param fencesVersion the version of the fences that it was judged against
 */
public record AssetState(
        @Nullable Ping lastPing,
        long latestTimeMillis,
        long arrivalMillis,
        boolean isSteady,
        long sequence,
        long fencesVersion,
        Memberships memberships,
        Extras extras) {
    public static final AssetState NEW =
            new AssetState(null, Long.MIN_VALUE, 0, false, 0, 0, Memberships.NONE, Extras.NONE);

    /** False for {@link #NEW}, and for the tombstone left by expiry or removal, which holds no position. */
    public boolean isTracked() {
        return lastPing != null;
    }

    /** The open visits, in fence-id order, as the transitions handed out so far tell them. */
    public List<Visit> openVisits() {
        Map<String, Visit> open = new TreeMap<>();
        for (Membership membership : memberships.all()) {
            if (membership.visit() != null) {
                open.put(membership.fenceId(), membership.visit());
            }
        }
        List<Transition> unsent = extras.unsent();
        for (int i = unsent.size() - 1; i >= 0; i--) {
            undo(unsent.get(i), open);
        }
        return List.copyOf(open.values());
    }

    /** The fences that the asset is visiting, in id order. A pending change does not show here until it is confirmed. */
    public List<Stay> stays() {
        return openVisits().stream()
                .map(visit -> new Stay(visit.fenceId(), visit.arrivalMillis()))
                .toList();
    }

    /** The fences that the asset is in outside their active time. */
    public List<String> fencesOutOfHours() {
        List<String> fenceIds = new ArrayList<>(0);
        for (int index = 0; index < memberships.size(); index++) {
            Membership membership = memberships.get(index);
            if (membership.inside() && membership.visit() == null) {
                fenceIds.add(membership.fenceId());
            }
        }
        return fenceIds;
    }

    /** The fences that the asset is in, in or out of their active time. */
    public List<String> fencesStayedIn() {
        return Stream.concat(openVisits().stream().map(Visit::fenceId), fencesOutOfHours().stream())
                .distinct()
                .toList();
    }

    /** The time of the latest ping that was judged or waits. A ping that is older is late. */
    public long latestTakenMillis() {
        List<Ping> waiting = waitingPings();
        return waiting.isEmpty()
                ? latestTimeMillis
                : waiting.get(waiting.size() - 1).timeMillis();
    }

    /** For a removed asset whose past is erased: only what keeps a sequence or a {@code missed} from coming twice. */
    public AssetState withoutPast() {
        var attendance = new Attendance(extras.attendance().checkedUntilMillis(), List.of(), List.of());
        return new AssetState(
                null, Long.MIN_VALUE, 0, false, sequence, 0, Memberships.NONE, Extras.NONE.withAttendance(attendance));
    }

    /** Whether a debounced enter or exit of this fence waits to be confirmed. */
    public boolean isPending(String fenceId) {
        Membership membership = memberships.find(fenceId);
        return membership != null && membership.pending() != null;
    }

    /** How often an enter was skipped because the asset was in {@link Judge#MAX_FENCES_PER_ASSET} fences. */
    public long skippedEnters() {
        return extras.skippedEnters();
    }

    /** How many jumps were never believed. */
    public long strayPings() {
        return extras.strayPings();
    }

    /** The jumps that later fixes have yet to settle, oldest first. */
    public List<Ping> waitingPings() {
        return extras.recent().waiting();
    }

    /** Whether a timer or an edit has already changed a membership after this time, or after a jump that a ping of this time may bear out. */
    public boolean isOvertakenBy(long timeMillis) {
        List<Ping> waiting = waitingPings();
        long changedUntilMillis = extras.sinceLastPing().changedUntilMillis();
        return changedUntilMillis != 0
                && changedUntilMillis
                        > (waiting.isEmpty()
                                ? timeMillis
                                : Math.min(timeMillis, waiting.get(0).timeMillis()));
    }

    /** The instant of the last edit that changed a membership, until a ping passes it, or else 0. */
    public long editedUntilMillis() {
        return extras.sinceLastPing().editedUntilMillis();
    }

    /** The earliest instant that a new edit can have: after every ping that was taken, and every change since. */
    public long earliestInstantMillis() {
        SinceLastPing since = extras.sinceLastPing();
        return 1
                + Math.max(
                        Math.max(0, latestTakenMillis()),
                        Math.max(since.changedUntilMillis(), since.editedUntilMillis()));
    }

    /** For an asset whose timeline has gained an edit at or after this time. */
    public AssetState withEditsUnseenFrom(long timeMillis) {
        SinceLastPing since = extras.sinceLastPing();
        return since.editsSeenUntilMillis() < timeMillis
                ? this
                : withExtras(extras.withSinceLastPing(since.withEditsSeenUntil(Math.max(0, timeMillis - 1))));
    }

    public boolean isOffline() {
        return extras.offline();
    }

    /** When any ping or heartbeat last arrived, on the service's clock. */
    public long heardAtMillis() {
        return Math.max(arrivalMillis, extras.heardAtMillis());
    }

    /** The asset's own clock at a time of the service's: its latest ping's time, plus the time since that arrived. */
    public long clockMillisAt(long nowMillis) {
        return latestTimeMillis + Math.max(0, nowMillis - arrivalMillis);
    }

    /** The time on the service's clock at which the asset's own reads this. */
    public long serviceMillisAt(long clockMillis) {
        return arrivalMillis + Math.max(0, clockMillis - latestTimeMillis);
    }

    /** Postpones the expiry of a tracked asset as if it had been heard at this time of its clock. */
    public AssetState keptAliveUntil(long clockMillis) {
        Recent recent = extras.recent();
        return isTracked() && clockMillis > Math.max(latestTimeMillis, recent.heardUntilMillis())
                ? withExtras(extras.withRecent(recent.withHeardUntilMillis(clockMillis)))
                : this;
    }

    public AssetState withArrivalMillis(long value) {
        return new AssetState(
                lastPing, latestTimeMillis, value, isSteady, sequence, fencesVersion, memberships, extras);
    }

    /** Holds from the next ping or timer on. */
    public AssetState withProfile(Profile profile) {
        Set<String> tagsAtLastPing =
                requireNonNullElse(extras.formerTags(), extras.profile().tags());
        boolean isRetagged = isTracked() && !tagsAtLastPing.equals(profile.tags());
        return withExtras(extras.withProfile(profile, isRetagged ? tagsAtLastPing : null));
    }

    public AssetState withMemberships(Memberships value) {
        return new AssetState(
                lastPing, latestTimeMillis, arrivalMillis, isSteady, sequence, fencesVersion, value, extras);
    }

    public AssetState withExtras(Extras value) {
        return new AssetState(
                lastPing, latestTimeMillis, arrivalMillis, isSteady, sequence, fencesVersion, memberships, value);
    }

    /** The stored form, which starts with its format version. */
    public byte[] toBytes() {
        return StateFormat.write(this);
    }

    /** Reads what {@link #toBytes} wrote in any release, and throws {@link IllegalArgumentException} on damage. */
    public static AssetState fromBytes(byte[] bytes) {
        return StateFormat.read(bytes);
    }

    private static void undo(Transition transition, Map<String, Visit> open) {
        Visit visit = transition.visit();
        Visit replaced = transition.details().replaced();
        if (transition.type() == EventType.ENTER) {
            open.remove(transition.fenceId());
        } else if (transition.type() == EventType.EXIT && visit != null) {
            open.put(transition.fenceId(), visit.reopened());
        } else if (replaced != null && replaced.isOpen()) {
            open.put(transition.fenceId(), replaced);
        }
    }

    @Override
    public String toString() {
        return "AssetState[" + lastPing + ", " + stays() + "]";
    }
}
