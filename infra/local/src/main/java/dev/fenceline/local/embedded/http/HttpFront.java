package dev.fenceline.local.embedded.http;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.api.http.ApiRequest;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.port.Telemetry;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.io.ManagedSelector;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** A listening socket. It does no routing and keeps no access log, since a path may hold a key. */
public final class HttpFront implements AutoCloseable {
    static final int THREADS = 200;

    private static final Duration WAIT_FOR_REQUESTS = Duration.ofSeconds(5);
    private static final Duration WAIT_FOR_IDLE_CONNECTIONS = Duration.ofMillis(200);
    private static final int MAX_HEADER_BYTES = 16 * 1024;
    private static final int CONNECTION_BACKLOG = 4_096;

    /** The selectors accept connections too, so they are the only threads that listening depends on. */
    private static final int NO_ACCEPTORS = 0;

    private static final int DEFAULT_SELECTORS = -1;

    /** The address is taken, or is not one of this machine's. */
    public static final class CannotListenException extends RuntimeException {
        public CannotListenException(InetSocketAddress address, BindException cause) {
            this(address, cause, "--port");
        }

        private CannotListenException(InetSocketAddress address, BindException cause, String flag) {
            super(
                    "Cannot listen on " + address.getHostString() + " port " + address.getPort() + ": "
                            + cause.getMessage() + ". Choose another with " + flag + ".",
                    cause);
        }
    }

    private final Server jetty = new Server(new QueuedThreadPool(THREADS));
    private final ServerConnector connector =
            new ServerConnector(jetty, NO_ACCEPTORS, DEFAULT_SELECTORS, new HttpConnectionFactory(configuration()));

    private final List<ManagedSelector> selectors;
    private CountDownLatch unanswered = new CountDownLatch(0);

    /** @param portFlag the option that chose the port */
    public HttpFront(
            InetSocketAddress address,
            String portFlag,
            Function<ApiRequest, CompletableFuture<ApiResponse>> api,
            Telemetry telemetry) {
        connector.setHost(address.getAddress().getHostAddress());
        connector.setPort(address.getPort());
        connector.setAcceptQueueSize(CONNECTION_BACKLOG);
        connector.setShutdownIdleTimeout(WAIT_FOR_IDLE_CONNECTIONS.toMillis());
        jetty.addConnector(connector);
        jetty.setHandler(new GracefulHandler(handler(api, telemetry)));
        jetty.setErrorHandler(HttpFront::refuseMalformed);
        jetty.setStopTimeout(WAIT_FOR_REQUESTS.toMillis());
        try {
            jetty.start();
        } catch (Exception e) {
            close();
            if (e.getCause() instanceof BindException refusal) {
                throw new CannotListenException(address, refusal, portFlag);
            }
            throw new IllegalStateException("The HTTP server did not start: " + e.getMessage(), e);
        }
        selectors = List.copyOf(connector.getSelectorManager().getBeans(ManagedSelector.class));
    }

    /** @throws Problem if {@code --host} and {@code --port} name no address */
    public static InetSocketAddress address(String host, int port) {
        return address("--host", host, "--port", port);
    }

    /** @throws Problem if the flags name no address */
    public static InetSocketAddress address(String hostFlag, String host, String portFlag, int port) {
        if (port < 0 || port > 65_535) {
            throw Problem.invalid(null, portFlag + " must be 0 to 65535, not " + port + ".");
        }
        var address = new InetSocketAddress(host, port);
        if (address.isUnresolved()) {
            throw Problem.invalid(null, hostFlag + " '" + host + "' is not an address or a known name.");
        }
        return address;
    }

    private static HttpConfiguration configuration() {
        var http = new HttpConfiguration();
        http.setSendServerVersion(false);
        // An id may hold '/', '%', '\' or '..'. No path names a file here, so none of them is ambiguous.
        http.setUriCompliance(UriCompliance.UNSAFE);
        http.setRequestHeaderSize(MAX_HEADER_BYTES);
        // Jetty's cache takes about 100 KB a connection, and would reuse a key for one that differs only in case.
        http.setHeaderCacheSize(0);
        http.setHeaderCacheCaseSensitive(true);
        return http;
    }

    private static Handler handler(Function<ApiRequest, CompletableFuture<ApiResponse>> api, Telemetry telemetry) {
        long heapBytes = Runtime.getRuntime().maxMemory();
        var shared = new Exchange.Shared(
                api,
                telemetry,
                new MemoryBudget(heapBytes / 16),
                new MemoryBudget(heapBytes / 8),
                new MemoryBudget(heapBytes / 16));
        return new Handler.Abstract() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) {
                new Exchange(shared, request, response, callback).start();
                return true;
            }
        };
    }

    /** For what Jetty turns away itself. Its own error page would repeat the path. */
    private static boolean refuseMalformed(Request request, Response response, Callback callback) {
        int status = response.getStatus();
        Problem problem;
        if (status == HttpStatus.URI_TOO_LONG_414 || status == HttpStatus.REQUEST_HEADER_FIELDS_TOO_LARGE_431) {
            problem = FrontCode.HEADERS_TOO_LARGE.problem("The URL and headers are larger than the limit of 16 KB.");
        } else if (HttpStatus.isServerError(status)) {
            problem = FrontCode.SERVER_BUSY.problem("The server cannot take this request now.");
        } else {
            problem = FrontCode.MALFORMED_HTTP.problem(
                    "The request is not valid HTTP. Check the percent-encoding of its path.");
        }
        Exchange.write(ApiResponse.problem(problem), response, callback);
        return true;
    }

    /**
     * Whether every selector has answered the last call of this, which asks them anew. Jetty swallows the failure that
     * ends one, and its connections then hang. For one thread, which leaves them ample time between calls.
     */
    public boolean isListening() {
        boolean haveAnswered = unanswered.getCount() == 0;
        var asked = new CountDownLatch(selectors.size());
        selectors.forEach(selector -> selector.submit(unused -> asked.countDown()));
        unanswered = asked;
        return haveAnswered;
    }

    public int port() {
        return connector.getLocalPort();
    }

    /** Stops listening, and gives requests under way a few seconds to end. */
    @Override
    public void close() {
        try {
            jetty.stop();
        } catch (TimeoutException ignored) {
            // The requests that were still under way have been cut off.
        } catch (Exception e) {
            throw new IllegalStateException("The HTTP server did not stop: " + e.getMessage(), e);
        }
    }
}
