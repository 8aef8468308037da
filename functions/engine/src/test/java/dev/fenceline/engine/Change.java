package dev.fenceline.engine;

import java.util.List;

/** What the plain model of the rules says of a transition. */
record Change(
        EventType type,
        Reason reason,
        String fenceId,
        long timeMillis,
        double lon,
        double lat,
        long stayMillis,
        long sequence) {
    static List<Change> of(List<Transition> transitions) {
        return transitions.stream()
                .map(each -> new Change(
                        each.type(),
                        each.reason(),
                        each.fenceId(),
                        each.timeMillis(),
                        each.lon(),
                        each.lat(),
                        each.stayMillis(),
                        each.sequence()))
                .toList();
    }
}
