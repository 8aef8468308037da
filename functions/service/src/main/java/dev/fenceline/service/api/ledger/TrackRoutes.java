package dev.fenceline.service.api.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.engine.Judge;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.ValueProblem;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.assets.AssetReader;
import dev.fenceline.service.assets.TrackedAsset;
import dev.fenceline.service.catalogue.Catalogue;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.tracks.TrackJudging;
import dev.fenceline.service.tracks.TrackPosition;
import dev.fenceline.service.tracks.Tracks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code /assets/{id}/track}. */
public final class TrackRoutes {
    /** A page that leaves most pings out ends early, with a cursor, rather than read without end. */
    private static final int MAX_PINGS_EXAMINED = 100_000;

    private static final Pattern POSITION = Pattern.compile("(\\d{1,15}) (true|false) (\\d{1,15})");

    private record Shown(TrackPosition position, TrackPingView view) {}

    private final AssetReader assets;
    private final Tracks tracks;
    private final Judge judge;
    private final ServiceClock clock;

    public TrackRoutes(AssetReader assets, Tracks tracks, Judge judge, ServiceClock clock) {
        this.assets = assets;
        this.tracks = tracks;
        this.judge = judge;
        this.clock = clock;
    }

    public List<Route> routes() {
        return List.of(Route.keyed(Route.Method.GET, "/assets/{id}/track", Scope.READ, this::track));
    }

    private ApiResponse track(Call call) {
        Query query = call.query().only("since", "until", "bbox", "step_seconds", "limit", "cursor");
        TimeRange time = TimeRange.of(query).inOrder();
        Paging paging = Pages.requested(query);
        TrackPosition after =
                Collections.max(List.of(TrackPosition.before(time.sinceMillis()), position(paging.after())));
        var thinning =
                new TrackThinning(query.bbox(), stepMillis(query), paging.after() == null ? null : after.timeMillis());
        var key = new AssetKey(call.owner(), call.id());
        TrackedAsset asset = assets.get(key);
        // Strays depend on no fence.
        var pings = new TrackJudging(
                judge,
                key.asset(),
                new Catalogue(),
                tracks.reader(key, asset.track(), clock.nowMillis()),
                asset.state().isTracked(),
                after.timeMillis());
        return Pages.respond(
                page(pings, after, time.untilMillis(), thinning, paging.limit()),
                shown -> text(shown.position),
                Shown::view);
    }

    private static Page<Shown> page(
            TrackJudging pings, TrackPosition after, long untilMillis, TrackThinning thinning, int limit) {
        List<Shown> shown = new ArrayList<>();
        int examined = 0;
        for (TrackJudging.Judged each = pings.next();
                each != null && each.ping().timeMillis() < untilMillis;
                each = pings.next()) {
            if (each.position().compareTo(after) <= 0) {
                continue;
            }
            if (thinning.keeps(each)) {
                shown.add(new Shown(each.position(), TrackPingView.of(each)));
            }
            if (shown.size() > limit) {
                break;
            }
            if (++examined == MAX_PINGS_EXAMINED) {
                return new Page<>(shown, text(each.position()));
            }
        }
        return Page.of(shown, limit, each -> text(each.position));
    }

    private static long stepMillis(Query query) {
        double seconds = requireNonNullElse(query.number("step_seconds"), 0.0);
        if (seconds < 0) {
            throw new Problem(ValueProblem.OUT_OF_RANGE, "step_seconds", "step_seconds must not be negative.");
        }
        return Math.round(1000 * seconds);
    }

    private static String text(TrackPosition position) {
        return position.timeMillis() + " " + position.isLate() + " " + position.number();
    }

    private static TrackPosition position(@Nullable String text) {
        if (text == null) {
            return TrackPosition.before(0);
        }
        Matcher parts = POSITION.matcher(text);
        if (!parts.matches()) {
            throw Pages.badCursor();
        }
        return new TrackPosition(
                Long.parseLong(parts.group(1)), Boolean.parseBoolean(parts.group(2)), Long.parseLong(parts.group(3)));
    }
}
