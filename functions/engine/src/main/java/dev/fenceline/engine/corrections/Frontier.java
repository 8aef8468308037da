package dev.fenceline.engine.corrections;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.state.Membership;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.TransitionFormat;
import dev.fenceline.engine.state.Unpacker;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The line between the visits that a run has settled and those that it has yet to. A run starts and ends at one, and
 * judges the published visits that lie between the two.
 *
 * @param timeMillis visits that arrive from then on lie ahead, but for the {@code settled}
 * @param open visits that arrived earlier, and lie ahead because their end has not been reached
 * @param pendingFromMillis by fence: visits that arrive from then on lie ahead, because a debounce holds them back
 */
public record Frontier(long timeMillis, List<Visit> settled, List<Visit> open, Map<String, Long> pendingFromMillis) {
    /** Nothing lies ahead of it. */
    static final Frontier END = new Frontier(Long.MAX_VALUE, List.of(), List.of(), Map.of());

    /** Where a run stands whose state is this. */
    public static Frontier of(AssetState state) {
        return new Frontier(state.latestTimeMillis(), state.extras().recent().closedVisits(), List.of(), Map.of())
                .holdingBack(state.memberships().all());
    }

    /** With the visits that these memberships have open or may yet open. */
    Frontier holdingBack(List<Membership> memberships) {
        Set<Visit> allOpen = new LinkedHashSet<>(open);
        Map<String, Long> allPending = new TreeMap<>(pendingFromMillis);
        for (Membership membership : memberships) {
            if (membership.visit() != null) {
                allOpen.add(membership.visit());
            }
            if (membership.pending() != null) {
                allPending.merge(
                        membership.fenceId(), membership.pending().start().timeMillis(), Math::min);
            }
        }
        return new Frontier(timeMillis, settled, List.copyOf(allOpen), allPending);
    }

    boolean hasAhead(Visit visit) {
        if (open.stream().anyMatch(visit::hasSameIdAs)) {
            return true;
        }
        long fromMillis = Math.min(timeMillis, pendingFromMillis.getOrDefault(visit.fenceId(), timeMillis));
        return visit.arrivalMillis() >= fromMillis && settled.stream().noneMatch(visit::hasSameIdAs);
    }

    /** No visit that lies ahead arrived before this, but for the {@code open}. */
    public long earliestMillis() {
        return pendingFromMillis.values().stream().reduce(timeMillis, Math::min);
    }

    public void write(Packer out) {
        out.signed(timeMillis);
        out.list(settled, Frontier::writeVisit);
        out.list(open, Frontier::writeVisit);
        out.list(new TreeMap<>(pendingFromMillis).entrySet(), (to, pending) -> {
            to.text(pending.getKey());
            to.signed(pending.getValue());
        });
    }

    public static Frontier read(Unpacker in) {
        return new Frontier(
                in.signed(),
                in.list(Frontier::readVisit),
                in.list(Frontier::readVisit),
                in.list(from -> Map.entry(from.text(), from.signed())).stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    private static void writeVisit(Packer out, Visit visit) {
        out.text(visit.fenceId());
        TransitionFormat.writeVisit(out, visit, 0);
    }

    private static Visit readVisit(Unpacker in) {
        return TransitionFormat.readVisit(in, in.text(), 0);
    }
}
