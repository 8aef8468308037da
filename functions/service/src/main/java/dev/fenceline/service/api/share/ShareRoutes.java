package dev.fenceline.service.api.share;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.Ping;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.delivery.Event;
import dev.fenceline.service.keys.Access;
import dev.fenceline.service.share.ShareLinks;
import dev.fenceline.service.share.ShareStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code /share}. */
public final class ShareRoutes {
    private record View(
            ShareStatus status,
            @Nullable String assetName,
            @Nullable ObjectNode fence,
            Event.@Nullable Point position,
            @Nullable String lastPingAt,
            @Nullable Long distanceMeters,
            @Nullable Long etaSeconds) {
        static View of(ShareLinks.Shown shown) {
            ObjectNode fence = shown.fence() == null ? null : shown.fence().redactedFeature();
            ShareLinks.Whereabouts where = shown.whereabouts();
            if (where == null) {
                return new View(shown.status(), shown.assetName(), fence, null, null, null, null);
            }
            Ping fix = where.fix();
            return new View(
                    shown.status(),
                    shown.assetName(),
                    fence,
                    new Event.Point("Point", List.of(fix.lon(), fix.lat())),
                    Times.iso(fix.timeMillis()),
                    Math.round(where.distanceMeters()),
                    where.etaSeconds().isPresent()
                            ? Math.round(where.etaSeconds().getAsDouble())
                            : null);
        }
    }

    private final ShareLinks links;

    public ShareRoutes(ShareLinks links) {
        this.links = links;
    }

    public List<Route> routes() {
        return List.of(Route.forShareKeys("/share", this::show));
    }

    private ApiResponse show(Call call, Access.Share share) {
        return ApiResponse.json(
                200, View.of(links.show(call.caller().owner(), call.caller().keyId(), share)));
    }
}
