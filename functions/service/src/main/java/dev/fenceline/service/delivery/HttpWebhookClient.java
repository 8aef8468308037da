package dev.fenceline.service.delivery;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.delivery.WebhookConnection.Origin;
import dev.fenceline.service.settings.Settings;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.SocketException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.client5.http.ssl.HttpsSupport;
import org.apache.hc.client5.http.ssl.TlsSocketStrategy;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.NoHttpResponseException;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.ssl.SSLContexts;
import org.jspecify.annotations.Nullable;

/**
 * Posts over HTTP, without redirects, proxies or cookies, and bounds the whole exchange in time and size. It uses
 * HttpCore's connections directly, since HttpClient's layers above them cost more than all the rest of a webhook.
 */
public final class HttpWebhookClient implements WebhookClient, AutoCloseable {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(10);
    private static final int MAX_URLS_KEPT = 2_000;

    /** A URL that has been checked, in the parts that a request needs. */
    private record Endpoint(Origin origin, String authority, String path) {
        static Endpoint of(URI checked) {
            URI url = URI.create(checked.toASCIIString());
            String query = url.getRawQuery() == null ? "" : "?" + url.getRawQuery();
            return new Endpoint(
                    Origin.of(url),
                    url.getRawAuthority(),
                    (url.getRawPath().isEmpty() ? "/" : url.getRawPath()) + query);
        }
    }

    private final AddressGuard guard;
    private final Duration timeLimit;
    private final TlsSocketStrategy tls;
    private final ConnectionPool pool = new ConnectionPool();
    private final LoadingCache<String, Endpoint> endpoints;

    public HttpWebhookClient(Settings settings) {
        this(
                settings.allowPrivateWebhooks(),
                new AddressGuard(
                        SystemDefaultDnsResolver.INSTANCE,
                        address -> settings.allowPrivateWebhooks() || AddressGuard.isPublic(address)),
                SSLContexts.createDefault(),
                TIME_LIMIT);
    }

    HttpWebhookClient(boolean allowPrivate, AddressGuard guard, SSLContext trust, Duration timeLimit) {
        this.guard = guard;
        this.timeLimit = timeLimit;
        tls = new DefaultClientTlsStrategy(
                trust, HostnameVerificationPolicy.BOTH, HttpsSupport.getDefaultHostnameVerifier());
        // Checked again here, because the operator may have withdrawn the permission since.
        endpoints = Caffeine.newBuilder()
                .maximumSize(MAX_URLS_KEPT)
                .executor(Runnable::run)
                .build(url -> Endpoint.of(AddressGuard.checkUrl(url, allowPrivate)));
    }

    @Override
    public Answer post(String url, Map<String, String> headers, byte[] body) {
        long deadlineNanos = System.nanoTime() + timeLimit.toNanos();
        try {
            Endpoint endpoint = endpoints.get(url);
            ClassicHttpRequest request = requestTo(endpoint, headers, body);
            Answer answer = overIdleConnection(endpoint.origin, request, deadlineNanos);
            return answer != null
                    ? answer
                    : exchange(endpoint.origin, connect(endpoint.origin, deadlineNanos), request);
        } catch (Problem refused) {
            return Answer.failure(refused.detail());
        } catch (IOException | HttpException | RuntimeException e) {
            return isPast(deadlineNanos) ? Answer.timeout() : Answer.failure(describe(e));
        }
    }

    private static ClassicHttpRequest requestTo(Endpoint endpoint, Map<String, String> headers, byte[] body) {
        var request = new BasicClassicHttpRequest("POST", null, null, endpoint.path);
        request.addHeader("Host", endpoint.authority);
        request.addHeader("User-Agent", "Fenceline");
        request.addHeader("Content-Type", "application/json");
        request.addHeader("Content-Length", body.length);
        headers.forEach(request::addHeader);
        request.setEntity(new ByteArrayEntity(body, null));
        return request;
    }

    /** Null if there is none, or if it turns out that the subscriber has closed it, as it may at any moment. */
    private @Nullable Answer overIdleConnection(Origin origin, ClassicHttpRequest request, long deadlineNanos)
            throws IOException, HttpException {
        WebhookConnection idle = pool.takeIdle(origin, deadlineNanos);
        try {
            return idle == null ? null : exchange(origin, idle, request);
        } catch (NoHttpResponseException | SocketException | SSLException e) {
            if (isPast(deadlineNanos)) {
                throw e;
            }
            return null;
        }
    }

    private Answer exchange(Origin origin, WebhookConnection connection, ClassicHttpRequest request)
            throws IOException, HttpException {
        try {
            return connection.exchange(request);
        } finally {
            pool.giveBack(origin, connection);
        }
    }

    /** To the first of the host's addresses that takes it. */
    private WebhookConnection connect(Origin origin, long deadlineNanos) throws IOException {
        InetAddress[] addresses = guard.resolve(origin.host());
        for (int i = 0; ; i++) {
            WebhookConnection connection = pool.takeNew(deadlineNanos);
            try {
                connection.connect(origin, addresses[i], tls);
                return connection;
            } catch (IOException | RuntimeException e) {
                pool.giveBack(origin, connection);
                if (i == addresses.length - 1 || isPast(deadlineNanos)) {
                    throw e;
                }
            }
        }
    }

    private static boolean isPast(long deadlineNanos) {
        return System.nanoTime() - deadlineNanos >= 0;
    }

    private static String describe(Exception fault) {
        if (fault instanceof AddressGuard.RefusedException) {
            return requireNonNull(fault.getMessage());
        }
        if (fault instanceof UnknownHostException) {
            return "The host name is unknown.";
        }
        if (fault instanceof ConnectException) {
            return "The connection was refused.";
        }
        if (fault instanceof SSLException) {
            return "TLS failed. The certificate may be expired, self-signed or for another name.";
        }
        return "The connection broke, or the answer was not HTTP.";
    }

    @Override
    public void close() {
        pool.close();
    }
}
