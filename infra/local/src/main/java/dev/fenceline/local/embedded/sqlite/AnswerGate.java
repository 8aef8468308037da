package dev.fenceline.local.embedded.sqlite;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.service.api.http.Api;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.port.Telemetry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds back each answer of the API until all that it rests on is on disk, and takes no thread meanwhile. Thread-safe. */
final class AnswerGate {
    private final Database database;
    private final Telemetry telemetry;

    /** While the thread works on a request: the commits that its answer is to wait for. */
    @SuppressWarnings("ThreadLocalUsage") // A process has one store, but a test may have several.
    private final ThreadLocal<@Nullable List<CompletableFuture<?>>> commits = new ThreadLocal<>();

    AnswerGate(Database database, Telemetry telemetry) {
        this.database = database;
        this.telemetry = telemetry;
    }

    /** It completes with a 503 if a write or the disk has failed, and perhaps on a thread that must not be held up. */
    CompletableFuture<ApiResponse> answer(Supplier<ApiResponse> api) {
        List<CompletableFuture<?>> outer = commits.get();
        List<CompletableFuture<?>> own = new ArrayList<>(1);
        commits.set(own);
        try {
            ApiResponse answer = api.get();
            return database.whenOnDisk(CompletableFuture.allOf(own.toArray(CompletableFuture[]::new)))
                    .handle((stored, failure) -> failure == null ? answer : refusal(failure));
        } finally {
            commits.set(outer);
        }
    }

    /** Within a request it returns at once, so the writes of many requests share a commit and none holds a thread. */
    void writeBeforeAnswer(Sql.Work<?> work) {
        List<CompletableFuture<?>> own = commits.get();
        if (own == null) {
            database.write(work);
        } else {
            own.add(database.writeSoon(work));
        }
    }

    private ApiResponse refusal(Throwable failure) {
        return Api.unavailable(Database.unavailable(requireNonNullElse(failure.getCause(), failure)), telemetry);
    }
}
