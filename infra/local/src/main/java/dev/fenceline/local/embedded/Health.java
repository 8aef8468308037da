package dev.fenceline.local.embedded;

import dev.fenceline.local.embedded.http.FrontCode;
import dev.fenceline.service.api.http.ApiRequest;
import dev.fenceline.service.api.http.ApiResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** The API, with {@code /health} failing while a worker is stuck. The API alone knows only that it can answer. */
record Health(Function<ApiRequest, CompletableFuture<ApiResponse>> api, Supplier<List<String>> stuckWorkers) {
    CompletableFuture<ApiResponse> answer(ApiRequest request) {
        String path = request.rawPath();
        List<String> stuck = path.equals("/health") || path.equals("/health/") ? stuckWorkers.get() : List.of();
        if (stuck.isEmpty()) {
            return api.apply(request);
        }
        return CompletableFuture.completedFuture(ApiResponse.problem(FrontCode.WORKER_STUCK.problem(
                        "These workers have made no progress for a minute: " + String.join(", ", stuck) + "."))
                .withHeader("Cache-Control", "no-store"));
    }
}
