package dev.fenceline.service.api.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.ValueProblem;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.catalogue.FenceEntry;
import dev.fenceline.service.catalogue.RevisionFeatures;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** {@code /assets/{id}/track/fences}. */
public final class TrackFenceRoutes {
    /** Each page reads the track of the whole time. */
    private static final Duration MAX_TIME = Duration.ofDays(2);

    private record View(int revision, boolean current, Object feature) {
        static View of(RevisionFeatures.Read read) {
            return new View(
                    read.revision().entry().revision().number(),
                    read.isCurrent(),
                    Json.verbatim(read.revision().feature()));
        }
    }

    private final Journeys journeys;
    private final RevisionFeatures features;

    public TrackFenceRoutes(Journeys journeys, RevisionFeatures features) {
        this.journeys = journeys;
        this.features = features;
    }

    public List<Route> routes() {
        return List.of(Route.keyed(Route.Method.GET, "/assets/{id}/track/fences", Scope.READ, this::list));
    }

    private ApiResponse list(Call call) {
        Query query = call.query().only("since", "until", "limit", "cursor");
        TimeRange time = TimeRange.of(query).inOrder();
        if (time.untilMillis() - time.sinceMillis() > MAX_TIME.toMillis()) {
            throw new Problem(
                    ValueProblem.OUT_OF_RANGE,
                    "until",
                    "Give since and until, at most " + MAX_TIME.toDays() + " days apart.");
        }
        Paging paging = Pages.requested(query);
        String after = requireNonNullElse(paging.after(), "");
        List<FenceEntry> remaining = journeys.of(call).revisionsNear(time.sinceMillis(), time.untilMillis()).stream()
                .filter(entry -> positionOf(entry).compareTo(after) > 0)
                .sorted(Comparator.comparing(TrackFenceRoutes::positionOf))
                .toList();
        Page<FenceEntry> page = Page.of(remaining, fitting(remaining, paging.limit()), TrackFenceRoutes::positionOf);
        List<RevisionFeatures.Read> read = features.of(call.owner(), page.items()).stream()
                .sorted(Comparator.comparing(TrackFenceRoutes::positionOfRead))
                .toList();
        return Pages.respond(new Page<>(read, page.next()), TrackFenceRoutes::positionOfRead, View::of);
    }

    /** How many of the first are worth reading for one page. */
    private static int fitting(List<FenceEntry> revisions, int limit) {
        int count = 0;
        for (long bytes = 0; count < Math.min(limit, revisions.size()) && bytes <= Limits.PAGE_BYTES; count++) {
            bytes += revisions.get(count).featureBytes();
        }
        return count;
    }

    private static String positionOfRead(RevisionFeatures.Read read) {
        return positionOf(read.revision().entry());
    }

    private static String positionOf(FenceEntry entry) {
        return String.format(Locale.ROOT, "%010d %s", entry.revision().number(), entry.id());
    }
}
