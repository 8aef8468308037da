package dev.fenceline.aws.lambda;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.aws.sdk.Clients;
import dev.fenceline.aws.sdk.Stack;
import dev.fenceline.aws.store.AwsBackend;
import dev.fenceline.service.Backend;
import dev.fenceline.service.Service;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.settings.Settings;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds one function's service from its environment variables. */
public final class Wiring {
    private static final String STACK_NAME = "FENCELINE_STACK_NAME";
    private static final String EVENT_BUS_NAME = "FENCELINE_EVENT_BUS_NAME";

    private final Stack stack;
    private final LogTelemetry telemetry;
    private final Backend backend;

    /** @param log takes whole lines */
    public Wiring(
            Function<String, @Nullable String> variables, Clients clients, Consumer<String> log, ServiceClock clock) {
        stack = new Stack(clients, resource -> required(variables, resource.variable()));
        telemetry = new LogTelemetry(required(variables, STACK_NAME), log);
        String bus = requireNonNullElse(variables.apply(EVENT_BUS_NAME), "");
        backend = AwsBackend.of(stack, telemetry, Settings.fromEnvironment(variables), clock, bus);
    }

    static Wiring inLambda() {
        var clients = new Clients();
        if ("snap-start".equals(System.getenv("AWS_LAMBDA_INITIALIZATION_TYPE"))) {
            Priming.rehearse();
        } else {
            // Jackson and the SDK both take long to load, and need not wait for each other.
            new Thread(clients::dynamo, "load-sdk").start();
        }
        return new Wiring(System::getenv, clients, System.out::println, ServiceClock.SYSTEM);
    }

    Stack stack() {
        return stack;
    }

    Backend backend() {
        return backend;
    }

    Service service() {
        return new Service(backend, null);
    }

    /** Runs one invocation, and logs its metrics before Lambda freezes the process. */
    <T> T invoke(Supplier<T> work) {
        try {
            return work.get();
        } finally {
            telemetry.flush();
        }
    }

    private static String required(Function<String, @Nullable String> variables, String name) {
        String value = variables.apply(name);
        if (value == null) {
            throw new MissingVariableError(name);
        }
        return value;
    }

    /** An error, so that no use case blames the record at hand and parks it: the invocation fails, and is repeated. */
    private static final class MissingVariableError extends Error {
        MissingVariableError(String name) {
            super("The environment variable " + name + " is not set.");
        }
    }
}
