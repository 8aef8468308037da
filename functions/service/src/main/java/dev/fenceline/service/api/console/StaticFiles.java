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
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Serves one folder of the jar. Thread-safe. */
final class StaticFiles {
    /** It cannot leave the folder, nor name the classes that share it. */
    private static final Pattern NAME = Pattern.compile("([a-z]+/)?[a-z][a-z.-]*\\.(html|css|js|svg|yaml)");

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

    private final String folder;

    /** @param folder one of those of the API's packages */
    StaticFiles(String folder) {
        this.folder = "/dev/fenceline/service/api/" + folder + "/";
    }

    ApiResponse serve(String name, Call call) {
        if (!NAME.matcher(name).matches() || StaticFiles.class.getResource(folder + name) == null) {
            throw new Problem(Problem.Kind.NOT_FOUND, null, "There is no such file.");
        }
        ApiResponse file = loaded.computeIfAbsent(name, this::load);
        boolean isCached = requireNonNullElse(call.header("if-none-match"), "")
                .contains(requireNonNull(file.headers().get("ETag")));
        return isCached ? new ApiResponse(304, file.headers(), new byte[0]) : file;
    }

    private ApiResponse load(String name) {
        try (InputStream in = requireNonNull(StaticFiles.class.getResourceAsStream(folder + name), name)) {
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
