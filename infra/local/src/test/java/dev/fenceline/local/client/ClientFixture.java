package dev.fenceline.local.client;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.local.cli.Run;
import dev.fenceline.local.files.ScratchFiles;
import dev.fenceline.service.api.http.ApiRequest;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.port.Settings;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.TestService;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The real API on a loopback port, behind a front in which a test can stage faults. */
abstract class ClientFixture extends ScratchFiles {
    final TestService test = new TestService(Settings.DEFAULTS.withRetryDelays(List.of()));
    final ApiClient api = test.admin;

    /** Every request but GETs. */
    final List<ApiRequest> writes = new CopyOnWriteArrayList<>();

    volatile Function<ApiRequest, ApiResponse> front = this::pass;
    String key = TestService.ADMIN_KEY;
    HttpServer server;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    Run run(Object... args) {
        String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/";
        return Run.of(Stream.concat(Stream.of(args), Stream.of("--url", url, "--key", key))
                .toArray());
    }

    ApiResponse pass(ApiRequest request) {
        return api.api().handle(request);
    }

    static ApiResponse trouble(Problem.Kind kind) {
        return ApiResponse.problem(new Problem(kind, null, "Staged trouble.")).withHeader("Retry-After", "0");
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            var request = new ApiRequest(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().getRawPath(),
                    Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), ""),
                    Map.of("authorization", exchange.getRequestHeaders().getFirst("Authorization")),
                    exchange.getRequestBody().readAllBytes());
            if (!request.method().equals("GET")) {
                writes.add(request);
            }
            ApiResponse response = front.apply(request);
            response.headers().forEach(exchange.getResponseHeaders()::set);
            exchange.sendResponseHeaders(response.status(), response.body().length == 0 ? -1 : response.body().length);
            exchange.getResponseBody().write(response.body());
        }
    }
}
