package dev.fenceline.aws.testing;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestHandler;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.lambda.EventSerializer;
import dev.fenceline.aws.lambda.Wiring;
import dev.fenceline.aws.sdk.Clients;
import dev.fenceline.formats.value.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;

/** The template's handler in this JVM, with the template's variables and no others, behind the serializer that Lambda would use. */
public final class InProcessFunction implements Invoker {
    private final DeployedFunction function;
    private final Clients clients;
    private final Object handler;
    private final List<String> lines = new CopyOnWriteArrayList<>();
    private final Set<String> variablesRead = ConcurrentHashMap.newKeySet();

    public InProcessFunction(EmulatedStack stack, DeployedFunction function, ExecutionInterceptor... interceptors) {
        this.function = function;
        this.clients = stack.emulator().clients(interceptors);
        Map<String, String> variables = stack.variables(function);
        var wiring = new Wiring(
                name -> {
                    variablesRead.add(name);
                    return variables.get(name);
                },
                clients,
                lines::add,
                stack.clock());
        try {
            handler = Class.forName(function.handler())
                    .getConstructor(Wiring.class)
                    .newInstance(wiring);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    public Set<String> variablesRead() {
        return Set.copyOf(variablesRead);
    }

    @Override
    public JsonNode invoke(JsonNode event) {
        return invoke(event, function.timeoutSeconds() * 1000L);
    }

    @SuppressWarnings("unchecked")
    public JsonNode invoke(JsonNode event, long remainingMillis) {
        long deadlineMillis = System.currentTimeMillis() + remainingMillis;
        ClassLoader loader = getClass().getClassLoader();
        // The handlers ask it for nothing but the remaining time.
        var context = (Context) Proxy.newProxyInstance(loader, new Class<?>[] {Context.class}, (proxy, method, none) ->
                (int) (deadlineMillis - System.currentTimeMillis()));
        var input = new ByteArrayInputStream(Json.bytes(event));
        var output = new ByteArrayOutputStream();
        try {
            if (handler instanceof RequestStreamHandler streamHandler) {
                streamHandler.handleRequest(input, output, context);
            } else {
                var serializer = new EventSerializer();
                Object response = ((RequestHandler<Object, Object>) handler)
                        .handleRequest(serializer.fromJson(input, eventType()), context);
                serializer.toJson(response, output, response.getClass());
            }
            return Json.MAPPER.readTree(output.toByteArray());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String log() {
        return String.join("\n", lines);
    }

    @Override
    public void close() {
        clients.close();
    }

    private Class<?> eventType() {
        return Stream.of(handler.getClass().getMethods())
                .filter(method -> method.getName().equals("handleRequest") && !method.isBridge())
                .findFirst()
                .orElseThrow()
                .getParameterTypes()[0];
    }
}
