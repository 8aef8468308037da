package dev.fenceline.engine;

import dev.fenceline.engine.index.FenceLookup;
import dev.fenceline.engine.state.Memberships;

/**
 * What was in force on one asset's track, at each time of it. A {@link FenceSet} is the timeline that never changes.
 * The methods are for the engine's own packages.
 */
public interface Timeline {
    long NEVER = Long.MAX_VALUE;

    /** The edits whose instant is this time are in force. The same object means the same fences. */
    FenceLookup fencesAt(long timeMillis);

    /** @param held the profile that the asset's state has */
    Profile profileAt(long timeMillis, Profile held);

    /**
     * The first instant after one time, and no later than another, of an edit that may matter to an asset at this
     * place, or {@link #NEVER}. Naming an instant at which nothing changes does no harm.
     */
    long nextEditMillis(long afterMillis, long untilMillis, Ping place, Memberships memberships);
}
