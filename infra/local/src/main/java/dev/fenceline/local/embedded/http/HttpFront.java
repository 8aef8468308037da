package dev.fenceline.local.embedded.http;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.api.http.Api;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.port.Telemetry;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.AbstractConnector;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;

/** The listening socket. It does no routing and keeps no access log, since a path may hold a key. */
public final class HttpFront implements AutoCloseable {
    private static final Duration WAIT_FOR_REQUESTS = Duration.ofSeconds(5);
    private static final Duration WAIT_FOR_IDLE_CONNECTIONS = Duration.ofMillis(200);
    private static final int MAX_HEADER_BYTES = 16 * 1024;

    /** The address is taken, or is not one of this machine's. */
    public static final class CannotListenException extends RuntimeException {
        public CannotListenException(InetSocketAddress address, BindException cause) {
            super(
                    "Cannot listen on " + address.getHostString() + " port " + address.getPort() + ": "
                            + cause.getMessage() + ". Choose another with --port.",
                    cause);
        }
    }

    private final Javalin javalin;

    public HttpFront(InetSocketAddress address, Api api, Telemetry telemetry) {
        javalin = Javalin.create(config -> configure(config, new ApiHandler(api, telemetry)));
        try {
            javalin.start(address.getAddress().getHostAddress(), address.getPort());
        } catch (RuntimeException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof BindException refusal) {
                    throw new CannotListenException(address, refusal);
                }
            }
            throw e;
        }
        Server jetty = javalin.jettyServer().server();
        jetty.setStopTimeout(WAIT_FOR_REQUESTS.toMillis());
        ((AbstractConnector) jetty.getConnectors()[0]).setShutdownIdleTimeout(WAIT_FOR_IDLE_CONNECTIONS.toMillis());
    }

    /** @throws Problem if the flags name no address */
    public static InetSocketAddress address(String host, int port) {
        if (port < 0 || port > 65_535) {
            throw Problem.invalid(null, "--port must be 0 to 65535, not " + port + ".");
        }
        var address = new InetSocketAddress(host, port);
        if (address.isUnresolved()) {
            throw Problem.invalid(null, "--host '" + host + "' is not an address or a known name.");
        }
        return address;
    }

    private static void configure(JavalinConfig config, ApiHandler handler) {
        config.startup.showJavalinBanner = false;
        config.startup.startupWatcherEnabled = false;
        config.http.compressionStrategy = CompressionStrategy.NONE;
        config.routes.before(handler);
        config.jetty.modifyHttpConfiguration(http -> {
            // An id may hold '/', '%', '\' or '..'. No path names a file here, so none of them is ambiguous.
            http.setUriCompliance(UriCompliance.UNSAFE);
            http.setRequestHeaderSize(MAX_HEADER_BYTES);
            // Jetty would otherwise reuse a connection's earlier key for one that differs from it only in case.
            http.setHeaderCacheCaseSensitive(true);
        });
        config.jetty.modifyServletContextHandler(
                context -> context.getServletHandler().setDecodeAmbiguousURIs(true));
        config.jetty.modifyServer(server -> server.setErrorHandler(HttpFront::refuseMalformed));
    }

    /** For what Jetty turns away itself. Its own error page would repeat the path. */
    private static boolean refuseMalformed(Request request, Response response, Callback callback) {
        int status = response.getStatus();
        Problem problem;
        if (status == HttpStatus.URI_TOO_LONG_414 || status == HttpStatus.REQUEST_HEADER_FIELDS_TOO_LARGE_431) {
            problem = Problem.invalid(null, "The URL and headers are larger than the limit of 16 KB.");
        } else if (HttpStatus.isServerError(status)) {
            problem = new Problem(Problem.Kind.UNAVAILABLE, null, "The server cannot take this request now.");
        } else {
            problem = Problem.invalid(null, "The request is not valid HTTP. Check the percent-encoding of its path.");
        }
        ApiResponse answer = ApiResponse.problem(problem);
        response.setStatus(answer.status());
        answer.headers().forEach(response.getHeaders()::put);
        response.write(true, ByteBuffer.wrap(answer.body()), callback);
        return true;
    }

    public int port() {
        return javalin.port();
    }

    /** Stops listening, and gives requests under way a few seconds to end. */
    @Override
    public void close() {
        javalin.stop();
    }
}
