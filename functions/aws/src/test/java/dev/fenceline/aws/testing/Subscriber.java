package dev.fenceline.aws.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.fenceline.formats.value.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToIntFunction;

/** A webhook receiver on loopback. */
public final class Subscriber implements AutoCloseable {
    public record Webhook(Map<String, List<String>> headers, String body) {
        public JsonNode event() {
            return Json.parseObject(body.getBytes(UTF_8));
        }
    }

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;
    private final List<Webhook> accepted = new CopyOnWriteArrayList<>();
    private volatile ToIntFunction<JsonNode> statusFor = event -> 204;

    public Subscriber() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(threads);
        server.createContext("/", this::receive);
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/hook";
    }

    public void answer(ToIntFunction<JsonNode> statusForEvent) {
        statusFor = statusForEvent;
    }

    /** Those that it answered with a 2xx, in order. */
    public List<Webhook> accepted() {
        return List.copyOf(accepted);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void receive(HttpExchange exchange) throws IOException {
        try (exchange) {
            var webhook = new Webhook(
                    exchange.getRequestHeaders(),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            int status = statusFor.applyAsInt(webhook.event());
            if (status / 100 == 2) {
                accepted.add(webhook);
            }
            exchange.sendResponseHeaders(status, -1);
        }
    }
}
