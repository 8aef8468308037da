package dev.fenceline.service.api.console;

import static dev.fenceline.service.api.http.Route.Method.GET;

import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.keys.Scope;
import java.util.List;

/** The console and {@code /openapi.yaml}, and {@code /me}. */
public final class ConsoleRoutes {
    private record Me(String owner, Scope scope) {}

    private final StaticFiles files = new StaticFiles();

    public List<Route> routes() {
        return List.of(
                Route.open("/", call -> files.serve("index.html", call)),
                Route.open("/console/{file}", call -> files.serve(call.pathParameter("file"), call)),
                Route.open(
                        "/console/{folder}/{file}",
                        call -> files.serve(call.pathParameter("folder") + "/" + call.pathParameter("file"), call)),
                Route.open("/openapi.yaml", call -> files.serve("openapi.yaml", call)),
                Route.keyed(
                        GET,
                        "/me",
                        Scope.READ,
                        call -> ApiResponse.json(
                                200, new Me(call.owner(), call.caller().scope()))));
    }
}
