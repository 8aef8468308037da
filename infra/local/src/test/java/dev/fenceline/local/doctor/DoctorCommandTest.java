package dev.fenceline.local.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.fenceline.aws.testing.EmulatedStack;
import dev.fenceline.aws.testing.Emulator;
import dev.fenceline.aws.testing.InProcessFunction;
import dev.fenceline.aws.testing.Invoker;
import dev.fenceline.aws.testing.Pipeline;
import dev.fenceline.formats.value.Json;
import dev.fenceline.local.cli.Run;
import dev.fenceline.local.stack.OperatorsAws;
import dev.fenceline.service.Service;
import dev.fenceline.service.keys.Scope;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Against the real handlers on the emulator, behind a stand-in for API Gateway that runs the pipeline before each read. */
@ExtendWith(OperatorsAws.class)
class DoctorCommandTest {
    private static final String KINESIS_ENDPOINT = "aws.endpointUrlKinesis";

    private EmulatedStack stack;
    private Pipeline pipeline;
    private volatile String broken = "";

    @Test
    void beforeADeployItReadsTheQuotas() {
        assertThat(Run.of("doctor", "--parameter-overrides", "MaxSenders=200", "TrackDays=7")
                        .lines())
                .containsExactly(
                        "ok      Lambda: The account runs 1000 functions at once.",
                        "ok      API Gateway: The account takes 10000 requests a second, in bursts of 5000.",
                        "ok      Kinesis: The account has room for 50 on-demand streams.");

        Run tooMuch = Run.of("doctor", "--parameter-overrides", "ApiRequestsPerSecond=20000");
        assertThat(tooMuch.status()).isEqualTo(1);
        assertThat(tooMuch.out()).contains("failed  API Gateway", "ApiRequestsPerSecond=10000");
    }

    @ParameterizedTest
    @CsvSource({
        "SubscriptionRequiredException, Free plan",
        "OptInRequired, Free plan",
        "AccessDeniedException, could not be read"
    })
    void theCauseOfARefusalByKinesisIsNamed(String errorCode, String cause) throws IOException {
        HttpServer kinesis = serve(exchange -> {
            try (exchange) {
                byte[] body = Json.bytes(Map.of("__type", errorCode, "message", "Refused."));
                exchange.sendResponseHeaders(400, body.length);
                exchange.getResponseBody().write(body);
            }
        });
        System.setProperty(KINESIS_ENDPOINT, urlOf(kinesis));
        try {
            Run run = Run.of("doctor");

            assertThat(run.status()).isEqualTo(1);
            assertThat(run.out()).contains("failed  Kinesis", cause);
        } finally {
            System.clearProperty(KINESIS_ENDPOINT);
            kinesis.stop(0);
        }
    }

    @Test
    void unusableInputIsNamed() {
        Run.of("doctor", "--parameter-overrides", "MaxSenders=many").assertFailed(2, "MaxSenders", "many");
        Run.of("doctor", "--stack", "no-such-stack").assertFailed(2, "no-such-stack");
        Run.of("doctor", "--url", "http://127.0.0.1:1").assertFailed(2, "--stack");
    }

    @Test
    void aHealthyStackPassesAndKeepsNothingOfTheProbe() throws IOException {
        assertThat(examine(60).lines())
                .map(line -> line.replaceAll(" +|:.*", " ").strip())
                .containsExactly(
                        "ok Lambda",
                        "ok API Gateway",
                        "ok admin",
                        "ok ingest",
                        "ok evaluate",
                        "ok dispatch",
                        "ok sweep");

        pipeline.drain();
        String key = new Service(stack.backend(), null)
                .keys()
                .create(Probe.OWNER, Scope.ADMIN, null)
                .key();
        for (String list : List.of("/fences", "/assets")) {
            assertThat(pipeline.call(key, "GET", list, "").ok().get("items"))
                    .as(list)
                    .isEmpty();
        }
        assertThat(pipeline.call(key, "GET", "/keys", "").ok().get("items")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Admin", "Ingest", "Evaluate", "Dispatch", "Sweep"})
    void theStageThatFailsIsNamed(String function) throws IOException {
        broken = function;

        Run run = examine(1);

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out().lines().filter(line -> line.startsWith("failed")))
                .singleElement()
                .asString()
                .contains(function.toLowerCase(Locale.ROOT) + ":", function + "Logs");
    }

    @AfterEach
    void close() {
        if (pipeline != null) {
            pipeline.close();
        }
    }

    private Run examine(int waitSeconds) throws IOException {
        stack = new EmulatedStack(Emulator.shared(), Map.of("MaxSenders", "200"));
        pipeline = new Pipeline(stack, function -> new InProcessFunction(stack, function));
        HttpServer gateway = serve(this::answer);
        try {
            return Run.of("doctor", "--stack", stack.name(), "--url", urlOf(gateway), "--wait", waitSeconds);
        } finally {
            gateway.stop(0);
        }
    }

    private static HttpServer serve(HttpHandler handler) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", handler);
        server.start();
        return server;
    }

    private static String urlOf(HttpServer server) {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            if (stack.deployment()
                    .routeOf(exchange.getRequestMethod(), path)
                    .name()
                    .equals(broken)) {
                exchange.sendResponseHeaders(500, -1);
                return;
            }
            if (exchange.getRequestMethod().equals("GET")) {
                unlessBroken("Sweep", function -> pipeline.sweep());
                unlessBroken("Evaluate", function -> pipeline.pings.deliver(function::invoke));
                unlessBroken("Dispatch", function -> pipeline.outboxes.deliver(function::invoke));
            }
            Pipeline.Reply reply = pipeline.http(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().toString(),
                    Map.of(
                            "authorization",
                            exchange.getRequestHeaders().getFirst("Authorization"),
                            "content-type",
                            "application/json"),
                    exchange.getRequestBody().readAllBytes());
            exchange.sendResponseHeaders(reply.status(), reply.body().length == 0 ? -1 : reply.body().length);
            exchange.getResponseBody().write(reply.body());
        }
    }

    private void unlessBroken(String function, Consumer<Invoker> work) {
        if (!function.equals(broken)) {
            work.accept(pipeline.function(function));
        }
    }
}
