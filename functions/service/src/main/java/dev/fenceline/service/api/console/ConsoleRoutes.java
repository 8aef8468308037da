package dev.fenceline.service.api.console;

import dev.fenceline.service.api.http.Route;
import java.util.List;

/** The console and {@code /openapi.yaml}. */
public final class ConsoleRoutes {

    private final StaticFiles files = new StaticFiles();

    public List<Route> routes() {
        return List.of(
                Route.open("/", call -> files.serve("index.html", call)),
                Route.open("/console/{file}", call -> files.serve(call.pathParameter("file"), call)),
                Route.open(
                        "/console/{folder}/{file}",
                        call -> files.serve(call.pathParameter("folder") + "/" + call.pathParameter("file"), call)),
                Route.open("/openapi.yaml", call -> files.serve("openapi.yaml", call)));
    }
}
