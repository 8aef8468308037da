package dev.fenceline.local.client;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.local.cli.Run;
import dev.fenceline.local.files.ScratchFiles;
import dev.fenceline.service.api.http.ApiRequest;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.LoopbackApi;
import dev.fenceline.service.testing.TestService;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The real API on a loopback port, behind a front in which a test can stage faults. */
abstract class ClientFixture extends ScratchFiles {
    final TestService test =
            new TestService(Settings.DEFAULTS.withRetryDelays(List.of()).withAssetTtl(Duration.ofDays(1)));
    final ApiClient api = test.admin;

    /** Every request but GETs. */
    final List<ApiRequest> writes = new CopyOnWriteArrayList<>();

    volatile Function<ApiRequest, ApiResponse> front = this::pass;
    String key = TestService.ADMIN_KEY;
    private LoopbackApi server;

    @BeforeEach
    void start() throws IOException {
        server = new LoopbackApi(this::answer);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    Run run(Object... args) {
        String url = server.url() + "/";
        return Run.of(Stream.concat(Stream.of(args), Stream.of("--url", url, "--key", key))
                .toArray());
    }

    ApiResponse pass(ApiRequest request) {
        return api.api().handle(request);
    }

    static ApiResponse trouble(Problem.Kind kind) {
        return ApiResponse.problem(new Problem(kind, null, "Staged trouble.")).withHeader("Retry-After", "0");
    }

    private ApiResponse answer(ApiRequest request) {
        if (!request.method().equals("GET")) {
            writes.add(request);
        }
        return front.apply(request);
    }
}
