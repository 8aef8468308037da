package dev.fenceline.aws.testing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.amazonaws.services.lambda.runtime.api.client.AWSLambda;
import com.amazonaws.services.lambda.runtime.serialization.PojoSerializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.fenceline.formats.value.Json;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** A handler in the shaded jar, run by AWS's runtime interface client in a process of its own. This plays Lambda to it. */
public final class RuntimeProcess implements Invoker {
    private static final long PATIENCE_MILLIS = 180_000;

    /**
     * @param snapStart whether the process is told that it will become a snapshot; it is "restored" as it is
     * @param classPath after the runtime's own
     */
    public record Launch(
            String handler, DeployedFunction like, boolean snapStart, List<String> jvmOptions, List<Path> classPath) {
        public static Launch of(DeployedFunction function, boolean snapStart) {
            return new Launch(function.handler(), function, snapStart, List.of(), List.of(jar()));
        }
    }

    private final Launch launch;
    private final BlockingQueue<HttpExchange> requests = new LinkedBlockingQueue<>();
    private final HttpServer runtimeApi;
    private final Path logFile;
    private final Process process;
    private HttpExchange waitingForEvent;

    static {
        // Else each small answer waits 40 ms for an acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    /** Returns once the function has initialised and asks for its first event. */
    public RuntimeProcess(EmulatedStack stack, Launch launch) {
        this.launch = launch;
        try {
            runtimeApi = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
            runtimeApi.createContext("/", requests::add);
            runtimeApi.start();
            logFile = Files.createTempFile("fenceline-function", ".log");
            var builder =
                    new ProcessBuilder(command()).redirectErrorStream(true).redirectOutput(logFile.toFile());
            Map<String, String> variables = builder.environment();
            variables.clear();
            variables.putAll(stack.emulator().variables());
            variables.putAll(stack.variables(launch.like));
            variables.put(
                    "AWS_LAMBDA_RUNTIME_API",
                    "127.0.0.1:" + runtimeApi.getAddress().getPort());
            variables.put("AWS_LAMBDA_INITIALIZATION_TYPE", launch.snapStart ? "snap-start" : "on-demand");
            process = builder.start();
            if (launch.snapStart) {
                answer(expect("/restore/next"), 200, new byte[0]);
            }
            waitingForEvent = expect("/invocation/next");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Path jar() {
        return Checkout.file(Template.json().at("/Globals/Function/CodeUri").asText());
    }

    @Override
    public JsonNode invoke(JsonNode event) {
        try {
            long deadlineMillis = System.currentTimeMillis() + launch.like.timeoutSeconds() * 1000L;
            Map.of(
                            "Content-Type",
                            "application/json",
                            "Lambda-Runtime-Aws-Request-Id",
                            UUID.randomUUID().toString(),
                            "Lambda-Runtime-Deadline-Ms",
                            Long.toString(deadlineMillis),
                            "Lambda-Runtime-Invoked-Function-Arn",
                            "arn:aws:lambda:us-east-1:123456789012:function:f")
                    .forEach(waitingForEvent.getResponseHeaders()::add);
            answer(waitingForEvent, 200, Json.bytes(event));
            HttpExchange response = expect("/response");
            JsonNode result = Json.MAPPER.readTree(response.getRequestBody().readAllBytes());
            answer(response, 202, new byte[0]);
            waitingForEvent = expect("/invocation/next");
            return result;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public long cpuMillis() {
        return process.info().totalCpuDuration().orElseThrow().toMillis();
    }

    @Override
    public String log() {
        try {
            return Files.readString(logFile);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        runtimeApi.stop(0);
        logFile.toFile().delete();
    }

    private List<String> command() {
        List<Path> classPath = new ArrayList<>(List.of(jarOf(AWSLambda.class), jarOf(PojoSerializer.class)));
        classPath.addAll(launch.classPath);
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                // As Lambda starts a JVM.
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Xmx" + launch.like.memoryMegabytes() * 85 / 100 + "m",
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                String.join(
                        File.pathSeparator,
                        classPath.stream().map(Path::toString).toList())));
        command.addAll(launch.jvmOptions);
        command.addAll(List.of(AWSLambda.class.getName(), launch.handler));
        return command;
    }

    private HttpExchange expect(String pathEnd) throws IOException {
        HttpExchange request = null;
        try {
            for (long waited = 0; request == null && waited < PATIENCE_MILLIS && process.isAlive(); waited += 100) {
                request = requests.poll(100, MILLISECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (request != null && request.getRequestURI().getPath().endsWith(pathEnd)) {
            return request;
        }
        String said = request == null
                ? "nothing"
                : request.getRequestURI() + " " + Json.MAPPER.readTree(request.getRequestBody());
        var failure = new IOException(launch.handler + " sent " + said + " instead of " + pathEnd + "\n" + log());
        process.destroyForcibly();
        throw failure;
    }

    private static void answer(HttpExchange request, int status, byte[] body) throws IOException {
        try (request) {
            request.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
            request.getResponseBody().write(body);
        }
    }

    /** The jar or folder that a class was loaded from. */
    public static Path jarOf(Class<?> member) {
        try {
            return Path.of(
                    member.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
