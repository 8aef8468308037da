package dev.fenceline.aws.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.sdk.Clients;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.formats.value.Json;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** A deployment's functions on an emulated stack, with stand-ins for API Gateway, the schedule and the mappings. */
public final class Pipeline implements AutoCloseable {
    private static final int MAX_ROUNDS = 40;

    /** An HTTP response, as a client gets it. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Reply(int status, JsonNode headers, byte[] body) {
        public static Reply of(JsonNode response) {
            String body = response.path("body").asText();
            return new Reply(
                    response.get("statusCode").asInt(),
                    response.path("headers"),
                    response.path("isBase64Encoded").asBoolean()
                            ? Base64.getDecoder().decode(body)
                            : body.getBytes(UTF_8));
        }

        /** The body of a 2xx. */
        public JsonNode ok() {
            if (status / 100 != 2) {
                throw new IllegalStateException("The API answered " + status + ": " + new String(body, UTF_8));
            }
            return body.length == 0 ? Json.MAPPER.missingNode() : Json.parseObject(body);
        }
    }

    public final StreamMapping pings;
    public final StreamMapping outboxes;
    public final QueueMapping deliveries;
    public final QueueMapping deadLetters;

    private final Deployment deployment;
    private final Map<JsonNode, Mapping> mappingsByProperties = new LinkedHashMap<>();
    private final Function<DeployedFunction, Invoker> launch;
    private final Map<String, Invoker> running = new ConcurrentHashMap<>();

    /**
     * @param launch called once for each function, at its first event
     * @param pollersClients by function name; Lambda polls under the function's role
     */
    public Pipeline(
            EmulatedStack stack, Function<DeployedFunction, Invoker> launch, Function<String, Clients> pollersClients) {
        this.launch = launch;
        this.deployment = stack.deployment();
        for (JsonNode properties : deployment.mappings()) {
            Clients clients = pollersClients.apply(functionOf(properties));
            boolean isQueue = stack.resolve(properties.get("EventSourceArn")).contains(":sqs:");
            mappingsByProperties.put(
                    properties,
                    isQueue
                            ? new QueueMapping(stack, clients, properties)
                            : new StreamMapping(stack, clients, properties));
        }
        pings = (StreamMapping) mappingOf(Resource.PING_STREAM);
        outboxes = (StreamMapping) mappingOf(Resource.ASSETS_TABLE);
        deliveries = (QueueMapping) mappingOf(Resource.DELIVERY_QUEUE);
        deadLetters = (QueueMapping) mappingOf(Resource.DEAD_LETTER_QUEUE);
    }

    public Pipeline(EmulatedStack stack, Function<DeployedFunction, Invoker> launch) {
        this(stack, launch, name -> stack.emulator().clients());
    }

    public Invoker function(String name) {
        return running.computeIfAbsent(name, key -> launch.apply(deployment.function(name)));
    }

    public Reply http(String method, String target, Map<String, String> headers, byte[] body) {
        JsonNode event = Events.http(method, target, headers, body);
        DeployedFunction routed =
                deployment.routeOf(method, event.get("rawPath").asText());
        return Reply.of(function(routed.name()).invoke(event));
    }

    /** A single quote in {@code json} stands for a double one. */
    public Reply call(String key, String method, String target, String json) {
        return http(
                method,
                target,
                Map.of("authorization", "Bearer " + key, "content-type", "application/json"),
                json.replace('\'', '"').getBytes(UTF_8));
    }

    /** Returns the number of ticks. */
    public long sweep() {
        return function("Sweep").invoke(Events.schedule()).asLong();
    }

    /** Polls every source once. Returns whether any had something. */
    public boolean step() {
        boolean any = false;
        for (Mapping mapping : mappingsByProperties.values()) {
            any |= mapping.deliver(
                    event -> function(functionOf(mapping.properties)).invoke(event));
        }
        return any;
    }

    /** Runs until all that is left is waiting for its time. */
    public void drain() {
        for (int round = 0; step(); round++) {
            if (round == MAX_ROUNDS) {
                throw new IllegalStateException("The pipeline does not come to rest:\n" + log());
            }
        }
    }

    public String log() {
        return String.join("\n", running.values().stream().map(Invoker::log).toList());
    }

    @Override
    public void close() {
        running.values().forEach(Invoker::close);
    }

    private Mapping mappingOf(Resource source) {
        return mappingsByProperties.get(deployment.mappingOf(source.output()));
    }

    private String functionOf(JsonNode mapping) {
        return deployment.invokedBy(mapping.get("FunctionName")).name();
    }
}
