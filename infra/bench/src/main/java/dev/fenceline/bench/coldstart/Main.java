package dev.fenceline.bench.coldstart;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.amazonaws.services.lambda.runtime.CustomPojoSerializer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.testing.DeployedFunction;
import dev.fenceline.aws.testing.EmulatedStack;
import dev.fenceline.aws.testing.Emulator;
import dev.fenceline.aws.testing.Events;
import dev.fenceline.aws.testing.InProcessFunction;
import dev.fenceline.aws.testing.Pipeline;
import dev.fenceline.aws.testing.RuntimeProcess;
import dev.fenceline.aws.testing.Subscriber;
import dev.fenceline.bench.stack.Customer;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Each round takes one ping to its webhook through freshly launched handlers, beside the baseline. */
@Command(
        name = "coldstart",
        mixinStandardHelpOptions = true,
        description = "Prints a JSON line per handler: launch to first response, under the runtime interface client.")
public final class Main implements Callable<Integer> {
    private static final int MANY_FENCES = 50_000;

    @Option(names = "--rounds", description = "Launches of each handler, both cold and primed (default: 7).")
    int rounds = 7;

    @Option(names = "--jvm-option", description = "For every launched process.")
    List<String> jvmOptions = List.of();

    private final EmulatedStack stack = new EmulatedStack(Emulator.shared(), Map.of("AllowPrivateWebhooks", "true"));
    private final Pipeline warm = new Pipeline(stack, function -> new InProcessFunction(stack, function));
    private final Timings timings = new Timings(stack);
    private final Customer small = new Customer(stack, warm);
    private final Customer large = new Customer(stack, warm);
    private boolean primed;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Main()).execute(args));
    }

    @Override
    public Integer call() throws IOException {
        Path plainJar = jarWithoutOurSerializer();
        try (var subscriber = new Subscriber()) {
            System.err.println("Storing " + MANY_FENCES + " fences.");
            large.saveFences(MANY_FENCES, "");
            small.saveFences(10, "'dwell_seconds':1");
            small.subscribe(subscriber.url());
            // The first sweep of a stack wakes every asset.
            warm.sweep();
            for (int round = 1; round <= 2 * rounds; round++) {
                System.err.println("Round " + round + " of " + 2 * rounds);
                primed = round > rounds;
                round(plainJar);
                require(subscriber.accepted().size() == 2 * round, "an enter and a dwell for each round");
            }
        }
        timings.results().forEach(result -> System.out.println(Json.text(result)));
        System.err.printf("Java %s; the jar has %,d bytes.%n", Runtime.version(), Files.size(RuntimeProcess.jar()));
        return 0;
    }

    private void round(Path plainJar) {
        String ping = Customer.ping(Ids.random("van-"), 7, true, System.currentTimeMillis());
        JsonNode post = request("POST", "/locations", Customer.updates(List.of(ping)));
        timings.invoke(
                Timings.BASELINE,
                new RuntimeProcess.Launch(
                        OnePutItem.class.getName(),
                        stack.deployment().function("Ingest"),
                        primed,
                        jvmOptions,
                        List.of(plainJar, RuntimeProcess.jarOf(OnePutItem.class))),
                post);
        launch("ingest", "Ingest", post);
        warm.pings.deliver(event -> launch("evaluate", "Evaluate", event));
        warm.outboxes.deliver(event -> launch("dispatch", "Dispatch", event));
        warm.deliveries.deliver(event -> launch("send", "Send", event));
        launch("admin", "Admin", request("GET", "/fences", ""));
        require(launch("sweep", "Sweep", Events.schedule()).asInt() >= 1, "a due timer");
        warm.drain();

        large.send(List.of(ping));
        warm.pings.deliver(event -> launch("evaluate, " + MANY_FENCES + " fences", "Evaluate", event));
        require(warm.outboxes.take().size() == 1, "an enter among the many fences");
    }

    /** The baseline reads its event as any function does by default. */
    private static Path jarWithoutOurSerializer() throws IOException {
        Path copy = Files.createTempFile("fenceline-baseline", ".jar");
        copy.toFile().deleteOnExit();
        Files.copy(RuntimeProcess.jar(), copy, StandardCopyOption.REPLACE_EXISTING);
        try (FileSystem jar = FileSystems.newFileSystem(copy)) {
            Files.delete(jar.getPath("META-INF/services", CustomPojoSerializer.class.getName()));
        }
        return copy;
    }

    private JsonNode launch(String label, String name, JsonNode event) {
        DeployedFunction function = stack.deployment().function(name);
        return timings.invoke(
                label,
                new RuntimeProcess.Launch(
                        function.handler(), function, primed, jvmOptions, List.of(RuntimeProcess.jar())),
                event);
    }

    private JsonNode request(String method, String path, String json) {
        return Events.http(
                method,
                path,
                Map.of("authorization", "Bearer " + small.key(), "content-type", "application/json"),
                json.replace('\'', '"').getBytes(UTF_8));
    }

    private static void require(boolean condition, String expected) {
        if (!condition) {
            throw new IllegalStateException("Expected " + expected + ".");
        }
    }
}
