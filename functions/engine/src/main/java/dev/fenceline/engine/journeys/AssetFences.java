package dev.fenceline.engine.journeys;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;

/**
 * The fences as one asset met them, at each time of its track.
 *
 * @param tagsFrom the asset's tags from each time on; before the first, it has none
 */
public record AssetFences(String assetId, NavigableMap<Long, Set<String>> tagsFrom, Search search) {
    /** One form of a fence, and when it was in force on this asset's track: up to but not including {@code untilMillis}. */
    public record InForce(Fence fence, String name, long fromMillis, long untilMillis) {}

    /** Finds fences by place and time. */
    @FunctionalInterface
    public interface Search {
        /**
         * The forms that come within a distance of a point and were in force during a time, and perhaps others. No two
         * forms of one fence are in force at once.
         */
        List<InForce> near(LonLat point, double meters, long fromMillis, long untilMillis);
    }

    record Span(long fromMillis, long untilMillis) {}

    /** The ids, in order, of the fences that held a stop's place and counted at some time during it. */
    public List<String> idsHolding(TrackPart.Stop stop) {
        LonLat place = stop.place();
        return search.near(place, 1, stop.startMillis(), stop.endMillis()).stream()
                .filter(form -> form.fence.shape().contains(place.lon(), place.lat())
                        && !whenCounting(form, stop.startMillis(), stop.endMillis())
                                .isEmpty())
                .map(form -> form.fence.id())
                .distinct()
                .sorted()
                .toList();
    }

    /** The parts of a time in which a form was in force, was in its active time, and applied to the asset. */
    List<Span> whenCounting(InForce form, long fromMillis, long untilMillis) {
        FenceRules rules = form.fence.rules();
        long endMillis = Math.min(untilMillis, form.untilMillis);
        List<Span> spans = new ArrayList<>(1);
        for (long atMillis = Math.max(fromMillis, form.fromMillis); atMillis < endMillis; ) {
            Schedule.Period active = rules.schedule().periodFrom(atMillis);
            if (active.opensMillis() > atMillis) {
                atMillis = active.opensMillis();
                continue;
            }
            long retaggedMillis = requireNonNullElse(tagsFrom.higherKey(atMillis), Long.MAX_VALUE);
            long changeMillis = Math.min(endMillis, Math.min(active.closesMillis(), retaggedMillis));
            Map.Entry<Long, Set<String>> tags = tagsFrom.floorEntry(atMillis);
            if (rules.appliesTo(assetId, tags == null ? Set.of() : tags.getValue())) {
                spans.add(new Span(atMillis, changeMillis));
            }
            atMillis = changeMillis;
        }
        return spans;
    }
}
