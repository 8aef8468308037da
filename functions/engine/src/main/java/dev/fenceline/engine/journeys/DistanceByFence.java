package dev.fenceline.engine.journeys;

import dev.fenceline.engine.journeys.AssetFences.InForce;
import dev.fenceline.engine.journeys.AssetFences.Span;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sums the legs of a track's trips by local day or month, and by fence. An asset covers each leg at an even pace. */
public final class DistanceByFence {
    /**
     * Legs are cut at both ends of the time, so the totals of adjoining times add up.
     *
     * @param untilMillis not included
     * @param stopMillis the least time of a stop
     */
    public record Question(CalendarPeriod by, ZoneId zone, long sinceMillis, long untilMillis, long stopMillis) {}

    /**
     * @param fenceId null for the asset's whole distance
     * @param fenceName as it was for the last leg in it
     */
    public record Total(
            LocalDate period,
            @Nullable String fenceId,
            @Nullable String fenceName,
            Distance distance) {
        private Total plus(Total later) {
            return new Total(period, fenceId, later.fenceName, distance.plus(later.distance));
        }
    }

    /** Any less rounds to no tenth of a metre. */
    private static final double MIN_METERS = 0.05;

    private final Stretches stretches;
    private final AssetFences fences;
    private final Question question;

    /** The first leg that is not yet summed to its end. */
    private Stretch.@Nullable Leg leg;

    private long summedUntilMillis;

    private DistanceByFence(Stretches stretches, AssetFences fences, Question question) {
        this.stretches = stretches;
        this.fences = fences;
        this.question = question;
        summedUntilMillis = question.sinceMillis;
        leg = nextLeg();
    }

    /**
     * In order of period, each with the whole first and then its fences by id. Totals of no distance are left out. The
     * stream is lazy by period, and reads no more of the track than {@link StopsAndTrips#overlapping} does.
     */
    public static Stream<Total> totals(BelievedTrack track, AssetFences fences, Question question) {
        Stretches near = track.fromShortlyBefore(question.sinceMillis, question.stopMillis, stretches -> stretches);
        var sums = new DistanceByFence(near != null ? near : track.whole(question.stopMillis), fences, question);
        return Stream.iterate(sums.nextPeriod(), totals -> !totals.isEmpty(), totals -> sums.nextPeriod())
                .flatMap(List::stream)
                .filter(total -> Math.max(total.distance.meters(), total.distance.inferredMeters()) >= MIN_METERS);
    }

    /** Empty after the last. */
    private List<Total> nextPeriod() {
        if (leg == null || summedUntilMillis >= question.untilMillis) {
            return List.of();
        }
        long fromMillis = Math.max(summedUntilMillis, leg.from().timeMillis());
        LocalDate period = question.by.holding(fromMillis, question.zone);
        // Where clocks go back over midnight, the repeated time belongs to the later day.
        while (endMillis(period) <= fromMillis) {
            period = question.by.after(period);
        }
        summedUntilMillis = Math.min(question.untilMillis, endMillis(period));

        Distance whole = Distance.NONE;
        Map<String, Total> byFence = new TreeMap<>();
        for (; leg != null && leg.from().timeMillis() < summedUntilMillis; leg = nextLeg()) {
            whole = whole.plus(add(leg, period, new Span(fromMillis, summedUntilMillis), byFence));
            if (timeOf(leg).untilMillis() > summedUntilMillis) {
                break;
            }
        }
        List<Total> totals = new ArrayList<>(List.of(new Total(period, null, null, whole)));
        totals.addAll(byFence.values());
        return totals;
    }

    /** Adds the part of a leg that falls within a time to its fences, and returns that part's distance. */
    private Distance add(Stretch.Leg leg, LocalDate period, Span within, Map<String, Total> byFence) {
        Span time = timeOf(leg);
        long fromMillis = Math.max(time.fromMillis(), within.fromMillis());
        long untilMillis = Math.min(time.untilMillis(), within.untilMillis());
        Distance distance = Distance.of(leg);
        var line = new LegLine(leg);
        for (InForce form : fences.search().near(line.pointAt(0.5), line.atMostMeters() / 2, fromMillis, untilMillis)) {
            List<Span> counting = fences.whenCounting(form, fromMillis, untilMillis);
            if (counting.isEmpty()) {
                continue;
            }
            for (LegLine.Piece piece : line.piecesIn(form.fence().shape())) {
                for (Span span : counting) {
                    double share = Math.min(piece.toShare(), shareAt(time, span.untilMillis()))
                            - Math.max(piece.fromShare(), shareAt(time, span.fromMillis()));
                    if (share > 0) {
                        String id = form.fence().id();
                        byFence.merge(id, new Total(period, id, form.name(), distance.times(share)), Total::plus);
                    }
                }
            }
        }
        return distance.times(shareAt(time, untilMillis) - shareAt(time, fromMillis));
    }

    /** The next leg that overlaps the question's time. */
    private Stretch.@Nullable Leg nextLeg() {
        for (Stretch next = stretches.next();
                next != null && next.from().timeMillis() < question.untilMillis;
                next = stretches.next()) {
            if (next instanceof Stretch.Leg found && timeOf(found).untilMillis() > question.sinceMillis) {
                return found;
            }
        }
        return null;
    }

    private long endMillis(LocalDate period) {
        return question.by.after(period).atStartOfDay(question.zone).toInstant().toEpochMilli();
    }

    /** A leg between two fixes with one time takes that millisecond. */
    private static Span timeOf(Stretch.Leg leg) {
        return new Span(
                leg.from().timeMillis(),
                Math.max(leg.to().timeMillis(), leg.from().timeMillis() + 1));
    }

    private static double shareAt(Span time, long atMillis) {
        return (double) (atMillis - time.fromMillis()) / (time.untilMillis() - time.fromMillis());
    }
}
