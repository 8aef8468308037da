package dev.fenceline.service.delivery;

import dev.fenceline.service.delivery.WebhookClient.Answer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.time.Instant;
import org.apache.hc.client5.http.ssl.TlsSocketStrategy;
import org.apache.hc.client5.http.utils.DateUtils;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.NoHttpResponseException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.DefaultConnectionReuseStrategy;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.message.MessageSupport;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.io.Closer;

/**
 * One connection to a subscriber, for one thread at a time. Its socket has no timeout, which would cost two more calls
 * of the system for each read. Another thread ends a wait by closing it.
 */
final class WebhookConnection {
    private static final int MAX_BODY_BYTES = 16 * 1024;
    private static final Http1Config LIMITS = Http1Config.custom()
            .setMaxLineLength(16 * 1024)
            .setMaxHeaderCount(100)
            .build();

    /** Where a connection leads. */
    record Origin(boolean isSecure, String host, int port) {
        static Origin of(URI url) {
            boolean isSecure = url.getScheme().equalsIgnoreCase("https");
            int usualPort = isSecure ? 443 : 80;
            return new Origin(
                    isSecure, url.getHost().replaceAll("[\\[\\]]", ""), url.getPort() < 0 ? usualPort : url.getPort());
        }
    }

    private final Socket socket = new Socket(Proxy.NO_PROXY);
    private final DefaultBHttpClientConnection http = new DefaultBHttpClientConnection(LIMITS);
    private final long openedAtNanos = System.nanoTime();
    private volatile long closeAtNanos;
    private boolean isReusable;

    WebhookConnection(long closeAtNanos) {
        this.closeAtNanos = closeAtNanos;
    }

    void connect(Origin origin, InetAddress address, TlsSocketStrategy tls) throws IOException {
        socket.setTcpNoDelay(true);
        socket.connect(new InetSocketAddress(address, origin.port));
        http.bind(
                origin.isSecure
                        ? tls.upgrade(socket, origin.host, origin.port, null, HttpCoreContext.create())
                        : socket);
    }

    /** Once the status has come, it counts, whatever becomes of the body. */
    Answer exchange(ClassicHttpRequest request) throws IOException, HttpException {
        isReusable = false;
        http.sendRequestHeader(request);
        http.sendRequestEntity(request);
        http.flush();
        ClassicHttpResponse response;
        do {
            response = http.receiveResponseHeader();
            if (response == null) {
                throw new NoHttpResponseException("The subscriber closed the connection.");
            }
        } while (response.getCode() < HttpStatus.SC_SUCCESS);
        isReusable =
                readsWholeBody(response) && DefaultConnectionReuseStrategy.INSTANCE.keepAlive(null, response, null);
        return Answer.status(response.getCode(), retryAfterMillis(response));
    }

    boolean isReusable() {
        return isReusable;
    }

    long openedAtNanos() {
        return openedAtNanos;
    }

    long closeAtNanos() {
        return closeAtNanos;
    }

    void closeAt(long nanos) {
        closeAtNanos = nanos;
    }

    /** Thread-safe. */
    void close() {
        Closer.closeQuietly(socket);
    }

    /** A short body is read so that the connection can be used again. A long one is cut off. */
    private boolean readsWholeBody(ClassicHttpResponse response) {
        try {
            if (MessageSupport.canResponseHaveBody(response)) {
                http.receiveResponseEntity(response);
            }
            HttpEntity body = response.getEntity();
            return body == null
                    || body.getContentLength() == 0
                    || body.getContent().readNBytes(MAX_BODY_BYTES).length < MAX_BODY_BYTES;
        } catch (IOException | HttpException e) {
            return false;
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
}
