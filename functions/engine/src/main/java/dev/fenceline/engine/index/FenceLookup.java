package dev.fenceline.engine.index;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.LonLat;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;

/** The fences that are in force at one time, as the rules ask for them. */
public interface FenceLookup {
    /** The answer holds only until the next call or edit, which may use the same object again. */
    NearFences near(double lon, double lat);

    /** The fences that come within a distance of a point, and perhaps more, in no order. */
    List<Fence> within(LonLat point, double meters);

    @Nullable
    Fence get(String fenceId);

    /** The rules of a fence, or its last ones, or the defaults. */
    FenceRules rulesOf(String fenceId);

    /** Visits, perhaps more than once, each fence that detects crosses and whose reach meets a box. */
    void visitCrossable(Envelope box, Consumer<Fence> visitor);

    /** The fences that expect a visit from an asset now, on the service's clock, in id order. */
    Collection<Fence> expecting(String assetId);

    /** The fences that are to be told when an asset approaches, in id order. One that has since stopped is left out. */
    Collection<Fence> awaiting(String assetId);

    long version();

    /** False only if no fence detects crosses. */
    boolean mayDetectCrosses();

    /** False only if {@link #visitCrossable} would visit nothing. */
    boolean mayHaveCrossable(Envelope box);

    /** False only if no fence has a dwell time or an active time. */
    boolean mayTimeVisits();

    /** False only if no fence has a speed limit. */
    boolean mayLimitSpeed();
}
