package dev.fenceline.local.embedded.http;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.api.http.ApiRequest;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.port.Telemetry;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** One request, from its headers to its answer. While it waits for its body, for memory or for the disk, it holds no thread. */
final class Exchange {
    /** Up to this size a body never waits behind larger ones, so that an import cannot delay pings. */
    static final int SMALL_BODY_BYTES = 32 * 1024;

    /** The most that a byte of JSON takes as a tree, and that a byte of gzip stands for. */
    private static final int TREE_BYTES_PER_BYTE = 32;

    private static final int GZIP_BYTES_PER_BYTE = 1_032;
    private static final int MAX_DISCARDED_BYTES = 16 * Limits.REQUEST_BYTES;
    private static final Duration BODY_TIME_LIMIT = Duration.ofMinutes(2);
    private static final Duration MAX_WAIT_FOR_MEMORY = Duration.ofSeconds(25);

    /** Stands in for every body over the limit, which the API then refuses in its own words. */
    private static final byte[] OVERSIZED = new byte[Limits.REQUEST_BYTES + 1];

    /** What all requests share. */
    record Shared(
            Function<ApiRequest, CompletableFuture<ApiResponse>> api,
            Telemetry telemetry,
            MemoryBudget smallBodies,
            MemoryBudget largeBodies,
            MemoryBudget parsing) {}

    private final Shared shared;
    private final Request request;
    private final Response response;
    private final Callback ended;
    private final MemoryBudget.Share smallBody;
    private final MemoryBudget.Share largeBody;
    private final MemoryBudget.Share parsing;
    private byte[] body = new byte[0];
    private int bodyBytes;
    private long discardedBytes;
    private boolean hasMore = true;

    /** Read, but not yet in the body. */
    private Content.@Nullable Chunk pending;

    Exchange(Shared shared, Request request, Response response, Callback ended) {
        this.shared = shared;
        this.request = request;
        this.response = response;
        this.ended = ended;
        smallBody = shared.smallBodies.newShare();
        largeBody = shared.largeBodies.newShare();
        parsing = shared.parsing.newShare();
    }

    void start() {
        if (request.getLength() > Limits.REQUEST_BYTES) {
            hasMore = !request.getHeaders().contains(HttpHeader.EXPECT);
            guarded(() -> call(OVERSIZED));
        } else {
            guarded(this::read);
        }
    }

    static void write(ApiResponse answer, Response response, Callback callback) {
        response.setStatus(answer.status());
        answer.headers().forEach(response.getHeaders()::put);
        response.write(true, ByteBuffer.wrap(answer.body()), callback);
    }

    private void read() {
        while (hasMore || pending != null) {
            Content.Chunk chunk = pending != null ? pending : request.read();
            if (chunk == null) {
                request.demand(() -> guarded(this::read));
                return;
            }
            pending = chunk;
            hasMore = !chunk.isLast();
            if (Content.Chunk.isFailure(chunk) || isOverdue()) {
                hasMore = false;
                refuse(FrontCode.BODY_INCOMPLETE, "The body was cut short, or came too slowly.");
                return;
            }
            int neededBytes = bodyBytes + chunk.remaining();
            if (neededBytes > Limits.REQUEST_BYTES) {
                call(OVERSIZED);
                return;
            }
            if (neededBytes > body.length && !grow(neededBytes)) {
                return;
            }
            bodyBytes += chunk.get(body, bodyBytes, chunk.remaining());
            releasePending();
        }
        if (has(parsing, parsingBytes())) {
            body = bodyBytes == body.length ? body : Arrays.copyOf(body, bodyBytes);
            call(body);
        }
    }

    /** Reserves at most twice what has come, whatever the headers promise. */
    private boolean grow(int neededBytes) {
        long mostBytes = request.getLength() < 0 ? Limits.REQUEST_BYTES : request.getLength();
        int roomBytes = (int) Math.max(neededBytes, Math.min(2L * body.length, mostBytes));
        if (!has(roomBytes <= SMALL_BODY_BYTES ? smallBody : largeBody, roomBytes)) {
            return false;
        }
        body = Arrays.copyOf(body, roomBytes);
        if (roomBytes > SMALL_BODY_BYTES) {
            smallBody.close();
        }
        return true;
    }

