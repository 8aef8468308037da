package dev.fenceline.service.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import org.apache.hc.core5.ssl.SSLContexts;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every name resolves, through a fake resolver, to this test's own server on loopback. */
class HttpWebhookClientTest {
    private static final Duration AMPLE = Duration.ofSeconds(60);

    private final ServerSocket server;
    private final AtomicInteger connections = new AtomicInteger();
    private final FakeResolver resolver = new FakeResolver(List.of(List.of("127.0.0.1")));

    HttpWebhookClientTest() throws IOException {
        server = new ServerSocket(0, 10, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
    }

    @Test
    void byDefaultANameThatResolvesToLoopbackIsNeverDialled() {
        serve("HTTP/1.1 200 OK\r\n\r\n", "", 0);
        try (var client = client(false, resolver, AddressGuard::isPublic, AMPLE)) {
            assertThat(post(client, "https").error()).contains("private");
        }
        try (var client = new HttpWebhookClient(Settings.DEFAULTS)) {
            assertThat(client.post("https://127.0.0.1:" + server.getLocalPort(), Map.of(), new byte[0])
                            .error())
                    .contains("private");
        }
        assertThat(connections).hasValue(0);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "120;120000;120000",
                "Fri, 31 Dec 9999 23:59:59 GMT;86400000;9223372036854775807",
                "Sun, 06 Nov 1994 08:49:37 GMT;0;0",
                "soon;0;0",
                "-5;0;0"
            })
    void readsRetryAfterAsSecondsOrADate(String value, long atLeastMillis, long atMostMillis) {
        serve("HTTP/1.1 429 Slow down\r\nRetry-After: " + value + "\r\nContent-Length: 0\r\n\r\n", "", 0);
        try (var client = client(true, resolver, address -> true, AMPLE)) {
            WebhookClient.Answer answer = post(client, "http");

            assertThat(answer.statusCode()).isEqualTo(429);
            assertThat(answer.retryAfterMillis()).isBetween(atLeastMillis, atMostMillis);
        }
    }

    /** Here 127.0.0.1 plays the public address and 127.0.0.2 the private one. */
    @Test
    void aNameThatChangesItsAnswerIsDialledOnlyAtTheAddressThatWasChecked() {
        serve("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n", "", 0);
        var fickle = new FakeResolver(List.of(List.of("127.0.0.1"), List.of("127.0.0.2")));
        try (var client =
                client(true, fickle, address -> address.getHostAddress().equals("127.0.0.1"), AMPLE)) {
            assertThat(post(client, "http")).isEqualTo(WebhookClient.Answer.status(200));
            assertThat(fickle.lookups()).isEqualTo(1);
            assertThat(post(client, "http").error()).contains("private");
        }
        assertThat(connections).hasValue(1);
    }

    @Test
    void followsNoRedirect() {
        serve("HTTP/1.1 307 Elsewhere\r\nLocation: /again\r\nConnection: close\r\n\r\n", "", 0);

        assertThat(postWithin(AMPLE)).isEqualTo(WebhookClient.Answer.status(307));
        assertThat(connections).hasValue(1);
    }

    @Test
    void anEndlessBodyIsCutOffAndItsStatusCounts() {
        serve("HTTP/1.1 200 OK\r\n\r\n", "x".repeat(8192), 0);

        assertThat(postWithin(Duration.ofHours(1))).isEqualTo(WebhookClient.Answer.status(200));
    }

    @Test
    void endlessHeadersAreAFailure() {
        serve("HTTP/1.1 200 OK\r\n", "A: b\r\n", 0);

        assertThat(postWithin(AMPLE).error()).isEqualTo("The connection broke, or the answer was not HTTP.");
    }

    @Test
    void anAnswerThatTricklesTimesOut() {
        serve("HTTP/1.1 200 OK\r\nA: ", "b", 50);

        assertThat(postWithin(Duration.ofMillis(500))).isEqualTo(WebhookClient.Answer.timeout());
    }

    @Test
    void aConnectionThatTheSubscriberHasClosedSinceCostsNoAttempt() {
        serve("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok", "", 0);
        try (var client = client(true, resolver, address -> true, AMPLE)) {
            assertThat(post(client, "http")).isEqualTo(WebhookClient.Answer.status(200));
            assertThat(post(client, "http")).isEqualTo(WebhookClient.Answer.status(200));
        }
        assertThat(connections).hasValue(2);
    }

