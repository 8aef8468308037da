package dev.fenceline.service.api.ingest;

import static dev.fenceline.service.api.http.Route.Method.GET;
import static dev.fenceline.service.api.http.Route.Method.POST;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.api.http.Route.KeyPlace;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.pipeline.ingest.Intake;
import dev.fenceline.service.pipeline.ingest.OwnerGate;
import dev.fenceline.service.pipeline.ingest.Report;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * The routes of phone apps and Traccar servers. Most resend whatever is refused and hold their queue behind it, so what can
 * never be valid is acknowledged. OwnTracks on iOS deletes a position on any 4xx, so trouble that passes is a 503.
 */
public final class DeviceRoutes {
    private record OverlandReply(String result) {}

    /** A rate limit under its own code, answered as an outage. */
    private record Unavailable(String name) implements Problem.Cause {
        @Override
        public Problem.Kind kind() {
            return Problem.Kind.UNAVAILABLE;
        }
    }

    private final OwnerGate gate;
    private final Intake intake;

    public DeviceRoutes(OwnerGate gate, Intake intake) {
        this.gate = gate;
        this.intake = intake;
    }

    public List<Route> routes() {
        // Traccar reads a body as a command for the device, and OwnTracks as a list of messages.
        Function<Call, ApiResponse> osmand = handler(OsmAndMessage::parse, ApiResponse.empty(200));
        Function<Call, ApiResponse> traccar =
                handler((call, body) -> TraccarMessage.parse(body), ApiResponse.empty(200));
        Function<Call, ApiResponse> ownTracks = handler(OwnTracksMessage::parse, ApiResponse.json(200, List.of()));
        Function<Call, ApiResponse> overland =
                handler(OverlandMessage::parse, ApiResponse.json(200, new OverlandReply("ok")));
        return List.of(
                Route.forDevices(GET, "/osmand/{key}", KeyPlace.PATH, osmand),
                Route.forDevices(POST, "/osmand/{key}", KeyPlace.PATH, osmand),
                Route.forDevices(POST, "/traccar/{key}", KeyPlace.PATH, traccar),
                Route.forDevices(POST, "/owntracks", KeyPlace.BASIC_PASSWORD, ownTracks),
                Route.keyed(POST, "/overland", Scope.INGEST, overland));
    }

    private Function<Call, ApiResponse> handler(
            BiFunction<Call, byte[], List<Report>> protocol, ApiResponse acknowledgement) {
        return call -> {
            try {
                gate.requireOpen(call.owner());
                List<Report> reports = reports(protocol, call, call.textBody());
                return intake.takeFromDevice(call.caller(), reports)
                        .rateLimit()
                        .map(DeviceRoutes::refusal)
                        .orElse(acknowledgement);
            } catch (Problem problem) {
                return refusal(problem);
            }
        };
    }

    /** A request past a size limit is refused, not dropped: its items may be valid, and fit in smaller ones. */
    private static List<Report> reports(BiFunction<Call, byte[], List<Report>> protocol, Call call, byte[] body) {
        try {
            return protocol.apply(call, body);
        } catch (Problem problem) {
            if (problem.kind() == Problem.Kind.TOO_LARGE) {
                throw problem;
            }
            JsonNode asset = Report.firstOf(OwnTracksMessage.deviceInRequest(call), OsmAndMessage.deviceInQuery(call));
            return List.of(new Report.Unusable(asset, problem));
        }
    }

    private static ApiResponse refusal(Problem problem) {
        return ApiResponse.problem(
                problem.kind() == Problem.Kind.RATE_LIMITED
                        ? new Problem(
                                new Unavailable(problem.code().name()), null, problem.detail(), problem.retryAfter())
                        : problem);
    }
}
