package dev.fenceline.service.api.ingest;

import static dev.fenceline.service.api.http.Route.Method.POST;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.fenceline.formats.ping.PingProblem;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.pipeline.ingest.Intake;
import dev.fenceline.service.pipeline.ingest.OwnerGate;
import java.util.List;

/** {@code /locations}. */
public final class LocationRoutes {
    private record Receipt(
            int accepted,
            List<Rejected> rejected,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Warned> warnings) {}

    private record Rejected(int index, String code, String reason) {
        static Rejected of(Intake.Rejection rejection) {
            return new Rejected(
                    rejection.index(),
                    rejection.problem().code().text(),
                    rejection.problem().detail());
        }
    }

    private record Warned(int index, String code, String message) {
        static Warned of(Intake.Remark remark) {
            return new Warned(
                    remark.index(),
                    remark.warning().code().text(),
                    remark.warning().message());
        }
    }

    private final OwnerGate gate;
    private final Intake intake;

    public LocationRoutes(OwnerGate gate, Intake intake) {
        this.gate = gate;
        this.intake = intake;
    }

    public List<Route> routes() {
        return List.of(Route.keyed(POST, "/locations", Scope.INGEST, this::take));
    }

    private ApiResponse take(Call call) {
        gate.requireOpen(call.owner());
        Intake.Result result = intake.take(call.caller(), LocationsBody.parse(call.textBody()));
        List<Rejected> rejected = result.rejected().stream().map(Rejected::of).toList();
        if (result.accepted() > 0) {
            return ApiResponse.json(
                    202,
                    new Receipt(
                            result.accepted(),
                            rejected,
                            result.remarks().stream().map(Warned::of).toList()));
        }
        Problem first = result.rejected().get(0).problem();
        var noneValid =
                new Problem(PingProblem.NO_VALID_PING, first.field(), "No ping is valid. The first: " + first.detail());
        return ApiResponse.problem(
                result.rateLimit().orElse(noneValid),
                document -> document.put("accepted", 0).putPOJO("rejected", rejected));
    }
}
