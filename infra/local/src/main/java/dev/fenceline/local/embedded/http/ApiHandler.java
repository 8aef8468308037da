package dev.fenceline.local.embedded.http;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.api.http.Api;
import dev.fenceline.service.api.http.ApiRequest;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.port.Telemetry;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Gives every request to the API as it came, and keeps many large ones from filling the heap. */
final class ApiHandler implements Handler {
    /** Up to this size a body waits for nothing, so that an import cannot delay pings. */
    private static final int SMALL_BODY_BYTES = 32 * 1024;

    /** The most that a byte of JSON takes as a tree, and that a byte of gzip stands for. */
    private static final int TREE_BYTES_PER_BYTE = 32;

    private static final int GZIP_BYTES_PER_BYTE = 1_032;
    private static final int MAX_DISCARDED_BYTES = 16 * Limits.REQUEST_BYTES;
    private static final Duration BODY_TIME_LIMIT = Duration.ofMinutes(2);

    /** Stands in for every body over the limit, which the API then refuses in its own words. */
    private static final byte[] OVERSIZED = new byte[Limits.REQUEST_BYTES + 1];

    private final Api api;
    private final Telemetry telemetry;
    private final MemoryBudget bodies = new MemoryBudget(Runtime.getRuntime().maxMemory() / 8);
    private final MemoryBudget parsing = new MemoryBudget(Runtime.getRuntime().maxMemory() / 2);

    ApiHandler(Api api, Telemetry telemetry) {
        this.api = api;
        this.telemetry = telemetry;
    }

    @Override
    public void handle(Context context) throws InterruptedException {
        context.skipRemainingHandlers();
        HttpServletRequest request = context.req();
        try {
            write(answer(request), context.res());
            // A client that sends all before it reads would see a broken connection, not the refusal.
            if (request.getHeader("Expect") == null && !request.getInputStream().isFinished()) {
                copy(request.getInputStream(), OutputStream.nullOutputStream(), MAX_DISCARDED_BYTES);
            }
        } catch (IOException clientHasGone) {
            context.status(HttpServletResponse.SC_BAD_REQUEST);
        }
    }

    @SuppressWarnings("try") // A share is only held.
    private ApiResponse answer(HttpServletRequest request) throws InterruptedException {
        long declaredBytes = request.getHeader("Transfer-Encoding") == null
                ? Math.max(0, request.getContentLengthLong())
                : Limits.REQUEST_BYTES;
        if (declaredBytes > Limits.REQUEST_BYTES) {
            return call(request, OVERSIZED);
        }
        try {
            InputStream in = request.getInputStream();
            var body = new ByteArrayOutputStream();
            copy(in, body, SMALL_BODY_BYTES + 1);
            try (var held = bodies.take(body.size() > SMALL_BODY_BYTES ? 2 * declaredBytes : 0)) {
                copy(in, body, OVERSIZED.length - body.size());
                try (var parsed = parsing.take(parsingBytes(request, body.size()))) {
                    return call(request, body.toByteArray());
                }
            }
        } catch (IOException e) {
            return ApiResponse.problem(Problem.invalid(null, "The body was cut short, or came too slowly."));
        } catch (Problem busy) {
            return ApiResponse.problem(busy);
        } catch (OutOfMemoryError e) {
            telemetry.warn("A request ran out of memory. Allow more, as in JAVA_OPTS=-Xmx4g.", e);
            return ApiResponse.problem(new Problem(Problem.Kind.UNAVAILABLE, null, "The server is out of memory."));
        }
    }

    private static long parsingBytes(HttpServletRequest request, long bodyBytes) {
        long plainBytes = request.getHeader("Content-Encoding") == null
                ? bodyBytes
                : Math.min(bodyBytes * GZIP_BYTES_PER_BYTE, Limits.REQUEST_BYTES);
        return plainBytes > SMALL_BODY_BYTES && bodyBytes <= Limits.REQUEST_BYTES
                ? plainBytes * TREE_BYTES_PER_BYTE
                : 0;
    }

    private ApiResponse call(HttpServletRequest request, byte[] body) {
        Map<String, String> headers = new HashMap<>();
        for (String name : Collections.list(request.getHeaderNames())) {
            headers.put(name.toLowerCase(Locale.ROOT), request.getHeader(name));
        }
        return api.handle(new ApiRequest(
                request.getMethod(),
                request.getRequestURI(),
                requireNonNullElse(request.getQueryString(), ""),
                headers,
                body));
    }

    private static void copy(InputStream in, OutputStream out, int maxBytes) throws IOException {
        long startNanos = System.nanoTime();
        byte[] buffer = new byte[8 * 1024];
        for (int left = maxBytes; left > 0; ) {
            int count = in.read(buffer, 0, Math.min(buffer.length, left));
            if (count < 0) {
                return;
            }
            out.write(buffer, 0, count);
            left -= count;
            if (System.nanoTime() - startNanos > BODY_TIME_LIMIT.toNanos()) {
                throw new IOException("The body came too slowly.");
            }
        }
    }

    private static void write(ApiResponse answer, HttpServletResponse response) throws IOException {
        response.reset();
        response.setStatus(answer.status());
        answer.headers().forEach(response::setHeader);
        response.setContentLength(answer.body().length);
        response.getOutputStream().write(answer.body());
    }
}
