package dev.fenceline.service.delivery;

import static java.util.Objects.requireNonNull;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.settings.Settings;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ProxySelector;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import javax.net.ssl.SSLException;
import org.apache.hc.client5.http.DnsResolver;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.utils.DateUtils;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/** Posts over HTTP, without redirects, proxies or cookies, and bounds the whole exchange in time and size. */
public final class HttpWebhookClient implements WebhookClient, AutoCloseable {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(10);
    private static final int MAX_BODY_BYTES = 16 * 1024;
    private static final int MAX_CONNECTIONS = 1024;

    private final boolean allowPrivate;
    private final Duration timeLimit;
    private final CloseableHttpClient http;
    private final ScheduledThreadPoolExecutor deadlines = new ScheduledThreadPoolExecutor(1, task -> {
        var thread = new Thread(task, "webhook-deadlines");
        thread.setDaemon(true);
        return thread;
    });

    public HttpWebhookClient(Settings settings) {
        this(
                settings.allowPrivateWebhooks(),
                SystemDefaultDnsResolver.INSTANCE,
                address -> settings.allowPrivateWebhooks() || AddressGuard.isPublic(address),
                TIME_LIMIT);
    }

    HttpWebhookClient(boolean allowPrivate, DnsResolver resolver, Predicate<InetAddress> allowed, Duration timeLimit) {
        this.allowPrivate = allowPrivate;
        this.timeLimit = timeLimit;
        deadlines.setRemoveOnCancelPolicy(true);
        Timeout timeout = Timeout.of(timeLimit);
        http = HttpClients.custom()
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .setDnsResolver(new AddressGuard(resolver, allowed))
                        .setConnectionFactory(ManagedHttpClientConnectionFactory.builder()
                                .http1Config(Http1Config.custom()
                                        .setMaxLineLength(16 * 1024)
                                        .setMaxHeaderCount(100)
                                        .build())
                                .build())
                        .setDefaultConnectionConfig(ConnectionConfig.custom()
                                .setConnectTimeout(timeout)
                                .setSocketTimeout(timeout)
                                .setValidateAfterInactivity(TimeValue.ofMilliseconds(500))
                                .setTimeToLive(TimeValue.ofMinutes(1))
                                .build())
                        .setMaxConnTotal(MAX_CONNECTIONS)
                        .setMaxConnPerRoute(MAX_CONNECTIONS)
                        .build())
                .setDefaultRequestConfig(RequestConfig.custom()
                        .setProtocolUpgradeEnabled(false)
                        .setAuthenticationEnabled(false)
                        .build())
                .setUserAgent("Fenceline")
                .disableRedirectHandling()
                .disableAutomaticRetries()
                .disableCookieManagement()
                .disableContentCompression()
                .setProxySelector(ProxySelector.of(null))
                .build();
    }

    @Override
    public Answer post(String url, Map<String, String> headers, byte[] body) {
        HttpPost request;
        try {
            // Again here, because the operator may have withdrawn the permission since.
            request = new HttpPost(AddressGuard.checkUrl(url, allowPrivate));
        } catch (Problem refused) {
            return Answer.failure(refused.detail());
        }
        headers.forEach(request::setHeader);
        request.setEntity(new ByteArrayEntity(body, ContentType.create("application/json")));
        ScheduledFuture<?> deadline = deadlines.schedule(request::cancel, timeLimit.toMillis(), TimeUnit.MILLISECONDS);
        var answered = new AtomicReference<Answer>();
        try {
            return http.execute(request, response -> {
                answered.set(Answer.status(response.getCode(), retryAfterMillis(response)));
                HttpEntity entity = response.getEntity();
                // A short body is read so that the connection can be used again. A long one is cut off.
                if (entity != null && entity.getContent().readNBytes(MAX_BODY_BYTES).length == MAX_BODY_BYTES) {
                    request.cancel();
                }
                return answered.get();
            });
        } catch (IOException | RuntimeException e) {
            Answer beforeTheFault = answered.get();
            if (beforeTheFault != null) {
                return beforeTheFault;
            }
            return request.isCancelled() || e instanceof InterruptedIOException
                    ? Answer.timeout()
                    : Answer.failure(describe(e));
        } finally {
            deadline.cancel(false);
        }
    }

    /** The header holds seconds or a date. Anything else counts as none. */
    private static long retryAfterMillis(HttpResponse response) {
        Header header = response.getFirstHeader("Retry-After");
        if (header == null) {
            return 0;
        }
        String value = header.getValue().strip();
        if (value.matches("\\d{1,15}")) {
            return 1000 * Long.parseLong(value);
        }
        Instant date = DateUtils.parseStandardDate(value);
        return date == null ? 0 : Math.max(0, date.toEpochMilli() - System.currentTimeMillis());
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
        http.close(CloseMode.IMMEDIATE);
        deadlines.shutdownNow();
    }
}
