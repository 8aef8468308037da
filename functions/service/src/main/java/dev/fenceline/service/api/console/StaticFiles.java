package dev.fenceline.service.api.console;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Serves the files on a fixed list from the jar, so that no request can name any other resource. Thread-safe. */
final class StaticFiles {
    /** The build adds the first line from the repository's root, and the second from Leaflet's and Geoman's packages. */
    static final Set<String> NAMES = Set.of("""
            openapi.yaml
            leaflet.js leaflet.css leaflet-geoman.min.js leaflet-geoman.css
            index.html icon.svg controls.css content.css layout.css map.css
            main.js sign-in.js panel.js api.js poll.js dom.js widgets.js live-list.js format.js
            stage.js tiles.js canvas-tiles.js graticule.js geo.js fence-shape.js fence-layer.js asset-layer.js bands.js
            fence-list.js fence-detail.js fence-editor.js shape-editor.js points-text.js fence-import.js fence-file.js
            test-ping.js explanation.js asset-views.js event-views.js subscription-views.js delivery-views.js
            key-views.js settings-view.js
            """.strip().split("\\s+"));

    /** Images may come from elsewhere because the user chooses the tile server. Geoman's icons are data URLs. */
    private static final String CONTENT_SECURITY_POLICY = "default-src 'none'; script-src 'self'; style-src 'self';"
            + " connect-src 'self'; img-src 'self' data: https: http://localhost:* http://127.0.0.1:*;"
            + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "svg", "image/svg+xml",
            "yaml", "application/yaml");

    private final Map<String, ApiResponse> loaded = new ConcurrentHashMap<>();

    ApiResponse serve(String name, Call call) {
        if (!NAMES.contains(name)) {
            throw new Problem(Problem.Kind.NOT_FOUND, null, "The console has no such file.");
        }
        ApiResponse file = loaded.computeIfAbsent(name, StaticFiles::load);
        boolean isCached = requireNonNullElse(call.header("if-none-match"), "")
                .contains(requireNonNull(file.headers().get("ETag")));
        return isCached ? new ApiResponse(304, file.headers(), new byte[0]) : file;
    }

    private static ApiResponse load(String name) {
        try (InputStream in = requireNonNull(StaticFiles.class.getResourceAsStream(name), name)) {
            byte[] body = in.readAllBytes();
            return ApiResponse.of(200, requireNonNull(TYPES.get(name.substring(name.lastIndexOf('.') + 1))), body)
                    .withHeader("ETag", '"' + HexFormat.of().formatHex(Ids.sha256(body), 0, 12) + '"')
                    .withHeader("Cache-Control", "no-cache")
                    .withHeader("Content-Security-Policy", CONTENT_SECURITY_POLICY)
                    // OpenStreetMap's tile servers ask for a referrer.
                    .withHeader("Referrer-Policy", "strict-origin");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
