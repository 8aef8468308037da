package dev.fenceline.local.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.local.embedded.http.HttpFront;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.delivery.Event;
import dev.fenceline.service.delivery.Signatures;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A subscriber on loopback. It passes on, one at a time, the webhooks whose signatures the Standard Webhooks library accepts. */
public final class WebhookReceiver implements AutoCloseable {
    private static final int CONNECTION_BACKLOG = 256;
    private static final int MAX_BODY_BYTES = 1024 * 1024;

    /** The body of {@code POST /subscriptions}. */
    public record Subscription(String callbackUrl, String secret) {}

    private final String secret;
    private final Webhook verifier;
    private final Consumer<String> onBody;
    private final Consumer<String> onRefusal;
    private final AtomicInteger refused = new AtomicInteger();
    private final HttpServer server;

    /** On a free port, with a new secret. */
    public WebhookReceiver(Consumer<Event> listener) throws IOException {
        this(
                0,
                Signatures.newSecret(),
                body -> listener.accept(StoredJson.read(body.getBytes(UTF_8), Event.class)),
                reason -> {});
    }

    WebhookReceiver(int port, String secret, Consumer<String> onBody, Consumer<String> onRefusal) throws IOException {
        this.secret = secret;
        this.verifier = verifier(secret);
        this.onBody = onBody;
        this.onRefusal = onRefusal;
        InetSocketAddress address = HttpFront.address("127.0.0.1", port);
        try {
            server = HttpServer.create(address, CONNECTION_BACKLOG);
        } catch (BindException e) {
            throw new HttpFront.CannotListenException(address, e);
        }
        server.createContext("/", this::receive);
        server.start();
    }

    public Subscription subscription() {
        return new Subscription("http://127.0.0.1:" + server.getAddress().getPort() + "/", secret);
    }

    /** How many requests were not properly signed. */
    public int refused() {
        return refused.get();
    }

    private static Webhook verifier(String secret) {
        try {
            return secret.startsWith(Webhook.SECRET_PREFIX) ? new Webhook(secret) : new Webhook(secret.getBytes(UTF_8));
        } catch (EmptyWebhookSecretException | IllegalArgumentException e) {
            throw Problem.invalid(null, "The secret is empty, or what follows 'whsec_' is not base64.");
        }
    }

    private void receive(HttpExchange exchange) throws IOException {
        try (exchange) {
            String body = new String(exchange.getRequestBody().readNBytes(MAX_BODY_BYTES), UTF_8);
            try {
                verifier.verify(body, exchange.getRequestHeaders());
            } catch (WebhookVerificationException e) {
                refused.incrementAndGet();
                onRefusal.accept(String.valueOf(e.getMessage()));
                exchange.sendResponseHeaders(401, -1);
                return;
            }
            onBody.accept(body);
            exchange.sendResponseHeaders(204, -1);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
