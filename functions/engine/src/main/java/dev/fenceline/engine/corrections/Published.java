package dev.fenceline.engine.corrections;

import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import java.util.List;

/** What subscribers have been told of one asset. */
public interface Published {
    /** A fence's closed visits that overlap or touch a time. */
    List<Visit> closedVisits(String fenceId, long fromMillis, long untilMillis);

    /** A fence's dwells, crosses or speedings within a time, both ends included. */
    List<Transition> alerts(String fenceId, EventType type, long fromMillis, long untilMillis);
}
