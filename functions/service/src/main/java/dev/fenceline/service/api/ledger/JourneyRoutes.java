package dev.fenceline.service.api.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.journeys.CalendarPeriod;
import dev.fenceline.engine.journeys.DistanceByFence;
import dev.fenceline.engine.journeys.StopsAndTrips;
import dev.fenceline.formats.output.RecordWriter;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.api.journeys.DistanceView;
import dev.fenceline.service.api.journeys.StopSeconds;
import dev.fenceline.service.api.journeys.TrackPartView;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.tracks.Journey;
import dev.fenceline.service.tracks.LedgerProblem;
import dev.fenceline.service.visits.VisitTotals;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code /assets/{id}/trips} and {@code /assets/{id}/distances}. */
public final class JourneyRoutes {
    /**
     * How many pings an answer may read, so that it fits Lambda's time.
     *
     * @param perPage a page that has an item ends here, with a cursor
     * @param atMost a request that has no item by then, or that needs more for its CSV, is refused
     */
    public record PingLimits(long perPage, long atMost) {
        public static final PingLimits DEFAULTS = new PingLimits(1_000_000, 5_000_000);
    }

    /** @param positionAtLimit where to go on if no more of the track could be read after it */
    private record Listed<T>(T view, String position, String positionAtLimit) {}

    /** Many fences or a slow store can make a page long though it has few pings. */
    private static final long MAX_PAGE_MILLIS = 8_000;

    private final Journeys journeys;
    private final ServiceClock clock;
    private final PingLimits limits;

    public JourneyRoutes(Journeys journeys, ServiceClock clock, PingLimits limits) {
        this.journeys = journeys;
        this.clock = clock;
        this.limits = limits;
    }

    public List<Route> routes() {
        return List.of(
                Route.keyed(Route.Method.GET, "/assets/{id}/trips", Scope.READ, this::trips),
                Route.keyed(Route.Method.GET, "/assets/{id}/distances", Scope.READ, this::distances));
    }

    private ApiResponse trips(Call call) {
        Query query = call.query().only("since", "until", "timezone", "stop_seconds", "format", "limit", "cursor");
        TimeRange time = TimeRange.of(query, zone(query)).inOrder();
        long stopMillis = stopMillis(query);
        PartPosition after = PartPosition.parse(after(query));
        long sinceMillis = Math.max(time.sinceMillis(), after.endMillis());
        Function<Journey, Stream<Listed<TrackPartView>>> parts =
                journey -> StopsAndTrips.overlapping(journey.believed(), sinceMillis, time.untilMillis(), stopMillis)
                        .filter(after::precedes)
                        .map(part -> {
                            String position = PartPosition.of(part).text();
                            return new Listed<>(TrackPartView.of(part, journey.fences()), position, position);
                        });
        return CsvAnswer.isWanted(query) ? csv(call, "trips", TrackPartView.COLUMNS, parts) : page(call, parts);
    }

    private ApiResponse distances(Call call) {
        Query query =
                call.query().only("by", "since", "until", "timezone", "stop_seconds", "format", "limit", "cursor");
        ZoneId zone = zone(query);
        TimeRange time = TimeRange.of(query, zone).inOrder();
        CalendarPeriod by = requireNonNullElse(query.choice("by", CalendarPeriod.class), CalendarPeriod.DAY);
        TotalPosition after = TotalPosition.parse(after(query));
        long sinceMillis = Math.max(time.sinceMillis(), after.startMillis(zone));
        var question = new DistanceByFence.Question(by, zone, sinceMillis, time.untilMillis(), stopMillis(query));
        Function<Journey, Stream<Listed<DistanceView>>> totals =
                journey -> DistanceByFence.totals(journey.believed(), journey.fences(), question)
                        .filter(after::precedes)
                        .map(total -> new Listed<>(
                                DistanceView.of(call.id(), total, by),
                                TotalPosition.of(total).text(),
                                TotalPosition.before(by.after(total.period())).text()));
        return CsvAnswer.isWanted(query) ? csv(call, "distances", DistanceView.COLUMNS, totals) : page(call, totals);
    }

    private <T> ApiResponse page(Call call, Function<Journey, Stream<Listed<T>>> list) {
        int limit = Pages.requested(call.query()).limit();
        long endMillis = clock.nowMillis() + MAX_PAGE_MILLIS;
        Journey journey = journey(call);
        List<Listed<T>> items = new ArrayList<>();
        Page<Listed<T>> page;
        try {
            Iterator<Listed<T>> all = list.apply(journey).iterator();
            while (items.size() <= limit && all.hasNext()) {
                items.add(all.next());
                journey.limitTo(clock.nowMillis() < endMillis ? limits.perPage : 0);
            }
            page = Page.of(items, limit, Listed::position);
        } catch (Journey.LimitReachedException e) {
            if (items.isEmpty()) {
                throw tooManyPings("Use 'fenceline tracks' and 'fenceline replay', which have no such limit.");
            }
            page = new Page<>(items, items.get(items.size() - 1).positionAtLimit);
        }
        return Pages.respond(page, Listed::position, Listed::view);
    }

    private <T> ApiResponse csv(
            Call call, String name, List<RecordWriter.Column<T>> columns, Function<Journey, Stream<Listed<T>>> list) {
        String advice = "Narrow it with since or until, or use 'fenceline " + name + "'.";
        try {
            return new CsvAnswer(name, advice)
                    .of(
                            columns,
                            write -> list.apply(journey(call)).map(Listed::view).forEach(write));
        } catch (Journey.LimitReachedException e) {
            throw tooManyPings(advice);
        }
    }

    private Journey journey(Call call) {
        Journey journey = journeys.of(call);
        journey.limitTo(limits.atMost);
        return journey;
    }

    private Problem tooManyPings(String advice) {
        return new Problem(
                LedgerProblem.TOO_MANY_PINGS,
                null,
                String.format(Locale.ROOT, "That needs more than the limit of %,d pings. %s", limits.atMost, advice));
    }

    /** A CSV is whole, so it takes no notice of a cursor. */
    private static @Nullable String after(Query query) {
        Paging paging = Pages.requested(query);
        return CsvAnswer.isWanted(query) ? null : paging.after();
    }

    private static ZoneId zone(Query query) {
        return VisitTotals.zone("timezone", query.get("timezone"));
    }

    private static long stopMillis(Query query) {
        return StopSeconds.toMillis("stop_seconds", query.number("stop_seconds"));
    }
}