    /** If the share cannot have that size now, reading goes on once it has. */
    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
    private boolean has(MemoryBudget.Share share, long bytes) {
        CompletableFuture<Void> grant = share.growTo(bytes);
        if (grant.isDone()) {
            return true;
        }
        grant.orTimeout(MAX_WAIT_FOR_MEMORY.toMillis(), TimeUnit.MILLISECONDS)
                .whenCompleteAsync(
                        (granted, timeout) -> guarded(timeout == null ? this::read : this::refuseAsBusy),
                        request.getComponents().getExecutor());
        return false;
    }

    private long parsingBytes() {
        long plainBytes = request.getHeaders().contains(HttpHeader.CONTENT_ENCODING)
                ? Math.min((long) bodyBytes * GZIP_BYTES_PER_BYTE, Limits.REQUEST_BYTES)
                : bodyBytes;
        return plainBytes > SMALL_BODY_BYTES ? plainBytes * TREE_BYTES_PER_BYTE : 0;
    }

    private boolean isOverdue() {
        return System.nanoTime() - request.getHeadersNanoTime() > BODY_TIME_LIMIT.toNanos();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
    private void call(byte[] content) {
        Map<String, String> headers = new HashMap<>();
        for (HttpField field : request.getHeaders()) {
            headers.putIfAbsent(field.getLowerCaseName(), requireNonNullElse(field.getValue(), ""));
        }
        CompletableFuture<ApiResponse> ready = shared.api.apply(new ApiRequest(
                request.getMethod(),
                requireNonNullElse(request.getHttpURI().getPath(), ""),
                requireNonNullElse(request.getHttpURI().getQuery(), ""),
                headers,
                content));
        ready.whenComplete((answer, failure) -> guarded(() -> answer(ready.join())));
    }

    private void guarded(Runnable step) {
        try {
            step.run();
        } catch (OutOfMemoryError e) {
            shared.telemetry.warn("A request ran out of memory. Allow more, as in JAVA_OPTS=-Xmx4g.", e);
            refuse(FrontCode.OUT_OF_MEMORY, "The server is out of memory.");
        } catch (RuntimeException | Error failure) {
            shared.telemetry.warn("A request could not be answered.", failure);
            releaseMemory();
            ended.failed(failure);
        }
    }

    private void refuseAsBusy() {
        refuse(FrontCode.SERVER_BUSY, "Too many large requests are waiting. Send this one again.");
    }

    private void refuse(FrontCode code, String detail) {
        answer(ApiResponse.problem(code.problem(detail)));
    }

    private void answer(ApiResponse answer) {
        releaseMemory();
        // This may be the thread that syncs the disk for everybody, so it does no reading.
        Runnable discardLater = () -> request.getComponents().getExecutor().execute(this::discardRest);
        write(answer, response, hasMore ? Callback.from(discardLater, ended::failed) : ended);
    }

    /** A client that sends all before it reads would otherwise see a broken connection, not the refusal. */
    private void discardRest() {
        while (hasMore && discardedBytes < MAX_DISCARDED_BYTES && !isOverdue()) {
            Content.Chunk chunk = request.read();
            if (chunk == null) {
                request.demand(this::discardRest);
                return;
            }
            hasMore = !chunk.isLast() && !Content.Chunk.isFailure(chunk);
            discardedBytes += chunk.remaining();
            chunk.release();
        }
        ended.succeeded();
    }

    private void releaseMemory() {
        releasePending();
        body = new byte[0];
        smallBody.close();
        largeBody.close();
        parsing.close();
    }

    private void releasePending() {
        if (pending != null) {
            pending.release();
            pending = null;
        }
    }
}
