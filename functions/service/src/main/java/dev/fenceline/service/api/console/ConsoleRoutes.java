package dev.fenceline.service.api.console;

import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Route;
import java.util.List;

/** The console, the customer's page at {@code /track}, and {@code /openapi.yaml}. */
public final class ConsoleRoutes {
    /** The build adds openapi.yaml, Leaflet and Geoman to this folder. */
    private final StaticFiles files = new StaticFiles("console");

    private final StaticFiles trackFiles = new StaticFiles("share");

    public List<Route> routes() {
        return List.of(
                Route.open("/", call -> files.serve("index.html", call)),
                Route.open("/console/{file}", call -> files.serve(call.pathParameter("file"), call)),
                Route.open(
                        "/console/{folder}/{file}",
                        call -> files.serve(call.pathParameter("folder") + "/" + call.pathParameter("file"), call)),
                Route.open("/track", call -> trackFiles.serve("track.html", call)),
                Route.open("/track/{file}", this::trackFile),
                Route.open("/openapi.yaml", call -> files.serve("openapi.yaml", call)));
    }

    /** The two pages share Leaflet, and nothing else. */
    private ApiResponse trackFile(Call call) {
        String name = call.pathParameter("file");
        return (name.startsWith("leaflet.") ? files : trackFiles).serve(name, call);
    }
}