    @Test
    void aRequestThatClosingTheClientCutsOffIsNotSentAgain() throws Exception {
        var client = client(true, resolver, address -> true, AMPLE);
        var posts = CompletableFuture.supplyAsync(() -> List.of(post(client, "http"), post(client, "http")));
        try (Socket first = server.accept()) {
            readRequest(first);
            first.getOutputStream().write("HTTP/1.1 204 No Content\r\n\r\n".getBytes(UTF_8));
            readRequest(first);
            serve("HTTP/1.1 204 No Content\r\n\r\n", "", 0);

            client.close();

            assertThat(posts.join()).extracting(WebhookClient.Answer::isSuccess).containsExactly(true, false);
        }
        assertThat(connections).hasValue(0);
    }

    @Test
    void aHandshakeThatIsNeverAnsweredTimesOut() {
        try (var client = client(true, resolver, address -> true, Duration.ofMillis(300))) {
            assertThat(post(client, "https")).isEqualTo(WebhookClient.Answer.timeout());
        }
    }

    @Test
    void tlsNeedsATrustedCertificateForTheNameAndKeepsItsConnection(@TempDir Path folder) throws Exception {
        SSLContext own = selfSigned(folder.resolve("keys.p12"), "hooks.invalid");
        Set<String> seen = ConcurrentHashMap.newKeySet();
        HttpsServer https = HttpsServer.create(new InetSocketAddress(server.getInetAddress(), 0), 0);
        https.setHttpsConfigurator(new HttpsConfigurator(own));
        https.createContext("/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().readAllBytes();
                seen.add(exchange.getRemoteAddress().getPort() + " " + exchange.getRequestURI());
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(new byte[100]);
            }
        });
        https.start();
        String rest = ".invalid:" + https.getAddress().getPort() + "/hook/caf\u00e9?a=%20b#c";
        try (var trusting = new HttpWebhookClient(true, new AddressGuard(resolver, address -> true), own, AMPLE);
                var usual = client(true, resolver, address -> true, AMPLE)) {
            for (int i = 0; i < 3; i++) {
                assertThat(trusting.post("https://hooks" + rest, Map.of(), new byte[20_000])
                                .statusCode())
                        .isEqualTo(200);
            }
            assertThat(trusting.post("https://other" + rest, Map.of(), new byte[1])
                            .error())
                    .startsWith("TLS failed");
            assertThat(usual.post("https://hooks" + rest, Map.of(), new byte[1]).error())
                    .startsWith("TLS failed");
        } finally {
            https.stop(0);
        }
        assertThat(seen).singleElement().asString().endsWith(" /hook/caf%C3%A9?a=%20b");
    }

    private static SSLContext selfSigned(Path file, String host) throws Exception {
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        Process made = new ProcessBuilder(
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=" + host,
                        "-ext",
                        "san=dns:" + host,
                        "-keystore",
                        file.toString(),
                        "-storepass",
                        "secret")
                .start();
        assertThat(made.waitFor()).isZero();
        char[] password = "secret".toCharArray();
        return SSLContexts.custom()
                .loadKeyMaterial(file, password, password)
                .loadTrustMaterial(file, password)
                .build();
    }

    private static HttpWebhookClient client(
            boolean allowPrivate, FakeResolver names, Predicate<InetAddress> allowed, Duration limit) {
        return new HttpWebhookClient(
                allowPrivate, new AddressGuard(names, allowed), SSLContexts.createDefault(), limit);
    }

    private WebhookClient.Answer postWithin(Duration limit) {
        try (var client = client(true, resolver, InetAddress::isLoopbackAddress, limit)) {
            return post(client, "http");
        }
    }

    private WebhookClient.Answer post(HttpWebhookClient client, String scheme) {
        return client.post(
                scheme + "://hooks.invalid:" + server.getLocalPort() + "/hook", Map.of(), "!".getBytes(UTF_8));
    }

    private static void readRequest(Socket socket) throws IOException {
        int next = 0;
        while (next != '!' && next != -1) {
            next = socket.getInputStream().read();
        }
    }

    /** Answers each request with {@code start}, then with {@code repeated} until the client hangs up. */
    private void serve(String start, String repeated, long pauseMillis) {
        var thread = new Thread(() -> {
            while (!server.isClosed()) {
                try (Socket socket = server.accept()) {
                    connections.incrementAndGet();
                    readRequest(socket);
                    socket.getOutputStream().write(start.getBytes(UTF_8));
                    while (!repeated.isEmpty()) {
                        socket.getOutputStream().write(repeated.getBytes(UTF_8));
                        ServiceClock.SYSTEM.sleep(pauseMillis);
                    }
                } catch (IOException hungUp) {
                    // The client left, or the test has ended.
                }
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
