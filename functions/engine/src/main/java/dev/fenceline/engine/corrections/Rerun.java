package dev.fenceline.engine.corrections;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Step;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.rules.DebounceRule;
import dev.fenceline.engine.state.Membership;
import dev.fenceline.engine.state.Overrun;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Two runs from one checkpoint: one with the late pings, and one as the service saw things without them. It can be
 * stored between any two pings.
 */
public final class Rerun {
    private final long startPingMillis;
    private final long startOverrunMillis;
    private final Findings findings;
    private AssetState with;
    private AssetState without;
    private boolean hasReachedPresent;

    /** @param start from {@link PastRun#start} */
    public Rerun(AssetState start) {
        this(start.latestTimeMillis(), start.extras().overrun().changedUntilMillis(), start, start, new Findings());
    }

    private Rerun(
            long startPingMillis, long startOverrunMillis, AssetState with, AssetState without, Findings findings) {
        this.startPingMillis = startPingMillis;
        this.startOverrunMillis = startOverrunMillis;
        this.with = with;
        this.without = without;
        this.findings = findings;
    }

    /** For findings that an earlier piece of a rerun put off. */
    public static Rerun ofPutOff(Findings findings) {
        return new Rerun(Long.MIN_VALUE, 0, AssetState.NEW, AssetState.NEW, findings);
    }

    /** @param isLate whether it is one of the late pings being judged */
    public void take(PastRun run, Ping ping, boolean isLate) {
        goOnWith(run.ping(with, ping));
        if (!isLate) {
            goOnWithout(run.ping(without, ping));
        }
    }

    /** @param isOvertaken whether the next ping is one of those being judged because these timers ran too soon */
    public void fireTimers(PastRun run, long clockMillis, boolean isOvertaken) {
        goOnWithout(run.advance(without, clockMillis));
        if (!isOvertaken) {
            goOnWith(run.advance(with, clockMillis));
        }
    }

    public void remove(PastRun run, long clockMillis) {
        goOnWith(run.remove(with, clockMillis));
        goOnWithout(run.remove(without, clockMillis));
    }

    /** Whether any further pings would do the same in both runs. */
    public boolean runsAgree() {
        return knowSamePings(with, without) && with.memberships().equals(without.memberships());
    }

    /** At the end of the track, fires the timers that the asset's own state has seen since. */
    public void reachPresent(PastRun run, AssetState live) {
        hasReachedPresent = true;
        Overrun overrun = live.extras().overrun();
        long clockMillis = Math.max(with.latestTimeMillis(), overrun.sinceLastPingMillis());
        fireTimers(run, overrun.sinceLastPingMillis(), false);
        goOnWith(run.advance(with, Math.max(overrun.scheduleUntilMillis(), publishedDebounceMillis(run, live))));
        // The asset's clock is behind those timers, and will tell in time whether a visit that is still open lasts.
        List<Visit> open = with.openVisits();
        findings.dropGained(each ->
                each.type() == EventType.DWELL && each.timeMillis() > clockMillis && open.contains(each.visit()));
    }

    /** The state with the late pings, to start later runs from. */
    public AssetState checkpoint() {
        return PastRun.checkpointOf(with);
    }

    /** How many fences the two runs are in or pending on, which is what a ping costs. */
    public int fenceCount() {
        return with.memberships().size() + without.memberships().size();
    }

    public Findings findings() {
        return findings;
    }

    public void write(Packer out) {
        out.signed(startPingMillis);
        out.signed(startOverrunMillis);
        out.block(with.toBytes());
        out.block(without.toBytes());
        findings.write(out);
    }

    public static Rerun read(Unpacker in) {
        return new Rerun(
                in.signed(),
                in.signed(),
                AssetState.fromBytes(in.block()),
                AssetState.fromBytes(in.block()),
                Findings.read(in));
    }

    AssetState with() {
        return with;
    }

    AssetState without() {
        return without;
    }

    boolean hasReachedPresent() {
        return hasReachedPresent;
    }

    /** Neither run knows of a visit that a timer had ended before they began, so they cannot replace it. */
    boolean predatesStart(Visit closed) {
        return closed.departureMillis() <= startOverrunMillis && closed.lastPingMillis() <= startPingMillis;
    }

    /** Whether a visit belongs to a stay that both runs are in the middle of, and so is not for them to judge. */
    boolean isAgreedAndUnfinished(Visit closed) {
        Membership membership = with.memberships().find(closed.fenceId());
        if (hasReachedPresent
                || membership == null
                || !membership.equals(without.memberships().find(closed.fenceId()))) {
            return false;
        }
        Visit open = membership.visit();
        return open != null
                ? open.hasSameIdAs(closed) || closed.arrivalMillis() > open.arrivalMillis()
                : closed.arrivalMillis() >= membership.scheduleFromMillis();
    }

    static boolean knowSamePings(AssetState one, AssetState other) {
        return Objects.equals(one.lastPing(), other.lastPing())
                && one.latestTimeMillis() == other.latestTimeMillis()
                && one.isSteady() == other.isSteady()
                && one.extras().recent().equals(other.extras().recent());
    }

    /** A change that silence confirmed, and that is still pending here, is not withdrawn only to be published again. */
    private long publishedDebounceMillis(PastRun run, AssetState live) {
        if (live.extras().overrun().changedUntilMillis() <= with.latestTimeMillis()) {
            return 0;
        }
        long untilMillis = 0;
        for (Membership membership : with.memberships().all()) {
            if (membership.pending() != null
                    && wasConfirmedWithout(
                            membership, membership.pending().start().timeMillis())) {
                FenceRules rules = run.fences().index().rulesOf(membership.fenceId());
                untilMillis = Math.max(
                        untilMillis, DebounceRule.silentUntilMillis(membership, rules, with.latestTimeMillis()));
            }
        }
        return untilMillis;
    }

    private boolean wasConfirmedWithout(Membership pending, long startMillis) {
        Stream<Visit> closed = findings.lost().stream()
                .filter(each -> each.type() == EventType.EXIT)
                .map(each -> requireNonNull(each.visit()));
        return Stream.concat(closed, without.openVisits().stream())
                .filter(visit -> visit.fenceId().equals(pending.fenceId()))
                .anyMatch(visit -> pending.inside()
                        ? visit.departureMillis() == startMillis
                        : visit.arrivalMillis() >= startMillis);
    }

    private void goOnWith(Step step) {
        with = step.state();
        step.transitions().forEach(findings::addWithLatePings);
    }

    private void goOnWithout(Step step) {
        without = step.state();
        step.transitions().forEach(findings::addWithoutLatePings);
    }
}
