package dev.fenceline.engine.corrections;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.TransitionFormat;
import dev.fenceline.engine.state.Unpacker;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What two runs over a stretch of track did differently: one with the late pings, and one without. */
public final class Findings {
    /**
     * An exit, which stands for its whole visit, or a dwell, cross or speeding.
     *
     * @param untilMillis for speeding, the end of its run over the limit, or {@link Visit#OPEN} if none has been seen
     */
    record Finding(Transition transition, long untilMillis) {}

    /** What must be equal for two transitions to be the same finding. */
    private record Likeness(
            EventType type,
            String fenceId,
            long timeMillis,
            @Nullable Visit visit,
            @Nullable Long sinceMillis) {
        static Likeness of(Transition transition) {
            Visit visit = transition.type() == EventType.EXIT ? transition.visit() : null;
            return new Likeness(
                    transition.type(),
                    transition.fenceId(),
                    transition.timeMillis(),
                    visit,
                    transition.details().sinceMillis());
        }
    }

    private final Map<Likeness, Finding> gained = new LinkedHashMap<>();
    private final Map<Likeness, Transition> lost = new LinkedHashMap<>();

    /** The enters of the visits that are open in the run with the late pings. */
    private final Map<String, Transition> enters = new TreeMap<>();

    public int size() {
        return gained.size() + lost.size();
    }

    void addWithLatePings(Transition transition) {
        EventType type = transition.type();
        if (type == EventType.ENTER) {
            enters.put(transition.fenceId(), transition);
            return;
        }
        if (type == EventType.EXIT) {
            enters.remove(transition.fenceId());
            endSpeedingRun(transition.fenceId(), transition.timeMillis());
        } else if (type == EventType.SPEEDING) {
            endSpeedingRun(
                    transition.fenceId(), requireNonNull(transition.details().sinceMillis()));
        }
        if (isEntangled(transition) || lost.remove(Likeness.of(transition)) == null) {
            gain(new Finding(transition, Visit.OPEN));
        }
    }

    void addWithoutLatePings(Transition transition) {
        if (transition.type() != EventType.ENTER
                && (isEntangled(transition) || gained.remove(Likeness.of(transition)) == null)) {
            lost.put(Likeness.of(transition), transition);
        }
    }

    void gain(Finding finding) {
        gained.put(Likeness.of(finding.transition), finding);
    }

    /** Forgets all differences but some that were gained. */
    void retainGained(Predicate<Finding> keep) {
        gained.values().removeIf(keep.negate());
        lost.clear();
    }

    void dropGained(Predicate<Transition> drop) {
        gained.values().removeIf(finding -> drop.test(finding.transition));
    }

    /** Ends each run over a limit that is still going on. */
    void endSpeedingRuns(long timeMillis) {
        gained.replaceAll(
                (likeness, finding) -> isOpenRun(finding) ? new Finding(finding.transition, timeMillis) : finding);
    }

    Collection<Finding> gained() {
        return gained.values();
    }

    Collection<Transition> lost() {
        return lost.values();
    }

    @Nullable
    Transition enterOf(String fenceId) {
        return enters.get(fenceId);
    }

    public void write(Packer out) {
        out.list(gained.values(), (to, finding) -> {
            TransitionFormat.write(to, finding.transition);
            to.count(Visit.OPEN == finding.untilMillis ? 0 : finding.untilMillis);
        });
        out.list(lost.values(), TransitionFormat::write);
        out.list(enters.values(), TransitionFormat::write);
    }

    public static Findings read(Unpacker in) {
        var findings = new Findings();
        in.list(from -> new Finding(TransitionFormat.read(from), from.count()))
                .forEach(
                        each -> findings.gain(each.untilMillis == 0 ? new Finding(each.transition, Visit.OPEN) : each));
        in.list(TransitionFormat::read).forEach(each -> findings.lost.put(Likeness.of(each), each));
        in.list(TransitionFormat::read).forEach(each -> findings.enters.put(each.fenceId(), each));
        return findings;
    }

    /**
     * A timer that ran too soon leaves a visit that later ones overlap. Replacing it takes those away too, so they must
     * stay among the findings even if both runs have them.
     */
    private boolean isEntangled(Transition transition) {
        Visit visit = transition.type() == EventType.EXIT ? transition.visit() : null;
        return visit != null
                && lost.keySet().stream()
                        .map(Likeness::visit)
                        .anyMatch(other -> other != null && !other.equals(visit) && other.overlaps(visit));
    }

    private void endSpeedingRun(String fenceId, long timeMillis) {
        gained.replaceAll((likeness, finding) -> isOpenRun(finding) && likeness.fenceId.equals(fenceId)
                ? new Finding(finding.transition, timeMillis)
                : finding);
    }

    private static boolean isOpenRun(Finding finding) {
        return finding.untilMillis == Visit.OPEN && finding.transition.type() == EventType.SPEEDING;
    }
}
