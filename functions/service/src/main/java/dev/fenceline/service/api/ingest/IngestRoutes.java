package dev.fenceline.service.api.ingest;

import static dev.fenceline.service.api.http.Route.Method.GET;
import static dev.fenceline.service.api.http.Route.Method.POST;

import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.Backend;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.api.http.Route.KeyPlace;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.pipeline.ingest.Intake;
import dev.fenceline.service.pipeline.ingest.Report;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** {@code /locations} and the phone apps' routes. */
public final class IngestRoutes {
    /** The answer of {@code /locations}. Its refusals carry the same two members. */
    public record Receipt(int accepted, List<Rejected> rejected) {}

    public record Rejected(int index, String reason) {}

    private record OverlandReply(String result) {}

    private final Backend backend;
    private final Intake intake;

    public IngestRoutes(Backend backend) {
        this.backend = backend;
        this.intake = new Intake(backend);
    }

    public List<Route> routes() {
        // Traccar reads a body as a command for the device, and OwnTracks as a list of messages.
        Function<Call, ApiResponse> osmand = phone(OsmAndMessage::parse, ApiResponse.empty(200));
        Function<Call, ApiResponse> ownTracks = phone(OwnTracksMessage::parse, ApiResponse.json(200, List.of()));
        Function<Call, ApiResponse> overland =
                phone(OverlandMessage::parse, ApiResponse.json(200, new OverlandReply("ok")));
        return List.of(
                Route.keyed(POST, "/locations", Scope.INGEST, this::locations),
                new Route(GET, "/osmand/{key}", Scope.INGEST, KeyPlace.PATH, osmand),
                new Route(POST, "/osmand/{key}", Scope.INGEST, KeyPlace.PATH, osmand),
                new Route(POST, "/owntracks", Scope.INGEST, KeyPlace.BASIC_PASSWORD, ownTracks),
                Route.keyed(POST, "/overland", Scope.INGEST, overland));
    }

    private ApiResponse locations(Call call) {
        Intake.Result result = intake.take(call.caller(), LocationsBody.parse(call.body()));
        var receipt = new Receipt(
                result.accepted(),
                result.rejected().stream()
                        .map(each -> new Rejected(each.index(), each.problem().detail()))
                        .toList());
        if (result.accepted() > 0) {
            return ApiResponse.json(202, receipt);
        }
        Problem first = result.rejected().get(0).problem();
        return ApiResponse.problem(
                rateLimit(result)
                        .orElse(Problem.invalid(first.field(), "No ping is valid. The first: " + first.detail())),
                document -> document.put("accepted", 0).set("rejected", Json.MAPPER.valueToTree(receipt.rejected())));
    }

    /**
     * These apps resend whatever is refused and hold their queue behind it. So what can never be valid is acknowledged,
     * and only trouble that passes is an error.
     */
    private Function<Call, ApiResponse> phone(Function<Call, List<Report>> protocol, ApiResponse acknowledgement) {
        return call -> {
            Intake.Result result = intake.take(call.caller(), reports(protocol, call));
            Optional<Problem> rateLimit = rateLimit(result);
            if (rateLimit.isPresent()) {
                return ApiResponse.problem(rateLimit.get());
            }
            if (!result.rejected().isEmpty()) {
                // The phone is told nothing, so this is the only trace of why its pings vanish.
                backend.telemetry()
                        .warn(
                                "Dropped " + result.rejected().size() + " unusable item(s) from a phone of owner '"
                                        + call.owner() + "'. The first: "
                                        + result.rejected().get(0).problem().detail(),
                                null);
            }
            return acknowledgement;
        };
    }

    /** A request past a size limit is refused, not dropped: its items may be valid, and fit in smaller ones. */
    private static List<Report> reports(Function<Call, List<Report>> protocol, Call call) {
        try {
            return protocol.apply(call);
        } catch (Problem problem) {
            if (problem.kind() == Problem.Kind.TOO_LARGE) {
                throw problem;
            }
            return List.of(new Report.Unusable(problem));
        }
    }

    private static Optional<Problem> rateLimit(Intake.Result result) {
        return result.rejected().stream()
                .filter(Intake.Rejection::isRateLimit)
                .map(Intake.Rejection::problem)
                .findFirst();
    }
}
